/* The command's arithmetic: statistics, typed numbers and the search for culprits. */
#include "cli/base/search.h"
#include "cli/modules/scalar.h"
#include "support/random.h"
#include "support/unit.h"
#include "toolkit/statistics.h"

#include <math.h>

TEST(student_t_matches_the_tables) {
    assert_float_equal(student_t(0.95, 1), 12.706, 0.001);
    assert_float_equal(student_t(0.99, 2), 9.925, 0.001);
    assert_float_equal(student_t(0.99, 5), 4.032, 0.001);
    assert_float_equal(student_t(0.95, 10), 2.228, 0.001);
    assert_float_equal(student_t(0.99, 120), 2.617, 0.001);
}

TEST(interval_matches_a_worked_example) {
    /* The logs are -1.1, -1 and -0.9, so the margin is 9.925 * 0.1 / sqrt(3). */
    const double a[] = {1, 2, 0, 4}, b[] = {exp(-1.1), 2 * exp(-1), 9, 4 * exp(-0.9)};
    Estimate estimate = estimate_ratio(a, b, 4, 1);
    assert_int_equal(estimate.pairs, 3);
    assert_float_equal(estimate.median[SIDE_A], 2, 0);
    assert_float_equal(log(estimate.low), -1.573, 0.001);
    assert_float_equal(log(estimate.high), -0.427, 0.001);
    assert_int_equal(estimate.verdict, VERDICT_FASTER);
    assert_int_equal(estimate_ratio(b, a, 4, 1).verdict, VERDICT_SLOWER);
    assert_int_equal(estimate_ratio(a, b, 4, 100).verdict, VERDICT_INCONCLUSIVE);
    assert_int_equal(estimate_ratio(a, b, 1, 1).verdict, VERDICT_INCONCLUSIVE);
}

static double uniform(uint64_t *seed) {
    return ldexp(random_word(seed), -32);
}

enum {
    TRIALS = 2000,
    MOST_RUNS = 40
};

/* The machine slows down as the trial goes on, and one run in 20 takes three times as long. */
static double noisy_time(uint64_t *seed, size_t turn, double true_ratio) {
    double noise = 1 + 0.01 * (double)turn - 0.1 * log(1 - uniform(seed));
    return noise * (uniform(seed) < 0.05 ? 3 : 1) * (side_of_turn(turn) == SIDE_B ? true_ratio : 1);
}

/* The hard case for an interval, which has nothing to trim. */
static double normal_time(uint64_t *seed, size_t turn, double true_ratio) {
    double normal = sqrt(-2 * log(1 - uniform(seed))) * cos(2 * acos(-1) * uniform(seed));
    return exp(0.2 * normal) * (side_of_turn(turn) == SIDE_B ? true_ratio : 1);
}

typedef struct Times {
    double of[SIDE_COUNT][MOST_RUNS];
} Times;

static Times simulate(double (*time)(uint64_t *, size_t, double), uint64_t *seed,
                      double true_ratio) {
    Times times;
    for (size_t turn = 0; turn < (size_t)SIDE_COUNT * MOST_RUNS; turn++)
        times.of[side_of_turn(turn)][turn / SIDE_COUNT] = time(seed, turn, true_ratio);
    return times;
}

static Estimate estimate_of(const Times *times, size_t runs, size_t widening) {
    return estimate_ratio(times->of[SIDE_A], times->of[SIDE_B], runs, widening);
}

static int count_verdicts(size_t runs, double true_ratio, Verdict verdict) {
    uint64_t seed = runs;
    int count = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        Times times = simulate(noisy_time, &seed, true_ratio);
        count += estimate_of(&times, runs, 1).verdict == verdict;
    }
    return count;
}

static bool misses(Estimate estimate, double true_ratio) {
    return estimate.low > true_ratio || estimate.high < true_ratio;
}

