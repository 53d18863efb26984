#include "tuning/subject.h"

#include <stdlib.h>

uint64_t usual_ns(const Timing *timing) {
    if (timing->later_count)
        return timing->later_ns / timing->later_count;
    return timing->first_count ? timing->first_ns / timing->first_count : 0;
}

uint64_t gpu_ns_of(const Timing *timing) {
    uint64_t count = run_count(timing);
    if (!count || timing->pipeline_count < count)
        return 0;
    uint64_t tenths_sharing = 10 * timing->pipeline_count / count;
    return usual_ns(timing) * count * 10 / tenths_sharing;
}

/* What a first run takes beyond a later one is compile time too. */
uint64_t compile_ns_of(const Timing *timing) {
    uint64_t running_ns = usual_ns(timing) * timing->first_count;
    uint64_t late_ns = timing->first_ns > running_ns ? timing->first_ns - running_ns : 0;
    return timing->creation_ns + late_ns;
}

void timing_add(Timing *sum, const Timing *more) {
    sum->creation_ns += more->creation_ns;
    sum->first_ns += more->first_ns;
    sum->first_count += more->first_count;
    sum->later_ns += more->later_ns;
    sum->later_count += more->later_count;
    sum->pipeline_count += more->pipeline_count;
}

void subject_free(Subject *subject) {
    observation_free(&subject->observation);
    free(subject->guards);
    subject->guards = NULL;
}
