#include "layer/twins/twins.h"

#include "layer/rewrite/rewriter.h"
#include "layer/tracking/tracking.h"
#include "layer/twins/creation.h"
#include "layer/twins/frame_pairs.h"
#include "layer/twins/lots.h"
#include "layer/twins/work_pairs.h"

#include <stdlib.h>

enum {
    /* After so many without a present, submissions are no longer taken for parts of a frame. */
    MAX_SUBMISSIONS_IN_FRAME = 256
};

typedef struct Twins {
    Side twins_side;
    _Atomic uint64_t turn; /* its number times SIDE_COUNT, plus the side that was drawn */

    OsMutex lock; /* protects the rest */
    Lots lots;
    uint32_t submissions_in_frame;
    WorkPairs work;
    FramePairs frames;
} Twins;

static Twins *twins_of(const Device *device) {
    return device->states[FEATURE_TWINS];
}

static Turn current_turn(const Device *device) {
    const Twins *twins = twins_of(device);
    uint64_t turn = twins->turn, number = turn / SIDE_COUNT;
    Side side = turn % SIDE_COUNT;
    for (const Feature *const *it = device->started; *it; it++)
        if ((*it)->observer && (*it)->observer->choose_side)
            side = (*it)->observer->choose_side(device, number, side);
    return (Turn){number, side, side == twins->twins_side};
}

static void begin_turn(Twins *twins, uint64_t context) {
    uint64_t number = twins->turn / SIDE_COUNT + 1;
    Side side = lots_draw(&twins->lots, context);
    twins->turn = number * SIDE_COUNT + side;
}

/* In a program that repeats itself, one submission foretells the next. */
static void end_submission(Device *device, uint64_t signature) {
    Twins *twins = twins_of(device);
    if (!os_lock_briefly(&twins->lock))
        return;
    if (twins->submissions_in_frame < MAX_SUBMISSIONS_IN_FRAME)
        twins->submissions_in_frame++;
    else
        begin_turn(twins, signature);
    os_unlock(&twins->lock);
}

static void end_frame(Device *device) {
    Twins *twins = twins_of(device);
    if (!os_lock_briefly(&twins->lock))
        return;
    twins->submissions_in_frame = 0;
    if (frame_pairs_end_frame(&twins->frames, current_turn(device).side, os_now_ns()))
        begin_turn(twins, 0);
    os_unlock(&twins->lock);
}

static void add_work(Device *device, const Work *work, uint64_t gpu_ns, uint32_t count) {
    Twins *twins = twins_of(device);
    if (!os_lock_briefly(&twins->lock))
        return;
    work_pairs_add(&twins->work, work, gpu_ns, count);
    frame_pairs_add(&twins->frames, work, gpu_ns);
    os_unlock(&twins->lock);
}

static void finish_pairs(Device *device) {
    Twins *twins = twins_of(device);
    if (!os_lock_briefly(&twins->lock))
        return;
    work_pairs_end_turn(&twins->work);
    frame_pairs_finish(&twins->frames);
    os_unlock(&twins->lock);
}

void twins_visit(Device *device, ComparisonVisitor *visit, void *context) {
    Twins *twins = twins_of(device);
    if (!twins || !os_lock_briefly(&twins->lock))
        return;
    visit(&twins->work.all, context);
    visit(&twins->frames.work.comparison, context);
    visit(&twins->frames.time.comparison, context);
    const HandleMap *comparisons = &twins->work.comparisons;
    for (size_t i = 0; i < comparisons->capacity; i++)
        if (comparisons->slots[i].value)
            visit(comparisons->slots[i].value, context);
    os_unlock(&twins->lock);
}

static void add_twins(Device *device, Batch *batch) {
    if (is_tracking(device)) /* which binds them, and tells when they go */
        create_twins(batch, twins_of(device)->twins_side);
}

static bool is_wanted_by_a_feature(const Device *device) {
    for (const Feature *const *it = device->started; *it; it++)
        if ((*it)->wants_twins && (*it)->wants_twins(device))
            return true;
    return false;
}

static void *start(Device *device, const VkDeviceCreateInfo *info) {
    (void)info;
    bool compares_originals = os_environment(TWINS_VARIABLE);
    if (!rewriter_of(device) || !(compares_originals || is_wanted_by_a_feature(device)))
        return NULL;
    Twins *twins = calloc(1, sizeof *twins);
    if (!twins)
        return NULL;
    twins->twins_side = compares_originals ? SIDE_A : SIDE_B;
    twins->lock = (OsMutex)OS_MUTEX_INIT;
    twins->lots.state = os_now_ns();
    twins->submissions_in_frame = MAX_SUBMISSIONS_IN_FRAME;
    twins->work = work_pairs_create();
    frame_pairs_init(&twins->frames);
    begin_turn(twins, 0);
    return twins;
}

static void stop(Device *device) {
    Twins *twins = twins_of(device);
    device->states[FEATURE_TWINS] = NULL;
    work_pairs_free(&twins->work);
    free(twins);
}

static const Observer observer = {
    .pipeline_destroyed = destroy_twin,
    .work_timed = add_work,
    .work_submitted = end_submission,
    .frame_ended = end_frame,
    .current_turn = current_turn,
};

const Feature twins_feature = {
    .start = start,
    .stop = stop,
    .at_exit = finish_pairs,
    .batch_created = add_twins,
    .observer = &observer,
};