/* The worst rule for stopping is to stop as soon as an interval is wrong. */
TEST(intervals_hold_whenever_a_trial_stops) {
    uint64_t seed = 1;
    int scheduled_misses = 0, naive_misses = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        Times times = simulate(normal_time, &seed, 0.9);
        bool scheduled = misses(estimate_of(&times, MOST_RUNS, LAST_LOOK_WIDENING), 0.9),
             naive = false;
        for (size_t runs = 2; runs < MOST_RUNS; runs++) {
            size_t widening = early_look_widening(runs);
            scheduled |= widening && misses(estimate_of(&times, runs, widening), 0.9);
            naive = naive || misses(estimate_of(&times, runs, 1), 0.9);
        }
        scheduled_misses += scheduled;
        naive_misses += naive;
    }
    print_message("of %d trials, %d miss; %d with a look after every pair\n", TRIALS,
                  scheduled_misses, naive_misses);
    assert_in_range(scheduled_misses, 1, TRIALS * 15 / 1000); /* 1%, and two standard errors */
    assert_in_range(naive_misses, TRIALS * 4 / 100, TRIALS);
}

TEST(the_looks_share_the_error_rate) {
    double shares = 1.0 / LAST_LOOK_WIDENING;
    for (size_t runs = 1; runs <= 10000; runs++)
        shares += early_look_widening(runs) ? 1.0 / (double)early_look_widening(runs) : 0;
    assert_true(shares > 0.95 && shares < 1);
}

TEST(the_foretold_runs_are_about_enough) {
    uint64_t seed = 1;
    double foretold[TRIALS];
    for (int trial = 0; trial < TRIALS; trial++) {
        Times times = simulate(normal_time, &seed, 0.8);
        foretold[trial] = (double)estimate_of(&times, 6, 1).runs_needed;
    }
    size_t runs = (size_t)median_of(foretold, TRIALS);
    assert_in_range(runs, 7, MOST_RUNS);
    int decided = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        Times times = simulate(normal_time, &seed, 0.8);
        decided += estimate_of(&times, runs, 1).verdict != VERDICT_INCONCLUSIVE;
    }
    assert_in_range(decided, TRIALS * 35 / 100, TRIALS * 85 / 100);
}

TEST(a_ratio_and_its_verdict_agree_with_the_medians) {
    uint64_t seed = 1;
    for (int trial = 0; trial < TRIALS; trial++) {
        Times times = simulate(noisy_time, &seed, 0.8 + 0.4 * uniform(&seed));
        Estimate estimate = estimate_of(&times, 2 + (size_t)trial % 20, 1);
        double ratio = estimate.median[SIDE_B] / estimate.median[SIDE_A];
        assert_float_equal(estimate.ratio, ratio, 1e-6);
        assert_false(misses(estimate, estimate.ratio));
        assert_int_not_equal(estimate.verdict, ratio < 1 ? VERDICT_SLOWER : VERDICT_FASTER);
    }
}

TEST(noise_is_rarely_a_difference) {
    for (size_t runs = 2; runs <= 20; runs++)
        assert_in_range(count_verdicts(runs, 1, VERDICT_FASTER) +
                            count_verdicts(runs, 1, VERDICT_SLOWER),
                        0, TRIALS / 100);
}

TEST(a_gain_is_found_through_noise) {
    assert_in_range(count_verdicts(10, 0.5, VERDICT_FASTER), TRIALS * 95 / 100, TRIALS);
    assert_int_equal(count_verdicts(10, 0.1, VERDICT_FASTER), TRIALS);
}

enum {
    BATCHES = 24
};

/* Each gives the factors by which one batch's two sides are off. */
typedef void BatchNoise(uint64_t *seed, size_t batch, double *factors);

static double normal_factor(uint64_t *seed) {
    return normal_time(seed, 0, 1);
}

static void uneven_batches(uint64_t *seed, size_t batch, double *factors) {
    double size = batch % 8 == 0 ? 30 : 1;
    factors[SIDE_A] = size * normal_factor(seed);
    factors[SIDE_B] = size * normal_factor(seed);
}

