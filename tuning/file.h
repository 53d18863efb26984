/* The tuning file, whose format docs/tuning.md describes. Nothing in it needs to be trusted: the
 * optimizer decides which words may be guarded, and a guard with wrong values is never taken. */
#ifndef HONE_TUNING_FILE_H
#define HONE_TUNING_FILE_H

#include "settings/settings.h"
#include "tuning/guards.h"

#define TUNING_FIRST_LINE "hone-tuning 1"

/* A program's own file has its name, in this folder of the user's data. */
#define TUNING_FOLDER "hone/tuning"
#define TUNING_EXTENSION ".txt"

/* Ends the name of a shader that has guards, or that reports. */
#define TUNED_SUFFIX "-tuned"

enum {
    TUNING_MAX_BYTES = 4 << 20
};

/* The pieces of text lie in the file's. */
typedef struct TuningEntry {
    Text device;
    Text shader;   /* HASH or HASH-VARIANT, as in the log */
    uint64_t hash; /* the first part of that */
    bool is_fast;  /* it was measured at level fast */
    Text lines;    /* from its `shader` line to the end of its last `when` line */
} TuningEntry;

/* All zeros is an empty one. */
typedef struct TuningFile {
    char *text;
    size_t size;
    TuningEntry *entries;
    size_t entry_count;
    Text last_device;
    char error[200]; /* why it is empty, if that is a fault */
} TuningFile;

/* The program's own file, from malloc; or NULL. */
char *tuning_own_path(const char *program);

/* The file that the settings choose for a program, from malloc; or NULL if they turn tuning off. */
char *tuning_path(const Settings *settings, const char *program);

/* A file that is missing is empty, and has an error only if it `must_exist`. */
TuningFile tuning_read(const char *path, bool must_exist);

/* Takes over `text`, which came from malloc. */
TuningFile tuning_parse(char *text, size_t size);

void tuning_free(TuningFile *file);

/* Whether any entry is for the module with this hash. */
bool tuning_mentions(const TuningFile *file, uint64_t hash);

/* The last entry for this shader on this device at just this level; or NULL. */
const TuningEntry *tuning_find(const TuningFile *file, const char *device, const char *shader,
                               bool is_fast);

void tuning_guards(const TuningEntry *entry, Guards *guards);

typedef struct DeviceName {
    char text[288];
} DeviceName;

/* The same for every version of one driver on one model of device. */
DeviceName tuning_device_name(uint32_t vendor, uint32_t device, const char *name);

#endif
