/* What one run shows, in which the sides took turns. */
#ifndef HONE_CLI_REPORT_TURNS_H
#define HONE_CLI_REPORT_TURNS_H

#include "cli/report/profile.h"

bool is_of_one_run(const Profile *profile);

/* Batches of the same number may have run together and share their noise, so they become one. */
void add_turns(Turns *sum, const Turns *more);

/* Of all devices and processes. */
Turns sum_of_turns(const Profile *profile, Scope scope);

/* The part of its GPU time that could not take turns, from 0 to 1. */
double fixed_share(const Turns *turns);

static inline bool is_mostly_fixed(const Turns *turns) {
    return fixed_share(turns) > 0.5;
}

/* The times are those that the whole run would have taken on each side. */
Estimate gpu_time_of_turns(const Turns *turns, double family_size);

/* These two hold together. */
Estimate total_gpu_time_of_turns(const Profile *profile);
Estimate frame_time_of_turns(const Profile *profile);

#endif