/* Half of a batch's noise is the next one's too. */
static void shared_noise(uint64_t *seed, size_t batch, double *factors) {
    static double last;
    double earlier = batch ? last : normal_factor(seed);
    last = normal_factor(seed);
    factors[SIDE_A] = sqrt(earlier * last);
    factors[SIDE_B] = 1 / factors[SIDE_A];
}

/* Every second turn is five times the work, and the lot says which side gets it. */
static void hidden_period(uint64_t *seed, size_t batch, double *factors) {
    (void)batch;
    factors[SIDE_A] = uniform(seed) < 0.5 ? 1 : 5;
    factors[SIDE_B] = 6 - factors[SIDE_A];
}

static int count_batch_verdicts(BatchNoise *noise, size_t count, double true_ratio,
                                Verdict verdict) {
    uint64_t seed = count;
    int found = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        double a[BATCHES], b[BATCHES], factors[SIDE_COUNT];
        for (size_t i = 0; i < count; i++) {
            noise(&seed, i, factors);
            a[i] = 1e6 * factors[SIDE_A];
            b[i] = 1e6 * factors[SIDE_B] * true_ratio;
        }
        found += estimate_from_batches(a, b, count, 1).verdict == verdict;
    }
    return found;
}

TEST(noise_in_turns_is_rarely_a_difference) {
    BatchNoise *const noises[] = {uneven_batches, shared_noise, hidden_period};
    for (size_t i = 0; i < sizeof noises / sizeof *noises; i++) {
        for (size_t count = 4; count <= BATCHES; count += 4) {
            int wrong = count_batch_verdicts(noises[i], count, 1, VERDICT_FASTER) +
                        count_batch_verdicts(noises[i], count, 1, VERDICT_SLOWER);
            assert_in_range(wrong, 0, TRIALS * 15 / 1000); /* 1%, and two standard errors */
        }
    }
}

/* Its interval is very wide, but only until the heavy submission has come round more often. */
TEST(one_heavy_batch_does_not_make_the_foretold_run_endless) {
    double a[BATCHES], b[BATCHES];
    for (size_t i = 0; i < BATCHES; i++)
        a[i] = b[i] = 1000;
    a[0] = 100000;
    b[0] = 104000;
    Estimate estimate = estimate_from_batches(a, b, BATCHES, 1);
    assert_true(estimate.low < 0.5 && estimate.verdict == VERDICT_INCONCLUSIVE);
    assert_in_range(estimate.runs_needed, 2, 40);
}

TEST(a_gain_in_turns_is_found_through_noise) {
    assert_true(count_batch_verdicts(shared_noise, BATCHES, 0.6, VERDICT_FASTER) >
                TRIALS * 95 / 100);
}

TEST(numbers_become_their_bits) {
    static const struct {
        const char *spelling;
        HoneScalarKind kind;
        uint32_t width;
        uint64_t bits;
    } cases[] = {{"false", HONE_SCALAR_BOOL, 32, 0},
                 {"1", HONE_SCALAR_BOOL, 32, 1},
                 {"010", HONE_SCALAR_UNSIGNED, 8, 10},
                 {"-1", HONE_SCALAR_SIGNED, 16, 0xffff},
                 {"0xFFFFffff", HONE_SCALAR_SIGNED, 32, 0xffffffff},
                 {"-9223372036854775808", HONE_SCALAR_SIGNED, 64, 0x8000000000000000},
                 {"1", HONE_SCALAR_FLOAT, 16, 0x3c00},
                 {"-0", HONE_SCALAR_FLOAT, 16, 0x8000},
                 {"0.1", HONE_SCALAR_FLOAT, 16, 0x2e66},
                 {"2049", HONE_SCALAR_FLOAT, 16, 0x6800},
                 {"2047.5", HONE_SCALAR_FLOAT, 16, 0x6800},
                 {"65504", HONE_SCALAR_FLOAT, 16, 0x7bff},
                 {"6e-8", HONE_SCALAR_FLOAT, 16, 0x0001},
                 {"-inf", HONE_SCALAR_FLOAT, 16, 0xfc00},
                 {"0.1", HONE_SCALAR_FLOAT, 32, 0x3dcccccd},
                 {"0x7fc00001", HONE_SCALAR_FLOAT, 32, 0x7fc00001},
                 {"-2.5", HONE_SCALAR_FLOAT, 64, 0xc004000000000000}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        uint64_t bits;
        assert_true(parse_scalar(cases[i].spelling, cases[i].kind, cases[i].width, &bits));
        assert_int_equal(bits, cases[i].bits);
    }
}

