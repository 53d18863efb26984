/* How `hone tune` and the layer talk. The command names a step and a folder, in which each device
 * keeps a record of its subjects up to date. Both come from one release, but may differ in word
 * size. */
#ifndef HONE_TUNING_RECORD_H
#define HONE_TUNING_RECORD_H

#include "os/files.h"
#include "tuning/file.h"
#include "tuning/subject.h"

#define TUNE_FOLDER_VARIABLE "HONE_TUNE_FOLDER"
#define TUNE_STEP_VARIABLE "HONE_TUNE_STEP"
#define RECORD_EXTENSION ".subjects"

/* If this names a folder, the frames of `check_frames` are saved there. */
#define PICTURE_FOLDER_VARIABLE "HONE_TUNE_PICTURES"
#define PICTURE_EXTENSION ".pixels"

/* It follows the pixels in such a file. */
typedef struct PictureFormat {
    uint32_t width, height;
    uint32_t format; /* a VkFormat */
} PictureFormat;

typedef enum Step {
    STEP_NONE,
    STEP_OBSERVE, /* twins count their values */
    STEP_MEASURE, /* twins have the guards of the file's trials */
    STEP_TIME     /* there are no twins */
} Step;

const char *step_name(Step step);
Step step_named(const char *name); /* NULL is fine */

typedef struct RecordHeader {
    char version[32];
    char program[256];
    DeviceName device;
    char obstacle[192]; /* what kept shaders from being observed, if anything */
} RecordHeader;

/* Its data is from malloc; or NULL. */
OsBytes record_write(const RecordHeader *header, Subject *const *subjects, size_t count);

/* The subject's arrays lie in the record. False if that is cut short, or is of another release. */
typedef void RecordVisitor(const RecordHeader *header, const Subject *subject, void *context);
bool record_read(OsBytes record, RecordHeader *header, RecordVisitor *visit, void *context);

#endif
