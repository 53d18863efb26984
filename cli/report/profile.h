/* A profile, whose format docs/profile-format.md describes, as costs per pipeline and run. */
#ifndef HONE_CLI_REPORT_PROFILE_H
#define HONE_CLI_REPORT_PROFILE_H

#include "cli/base/table.h"
#include "cli/report/members.h"
#include "toolkit/support.h"

enum {
    PROFILE_FORMAT = 1,
    FORMAT_WITH_LATER_LAUNCHES = 2 /* of a `comparison`, since older readers would mix them in */
};

typedef struct Window {
    double start_ns; /* of its first frame, on the machine's clock */
    double *frame_ns;
    size_t frame_count;
    size_t run;
} Window;

/* The creation of one pipeline. */
typedef struct Creation {
    double end_ns, length_ns;
} Creation;

typedef struct Picture {
    Side side;
    double window, frame;
    unsigned long long hash;
} Picture;

/* What follows one `run` record; or, where there is none, one process. */
typedef struct Run {
    Side side;
    cJSON *record; /* the `run` record, or NULL */
    bool layer_ran;
    double start_ns; /* on the machine's clock, or 0 */
    Creation *creations;
    size_t pipeline_count;
    double hone_ns, driver_ns;
} Run;

typedef struct Cost {
    size_t run;
    double hone_ns, driver_ns; /* with the creation of the modules that it was first to use */
    double gpu_ns, gpu_count;
} Cost;

/* The pipelines that share a key, or a group of them that were timed together. */
typedef struct Row {
    char *key;
    cJSON *pipeline; /* a `pipeline` record, from side B if there is one; NULL for a group */
    char *name;      /* or NULL */
    char *unit;      /* of the GPU time, or NULL */
    size_t *members, member_count; /* a group's rows */
    Cost *costs;
    size_t cost_count;
    cJSON **variants; /* the last `variant` record for each set of values, in a stored profile */
    size_t variant_count;
} Row;

typedef enum Scope {
    SCOPE_PIPELINES,
    SCOPE_ALL_WORK,
    SCOPE_FRAME_WORK,
    SCOPE_FRAME_TIME,
    SCOPE_COUNT
} Scope;

enum {
    MAX_BATCHES = 32
};

/* The last `turns` record with some id. */
typedef struct Turns {
    Scope scope;
    size_t row; /* for SCOPE_PIPELINES */
    double count, gpu_ns, fixed_ns, pairs, runs;
    size_t batch_count;
    double ns[SIDE_COUNT][MAX_BATCHES];
} Turns;

/* All zeros is an empty profile. It keeps sums, and only the records that a report shows. */
typedef struct Profile {
    Run *runs;
    size_t run_count;
    Row *rows;
    size_t row_count;
    Turns *turns;
    size_t turns_count;
    Window *windows;
    size_t window_count;
    Picture *pictures;
    size_t picture_count;
    cJSON **rechecks; /* those records */
    size_t recheck_count;
    struct Profile *later;      /* the runs on the caches that these left; or NULL */
    cJSON *comparison, *ending; /* those records, or NULL; `later` borrows them */
    char *program, *device;     /* the last ones named, or NULL */
    bool is_software;           /* that device is the processor */
    size_t damaged_lines;
    bool too_new; /* some of it is in a later format, and was not read */

    /* The rest is for reading. */
    Buffer line; /* as far as it has been fed */
    Table run_of_process, row_of_key, row_of_pipeline, module_of_hash, window_of_number,
        turns_of_id;
    Cost *modules; /* what no row has been charged yet */
    size_t module_count;
    bool inside_run, inside_later_run;
} Profile;

void profile_free(Profile *profile);

#endif