TEST(numbers_out_of_range_are_refused) {
    uint64_t bits;
    assert_false(parse_scalar("2", HONE_SCALAR_BOOL, 32, &bits));
    assert_false(parse_scalar("-1", HONE_SCALAR_UNSIGNED, 32, &bits));
    assert_false(parse_scalar("1.5", HONE_SCALAR_SIGNED, 32, &bits));
    assert_false(parse_scalar("-129", HONE_SCALAR_SIGNED, 8, &bits));
    assert_false(parse_scalar("0x100", HONE_SCALAR_UNSIGNED, 8, &bits));
    assert_false(parse_scalar("18446744073709551616", HONE_SCALAR_UNSIGNED, 64, &bits));
    assert_false(parse_scalar("65520", HONE_SCALAR_FLOAT, 16, &bits));
    assert_false(parse_scalar("1e39", HONE_SCALAR_FLOAT, 32, &bits));
    assert_false(parse_scalar("", HONE_SCALAR_FLOAT, 64, &bits));
}

enum {
    SUSPECTS = 10
};

typedef struct Fault {
    unsigned culprits;
    bool needs_all; /* the check fails only while every culprit is present */
    int checks;
} Fault;

static unsigned as_bits(const bool *removed) {
    unsigned bits = 0;
    for (unsigned i = 0; i < SUSPECTS; i++)
        bits |= (unsigned)removed[i] << i;
    return bits;
}

static bool check_passes(const bool *removed, void *context) {
    Fault *fault = context;
    fault->checks++;
    unsigned gone = as_bits(removed) & fault->culprits;
    return fault->needs_all ? gone != 0 : gone == fault->culprits;
}

TEST(search_finds_every_set_of_culprits) {
    for (unsigned culprits = 1; culprits < 1u << SUSPECTS; culprits++) {
        bool removed[SUSPECTS];
        search_culprits(SUSPECTS, removed, check_passes, &(Fault){.culprits = culprits});
        assert_int_equal(as_bits(removed), culprits);

        Fault together = {.culprits = culprits, .needs_all = true};
        search_culprits(SUSPECTS, removed, check_passes, &together);
        assert_int_equal(as_bits(removed), culprits & -culprits);
        assert_in_range(together.checks, 1, 5);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(student_t_matches_the_tables),
        cmocka_unit_test(interval_matches_a_worked_example),
        cmocka_unit_test(intervals_hold_whenever_a_trial_stops),
        cmocka_unit_test(the_looks_share_the_error_rate),
        cmocka_unit_test(the_foretold_runs_are_about_enough),
        cmocka_unit_test(a_ratio_and_its_verdict_agree_with_the_medians),
        cmocka_unit_test(noise_is_rarely_a_difference),
        cmocka_unit_test(a_gain_is_found_through_noise),
        cmocka_unit_test(noise_in_turns_is_rarely_a_difference),
        cmocka_unit_test(one_heavy_batch_does_not_make_the_foretold_run_endless),
        cmocka_unit_test(a_gain_in_turns_is_found_through_noise),
        cmocka_unit_test(numbers_become_their_bits),
        cmocka_unit_test(numbers_out_of_range_are_refused),
        cmocka_unit_test(search_finds_every_set_of_culprits)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
