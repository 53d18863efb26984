/* Changes a tuning file, which other processes may be changing too. */
#ifndef HONE_TUNING_UPDATE_H
#define HONE_TUNING_UPDATE_H

#include "tuning/file.h"

typedef struct NewEntry {
    EntryKind kind;
    const char *device;
    const char *shader; /* "" for a rest */
    bool is_fast;
    bool only_removes; /* the entry that it would replace */
    bool retracts;     /* a `shader` entry that the same launch has written */
    uint32_t launches;
    const Guards *guards; /* these three may be NULL */
    const Pairs *pairs;
    const char *remark;
} NewEntry;

typedef struct UpdateError {
    char text[TUNING_ERROR_SIZE]; /* empty if there was none */
} UpdateError;

/* Makes the file's folder. False, with the cause in errno, if an update is sure to fail. */
bool tuning_prepare_update(const char *path);

/* Puts the entries in place of the file's own for the same shaders, in one step. The rest, comments
 * included, stays as it is. A `shader` entry gives way only to a retraction, or to another, which
 * takes over its guards as far as there is room. A damaged file is left alone. */
UpdateError tuning_update(const char *path, const NewEntry *entries, size_t count);

#endif
