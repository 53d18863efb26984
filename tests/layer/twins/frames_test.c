/* Frame times of a simulated game that runs ahead of its GPU. */
#include "layer/twins/frame_pairs.h"
#include "layer/twins/lots.h"
#include "support/unit.h"

enum {
    FRAMES = 1000
};

typedef struct Game {
    uint64_t gpu_ns[SIDE_COUNT]; /* of a frame */
    uint64_t processor_ns;
    uint64_t in_flight;      /* how many frames it submits before it waits for the first */
    uint64_t recorded_ahead; /* of their submission, on another thread */
} Game;

static FramePairs play(Game game) {
    static Turn turns[FRAMES + MAX_FRAMES_IN_FLIGHT];
    static uint64_t finished_ns[FRAMES];
    static Lots lots;
    FramePairs pairs;
    frame_pairs_init(&pairs);
    Turn turn = {1, lots_draw(&lots, 0), false};
    for (uint64_t frame = 0; frame < game.recorded_ahead; frame++)
        turns[frame] = turn;
    uint64_t now_ns = 0, gpu_free_ns = 0, unread = 0;
    for (uint64_t frame = 0; frame < FRAMES; frame++) {
        turns[frame + game.recorded_ahead] = turn;
        now_ns += game.processor_ns;
        gpu_free_ns =
            (gpu_free_ns > now_ns ? gpu_free_ns : now_ns) + game.gpu_ns[turns[frame].side];
        finished_ns[frame] = gpu_free_ns;
        if (frame >= game.in_flight && finished_ns[frame - game.in_flight] > now_ns)
            now_ns = finished_ns[frame - game.in_flight];
        for (; unread <= frame && finished_ns[unread] <= now_ns; unread++)
            frame_pairs_add(&pairs,
                            &(Work){.frame = unread,
                                    .turn = turns[unread],
                                    .is_first_turn = turns[unread].number == 1},
                            game.gpu_ns[turns[unread].side]);
        if (frame_pairs_end_frame(&pairs, turn.side, now_ns))
            turn = (Turn){turn.number + 1, lots_draw(&lots, 0), false};
    }
    frame_pairs_finish(&pairs);
    return pairs;
}

static uint64_t mean_ns(const FrameSeries *series, Side side) {
    const Batches *batches = &series->comparison.batches;
    assert_true(batches->pairs > FRAMES / 16);
    uint64_t total = 0;
    for (uint32_t i = 0; i < batches->count; i++)
        total += batches->ns[i][side];
    return total / batches->runs;
}

TEST(a_side_is_charged_its_own_frames_however_many_are_in_flight) {
    for (uint64_t in_flight = 0; in_flight <= 3; in_flight++) {
        for (uint64_t ahead = 0; ahead <= 1; ahead++) {
            FramePairs pairs = play((Game){{3000, 2000}, 0, in_flight, ahead});
            assert_int_equal(mean_ns(&pairs.time, SIDE_A), 3000);
            assert_int_equal(mean_ns(&pairs.time, SIDE_B), 2000);
            assert_int_equal(mean_ns(&pairs.work, SIDE_A), 3000);
            assert_int_equal(mean_ns(&pairs.work, SIDE_B), 2000);
        }
    }
}

TEST(a_game_that_waits_for_its_processor_gains_gpu_time_and_no_frame_time) {
    FramePairs pairs = play((Game){{3000, 2000}, .processor_ns = 5000, .in_flight = 2});
    assert_int_equal(mean_ns(&pairs.time, SIDE_A), 5000);
    assert_int_equal(mean_ns(&pairs.time, SIDE_B), 5000);
    assert_int_equal(mean_ns(&pairs.work, SIDE_A), 3000);
    assert_int_equal(mean_ns(&pairs.work, SIDE_B), 2000);
}

TEST(a_turn_ends_even_if_no_result_ever_comes) {
    FramePairs pairs;
    frame_pairs_init(&pairs);
    unsigned turns = 0;
    for (uint64_t frame = 0; frame < UINT64_C(3) * MAX_FRAMES_IN_FLIGHT; frame++)
        turns += frame_pairs_end_frame(&pairs, SIDE_A, frame);
    assert_int_equal(turns, 3);
    assert_int_equal(pairs.time.comparison.batches.pairs, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_side_is_charged_its_own_frames_however_many_are_in_flight),
        cmocka_unit_test(a_game_that_waits_for_its_processor_gains_gpu_time_and_no_frame_time),
        cmocka_unit_test(a_turn_ends_even_if_no_result_ever_comes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
