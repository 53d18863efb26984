/* The tuning file, whose format docs/tuning.md describes. Nothing in it needs to be trusted: the
 * optimizer decides which words may be guarded, and a guard with wrong values is never taken. */
#ifndef HONE_TUNING_FILE_H
#define HONE_TUNING_FILE_H

#include "settings/settings.h"
#include "tuning/guards.h"
#include "tuning/pairs.h"

#define TUNING_FIRST_LINE "hone-tuning 1"

/* A program's own file has its name, in this folder of the user's data. */
#define TUNING_FOLDER "hone/tuning"
#define TUNING_EXTENSION ".txt"

/* Ends the name of a shader that has guards, or that observes. */
#define TUNED_SUFFIX "-tuned"

enum {
    TUNING_MAX_BYTES = 4 << 20,
    TUNING_ERROR_SIZE = 200
};

/* All but the first say how far `adaptive` has got. */
typedef enum EntryKind {
    ENTRY_SHADER, /* guards that are in use */
    ENTRY_TRIAL,  /* guards that are to be measured */
    ENTRY_TRIED,  /* a shader that gets none */
    ENTRY_REST,   /* a pause in observing; it names no shader */
    ENTRY_KIND_COUNT
} EntryKind;

const char *entry_keyword(EntryKind kind);

static inline bool counts_launches(EntryKind kind) {
    return kind == ENTRY_TRIAL || kind == ENTRY_REST;
}

/* The pieces of text lie in the file's. */
typedef struct TuningEntry {
    EntryKind kind;
    Text device;
    Text shader;       /* HASH or HASH-VARIANT, as in the log */
    uint64_t hash;     /* the first part of that */
    bool is_fast;      /* it was measured at level fast */
    uint32_t launches; /* that are left */
    Text lines;        /* from its first line to the end of its last */
} TuningEntry;

/* All zeros is an empty one. */
typedef struct TuningFile {
    char *text;
    size_t size;
    TuningEntry *entries;
    const TuningEntry **by_hash;
    size_t entry_count;
    Text last_device;
    char error[TUNING_ERROR_SIZE]; /* why it is empty, if that is a fault */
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

size_t tuning_count(const TuningFile *file, EntryKind kind);

/* Whether any entry has guards for the module with this hash. */
bool tuning_mentions(const TuningFile *file, uint64_t hash);

/* The entry that counts for this shader on this device at just this level: the last `shader`
 * entry, or else the last of another kind; or NULL. "" finds the rest. */
const TuningEntry *tuning_find(const TuningFile *file, const char *device, const char *shader,
                               bool is_fast);

void tuning_guards(const TuningEntry *entry, Guards *guards);
void tuning_pairs(const TuningEntry *entry, Pairs *pairs); /* adds to them */

typedef struct DeviceName {
    char text[288];
} DeviceName;

/* The same for every version of one driver on one model of device. */
DeviceName tuning_device_name(uint32_t vendor, uint32_t device, const char *name);

#endif
