/* How `hone tune` chooses guards, judges them and writes them, on made-up observations. */
#include "../layer/sandbox.h"

#include "cli/tune/candidates.h"
#include "cli/tune/entries.h"
#include "cli/tune/outcome.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum {
    FLOAT_ONE = 0x3F800000
};

/* Two decisive words, a stride and a float. */
static const HoneSurvey survey = {4,
                                  0,
                                  {{{0, 0, 0}, HONE_WORD_DECISIVE},
                                   {{0, 0, 4}, HONE_WORD_DECISIVE},
                                   {{0, 0, 8}, 0},
                                   {{0, 0, 12}, HONE_WORD_FLOAT}}};

static void assert_guards(const Guards *guards, const char *expected) {
    char found[512] = "";
    for (const Guard *guard = guards->items; guard < guards->items + guards->count; guard++)
        for (uint32_t i = 0; i < guard->count; i++)
            snprintf(found + strlen(found), sizeof found - strlen(found), "%s%s",
                     i        ? " "
                     : *found ? " | "
                              : "",
                     strchr(word_value_text(guard->values[i]).text, '+') + 1);
    assert_string_equal(found, expected);
}

static void expect_choice(Sample *samples, size_t count, const char *earlier_guard,
                          const char *integers, const char *floats) {
    Subject subject = {.survey = survey, .sample_count = count};
    subject.samples = samples;
    Guards earlier = {0};
    if (earlier_guard)
        assert_null(guards_read(&earlier, text_of(earlier_guard)));
    choose_candidates(&subject, &earlier);
    assert_int_equal(subject.candidate_count, (integers != NULL) + (floats != NULL));
    if (integers)
        assert_guards(&subject.candidates[0].guards, integers);
    if (floats)
        assert_guards(&subject.candidates[1].guards, floats);
    free(subject.candidates);
}

TEST(common_sets_get_guards_and_rare_ones_do_not) {
    Sample samples[] = {{30, {8, 3, 64, 5}}, {65, {24, 3, 96, 5}}, {5, {1, 1, 1, 5}}};
    expect_choice(samples, 3, NULL, "0=24 4=3 8=96 | 0=8 4=3 8=64", NULL);
}

TEST(many_layers_get_the_words_that_they_share) {
    Sample samples[20] = {{400, {100, 3, 7, 5}}};
    for (uint32_t i = 1; i < COUNT_OF(samples); i++)
        samples[i] = (Sample){30, {i, 3, i, 5}};
    expect_choice(samples, COUNT_OF(samples), NULL, "0=100 4=3 8=7 | 4=3", NULL);
}

TEST(values_that_never_repeat_get_nothing) {
    Sample samples[50];
    for (uint32_t i = 0; i < COUNT_OF(samples); i++)
        samples[i] = (Sample){10, {i, 2 * i, 16, 5}};
    expect_choice(samples, COUNT_OF(samples), NULL, NULL, NULL);
}

TEST(addresses_stay_out_and_a_float_of_one_is_tried_apart) {
    expect_choice(&(Sample){1, {24, 3, 0x7F001000, FLOAT_ONE}}, 1, NULL, "0=24 4=3",
                  "0=24 4=3 12=0x3f800000");
}

TEST(earlier_guards_are_kept_once) {
    expect_choice(&(Sample){1, {24, 3, 1, 5}}, 1, "0.0+0=8", "0=24 4=3 8=1 | 0=8", NULL);
    expect_choice(&(Sample){1, {24, 3, 1, 5}}, 1, "0.0+8=1 0.0+0=24 0.0+4=3", "0=24 4=3 8=1", NULL);
}

