/* A shader that has run while it was being tuned, with what is known of it. */
#ifndef HONE_TUNING_SUBJECT_H
#define HONE_TUNING_SUBJECT_H

#include "tuning/guards.h"
#include "tuning/observation.h"
#include "tuning/pairs.h"

/* Of the dispatches and render passes that had the shader. A pipeline's first is counted apart,
 * since some drivers finish compiling there. With a twin, that and the creation are the twin's. */
typedef struct Timing {
    uint64_t creation_ns;
    uint64_t first_ns, first_count;
    uint64_t later_ns, later_count;
    uint64_t pipeline_count; /* in all of them, added up */
} Timing;

/* What a device has measured. Its layout is the same for any word size. */
typedef struct Measures {
    char name[32];
    uint32_t is_vertex; /* its pipelines' time is in their fragment shaders' too */
    uint32_t is_guarded;
    uint32_t has_fast_words; /* that only level fast may guard */
    uint32_t unused;
    Timing timing;
    uint64_t paired_count; /* the dispatches or passes in the pairs */
    Pairs pairs;
} Measures;

typedef enum Fate {
    FATE_NOT_STEADY,
    FATE_LITTLE_TIME,
    FATE_OVER_BUDGET,
    FATE_COMPILES_TOO_LONG,
    FATE_NOT_MEASURED, /* as every trial starts */
    FATE_SHAPES_FLOATS,
    FATE_UNCLEAR,
    FATE_NO_GAIN,
    FATE_SLOWER,
    FATE_FAILS,
    FATE_CHANGES_OUTPUT,
    FATE_KEPT
} Fate;

/* All zeros is empty. */
typedef struct Subject {
    Measures measures;
    Observation observation;
    Guards *guards; /* from malloc; or NULL */
    Fate fate;
} Subject;

static inline uint64_t run_count(const Timing *timing) {
    return timing->first_count + timing->later_count;
}

/* Of one dispatch or render pass; 0 if there was none. */
uint64_t usual_ns(const Timing *timing);

/* Of them all, where the pipelines of a render pass have equal parts. */
uint64_t gpu_ns_of(const Timing *timing);

uint64_t compile_ns_of(const Timing *timing);

void timing_add(Timing *sum, const Timing *more);

void subject_free(Subject *subject);

#endif
