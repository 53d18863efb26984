#include "layer/twins/frame_pairs.h"

void frame_pairs_init(FramePairs *pairs) {
    *pairs = (FramePairs){.work.comparison = comparison_of(SCOPE_FRAME_WORK),
                          .time.comparison = comparison_of(SCOPE_FRAME_TIME)};
}

static Frame *frame_at(FramePairs *pairs, uint64_t number) {
    return &pairs->frames[number % MAX_FRAMES_IN_FLIGHT];
}

static void add_to_stance(Stance *stance, const Work *work) {
    bool changes_side = stance->turn.number && stance->turn.side != work->turn.side;
    stance->has_both_sides |= changes_side || work->standing == STANDING_MIXED;
    stance->has_first_turn |= work->is_first_turn;
    stance->turn = work->turn;
}

static bool is_on_one_side(const Stance *stance) {
    return stance->turn.number && !stance->has_both_sides;
}

void frame_pairs_add(FramePairs *pairs, const Work *work, uint64_t gpu_ns) {
    /* Another thread may have presented, and not yet have said so. */
    uint64_t submitted = work->frame < pairs->current ? work->frame : pairs->current;
    if (submitted > pairs->latest_with_results)
        pairs->latest_with_results = submitted;
    if (submitted >= pairs->oldest)
        frame_at(pairs, submitted)->gpu_ns += gpu_ns;
    if (work->standing == STANDING_REPLAYED)
        return; /* it weighs the same on both sides */
    for (uint64_t number = pairs->oldest; number <= pairs->current; number++) {
        if (number == submitted)
            add_to_stance(&frame_at(pairs, number)->submitted, work);
        if (number >= submitted)
            add_to_stance(&frame_at(pairs, number)->in_flight, work);
    }
}

static void make_pair(FrameSeries *series) {
    if (unpaired_has_both_sides(&series->unpaired))
        comparison_add_pair(&series->comparison, unpaired_take(&series->unpaired));
}

static void add_to_series(FrameSeries *series, const Stance *stance, uint64_t ns) {
    if (!is_on_one_side(stance) || stance->has_first_turn)
        return;
    if (stance->turn.number != series->turn)
        make_pair(series);
    series->turn = stance->turn.number;
    unpaired_add(&series->unpaired, stance->turn.side, ns);
}

/* What comes before the first present is no frame. */
static void retire_oldest(FramePairs *pairs) {
    Frame *frame = frame_at(pairs, pairs->oldest);
    if (pairs->oldest > 0) {
        add_to_series(&pairs->work, &frame->submitted, frame->gpu_ns);
        add_to_series(&pairs->time, &frame->in_flight, frame->length_ns);
    }
    *frame = (Frame){0};
    pairs->oldest++;
}

/* A frame has all its results once a later frame has some. */
static void retire_finished(FramePairs *pairs) {
    while (pairs->oldest < pairs->latest_with_results)
        retire_oldest(pairs);
}

bool frame_pairs_end_frame(FramePairs *pairs, Side side, uint64_t now_ns) {
    Frame *frame = frame_at(pairs, pairs->current);
    bool has_settled = is_on_one_side(&frame->in_flight) && frame->in_flight.turn.side == side;
    bool ends_turn = has_settled || pairs->frames_in_turn + 1 == MAX_FRAMES_IN_FLIGHT;
    pairs->frames_in_turn = ends_turn ? 0 : pairs->frames_in_turn + 1;

    frame->length_ns = now_ns - pairs->last_present_ns;
    pairs->last_present_ns = now_ns;
    pairs->current++;
    retire_finished(pairs);
    if (pairs->current - pairs->oldest == MAX_FRAMES_IN_FLIGHT)
        retire_oldest(pairs);
    return ends_turn;
}

void frame_pairs_finish(FramePairs *pairs) {
    retire_finished(pairs);
    make_pair(&pairs->work);
    make_pair(&pairs->time);
}
