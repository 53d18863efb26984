/* How `hone tune` and the layer talk. The command names a folder, in which each device keeps a file
 * up to date: a StudyHeader, and then a StudyShader for each shader, followed by its report if it
 * has one. Both sides come from one release, but may differ in word size. */
#ifndef HONE_TUNING_FINDINGS_H
#define HONE_TUNING_FINDINGS_H

#include "tuning/file.h"

#define STUDY_FOLDER_VARIABLE "HONE_STUDY_FOLDER"
#define STUDY_OBSERVES_VARIABLE "HONE_STUDY_OBSERVES" /* set if shaders are to report */

typedef struct StudyHeader {
    char version[32];
    char program[256];
    DeviceName device;
    char obstacle[192]; /* what kept shaders from being observed, if anything */
} StudyHeader;

/* Of the dispatches and render passes that had the shader. A pipeline's first is counted apart,
 * since some drivers finish compiling there. */
typedef struct StudyTimes {
    uint64_t creation_ns;
    uint64_t first_ns, first_count;
    uint64_t later_ns, later_count;
} StudyTimes;

typedef struct StudyShader {
    char name[32];
    StudyTimes times;
    uint32_t is_guarded, has_report;
    HoneSurvey survey;
} StudyShader;

#endif
