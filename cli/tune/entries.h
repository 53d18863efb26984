/* Writes tuning files. */
#ifndef HONE_CLI_TUNE_ENTRIES_H
#define HONE_CLI_TUNE_ENTRIES_H

#include "tuning/file.h"

typedef struct NewEntry {
    const char *device, *shader;
    bool is_fast;
    const Guards *guards; /* NULL only removes the file's entry */
    const char *remark;   /* or NULL */
} NewEntry;

/* Empty if it is missing. Exits if it is damaged, since what it holds would be lost. */
TuningFile read_tuning_to_extend(const char *path);

/* Writes `old` with these entries in place of its own for the same shaders, in one step. The rest,
 * comments included, stays as it is. Says why not, on failure. */
bool save_tuning(const char *path, const TuningFile *old, const NewEntry *entries, size_t count);

#endif