/* The untuned shader takes about 1,000 ns, 100 times a run. */
static Fate fate_of(size_t round_count, uint64_t tuned_ns, uint64_t noise_ns, uint64_t compile_ns) {
    StudyTimes rounds[9][ARMS];
    for (size_t i = 0; i < round_count; i++) {
        uint64_t noise = noise_ns * (i % 3);
        rounds[i][0] = (StudyTimes){500, 1000, 1, 99 * (1000 + noise), 99};
        rounds[i][1] = (StudyTimes){500, tuned_ns + compile_ns, 1, 99 * (tuned_ns + noise), 99};
    }
    Candidate candidate = {0};
    Subject subject = {.candidates = &candidate, .candidate_count = 1, .rounds = rounds};
    return outcome_of_subject(&subject, round_count).fate;
}

TEST(only_a_clear_gain_that_repays_its_compiling_is_kept) {
    assert_int_equal(fate_of(5, 500, 10, 0), FATE_KEPT);
    assert_int_equal(fate_of(5, 500, 10, 40000), FATE_KEPT);
    assert_int_equal(fate_of(5, 500, 10, 60000), FATE_COMPILES_TOO_LONG);
    assert_int_equal(fate_of(9, 990, 0, 0), FATE_NO_GAIN);
    assert_int_equal(fate_of(9, 1500, 10, 0), FATE_NO_GAIN);
    assert_int_equal(fate_of(9, 900, 400, 0), FATE_UNCLEAR);
    assert_int_equal(fate_of(3, 500, 10, 0), FATE_UNCLEAR);
    assert_int_equal(fate_of(9, 0, 0, 0), FATE_NOT_MEASURED);
}

TEST(a_file_that_is_written_again_is_for_its_owner_only) {
    write_text("file", TUNING_FIRST_LINE "\n");
    assert_int_equal(chmod("file", 0664), 0);
    assert_true(save_tuning("file", &(TuningFile){0}, NULL, 0));
    assert_true(save_tuning("folder/file", &(TuningFile){0}, NULL, 0));
    const char *const paths[] = {"file", "folder", "folder/file"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        struct stat status;
        assert_int_equal(stat(paths[i], &status), 0);
        assert_int_equal(status.st_mode & 0677, 0600);
    }
}

TEST(a_second_run_replaces_its_own_entries_and_keeps_all_else) {
    write_text("file", "hone-tuning 1\n"
                       "device A\n"
                       "shader 0000000000000001 safe\n  when push+0=1\n"
                       "# stays\n"
                       "shader 0000000000000002 safe\n  when push+0=2\n"
                       "device B\n"
                       "shader 0000000000000001 safe\n  when push+0=3");
    Guards guards = {0};
    guards_read(&guards, text_of("1.2+4=-5"));
    const NewEntry entries[] = {{"A", "0000000000000001", false, &guards, "new"},
                                {"A", "0000000000000002", true, &guards, NULL}};
    TuningFile old = read_tuning_to_extend("file");
    assert_true(save_tuning("file", &old, entries, COUNT_OF(entries)));
    tuning_free(&old);
    TuningFile saved = tuning_read("file", true);
    assert_string_equal(saved.text, "hone-tuning 1\n"
                                    "device A\n"
                                    "# stays\n"
                                    "shader 0000000000000002 safe\n  when push+0=2\n"
                                    "device B\n"
                                    "shader 0000000000000001 safe\n  when push+0=3\n"
                                    "\ndevice A\n"
                                    "shader 0000000000000001 safe  # new\n  when 1.2+4=-5\n"
                                    "shader 0000000000000002 fast\n  when 1.2+4=-5\n");
    tuning_free(&saved);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(common_sets_get_guards_and_rare_ones_do_not),
        cmocka_unit_test(many_layers_get_the_words_that_they_share),
        cmocka_unit_test(values_that_never_repeat_get_nothing),
        cmocka_unit_test(addresses_stay_out_and_a_float_of_one_is_tried_apart),
        cmocka_unit_test(earlier_guards_are_kept_once),
        cmocka_unit_test(only_a_clear_gain_that_repays_its_compiling_is_kept),
        SANDBOXED(a_file_that_is_written_again_is_for_its_owner_only),
        SANDBOXED(a_second_run_replaces_its_own_entries_and_keeps_all_else),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
