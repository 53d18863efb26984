#include "cli/report/turns.h"

enum {
    TOTAL_COUNT = 2
};

/* Pairs of like work have the least noise, but a game's render passes may seldom find their like.
 * Whole frames stand in if those pairs cover less than this part of what frames do. */
static const double least_coverage = 0.9;

bool is_of_one_run(const Profile *profile) {
    return flag_member(profile->comparison, "once");
}

void add_turns(Turns *sum, const Turns *more) {
    sum->count += more->count;
    sum->gpu_ns += more->gpu_ns;
    sum->fixed_ns += more->fixed_ns;
    sum->pairs += more->pairs;
    sum->runs += more->runs;
    for (size_t i = 0; i < more->batch_count; i++)
        for (Side side = SIDE_A; side < SIDE_COUNT; side++)
            sum->ns[side][i] += more->ns[side][i];
    if (more->batch_count > sum->batch_count)
        sum->batch_count = more->batch_count;
}

Turns sum_of_turns(const Profile *profile, Scope scope) {
    Turns sum = {.scope = scope};
    for (size_t i = 0; i < profile->turns_count; i++)
        if (profile->turns[i].scope == scope)
            add_turns(&sum, &profile->turns[i]);
    return sum;
}

double fixed_share(const Turns *turns) {
    return turns->gpu_ns > 0 ? turns->fixed_ns / turns->gpu_ns : 0;
}

/* About how long the work in the pairs really took, half of it on each side. */
static double paired_ns(const Turns *turns) {
    double sum = 0;
    for (size_t i = 0; i < turns->batch_count; i++)
        sum += (turns->ns[SIDE_A][i] + turns->ns[SIDE_B][i]) / 2;
    return sum;
}

static Estimate estimate_scaled(const Turns *turns, double scale, double family_size) {
    Estimate estimate = estimate_from_batches(turns->ns[SIDE_A], turns->ns[SIDE_B],
                                              turns->batch_count, family_size);
    for (Side side = SIDE_A; estimate.pairs && side < SIDE_COUNT; side++)
        estimate.median[side] *= scale;
    return estimate;
}

static const Estimate no_estimate = {.is_of_turns = true};

Estimate gpu_time_of_turns(const Turns *turns, double family_size) {
    if (is_mostly_fixed(turns))
        return no_estimate;
    return estimate_scaled(turns, (turns->gpu_ns - turns->fixed_ns) / paired_ns(turns),
                           family_size);
}

Estimate total_gpu_time_of_turns(const Profile *profile) {
    Turns work = sum_of_turns(profile, SCOPE_ALL_WORK);
    Turns frames = sum_of_turns(profile, SCOPE_FRAME_WORK);
    if (is_mostly_fixed(&work) || paired_ns(&work) >= least_coverage * paired_ns(&frames))
        return gpu_time_of_turns(&work, TOTAL_COUNT);
    return estimate_scaled(&frames, work.gpu_ns / paired_ns(&frames), TOTAL_COUNT);
}

/* That of the device with the most frames, as a launcher may have some of its own. */
Estimate frame_time_of_turns(const Profile *profile) {
    Turns work = sum_of_turns(profile, SCOPE_ALL_WORK);
    const Turns *longest = NULL;
    for (const Turns *it = profile->turns; it && it < profile->turns + profile->turns_count; it++)
        if (it->scope == SCOPE_FRAME_TIME && it->runs > (longest ? longest->runs : 0))
            longest = it;
    if (!longest || is_mostly_fixed(&work))
        return no_estimate;
    return estimate_scaled(longest, 1 / longest->runs, TOTAL_COUNT);
}
