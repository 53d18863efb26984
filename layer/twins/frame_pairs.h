/* Pairs whole frames. The caller does the locking.
 *
 * A program runs some frames ahead of the GPU, so the time between two presents may be owed to work
 * that was submitted earlier. A frame's time therefore counts for a side only if all the work that
 * was in flight during it was that side's. */
#ifndef HONE_LAYER_TWINS_FRAME_PAIRS_H
#define HONE_LAYER_TWINS_FRAME_PAIRS_H

#include "layer/twins/comparison.h"

enum {
    MAX_FRAMES_IN_FLIGHT = 16
};

/* Where some work stood. All zeros is no work. */
typedef struct Stance {
    Turn turn; /* the latest */
    bool has_both_sides;
    bool has_first_turn;
} Stance;

typedef struct Frame {
    uint64_t length_ns, gpu_ns;
    Stance submitted, in_flight;
} Frame;

typedef struct FrameSeries {
    Comparison comparison;
    Unpaired unpaired;
    uint64_t turn; /* of the latest of those */
} FrameSeries;

typedef struct FramePairs {
    Frame frames[MAX_FRAMES_IN_FLIGHT]; /* a ring, from `oldest` to `current` */
    uint64_t oldest, current;
    uint64_t latest_with_results;
    uint64_t last_present_ns;
    uint32_t frames_in_turn;
    FrameSeries work, time;
} FramePairs;

void frame_pairs_init(FramePairs *pairs);
void frame_pairs_add(FramePairs *pairs, const Work *work, uint64_t gpu_ns);

/* True if the turn, which is on this side, may end: it has had a frame whose time is all its own.
 */
bool frame_pairs_end_frame(FramePairs *pairs, Side side, uint64_t now_ns);

/* Makes the pairs that were waiting for more frames. */
void frame_pairs_finish(FramePairs *pairs);

#endif
