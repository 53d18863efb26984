/* How tuning chooses guards, judges them, writes them and compares frames, on made-up input. */
#include "../layer/sandbox.h"

#include "cli/tune/pictures.h"
#include "support/random.h"
#include "tuning/choice.h"
#include "tuning/judgement.h"
#include "tuning/record.h"
#include "tuning/update.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <vulkan/vulkan_core.h>

enum {
    WORDS = 4,
    MS = 1000000
};

/* Two decisive words, a stride and a float. */
static const HoneUniformWord words[WORDS] = {{{0, 0, 0}, HONE_WORD_DECISIVE},
                                             {{0, 0, 4}, HONE_WORD_DECISIVE},
                                             {{0, 0, 8}, 0},
                                             {{0, 0, 12}, HONE_WORD_FLOAT}};

typedef struct Slot {
    uint32_t count, values[WORDS];
} Slot;

static void read_slots(Observation *observation, const Slot *slots, size_t count) {
    static uint32_t table[HONE_REPORT_WORDS];
    if (!observation->words)
        assert_true(observation_start(observation, words, WORDS));
    memcpy(table, slots, count * sizeof *slots);
    observation_read_table(observation, table);
}

static void assert_guards(const Guards *guards, const char *expected) {
    char found[512] = "";
    for (uint32_t k = 0; guards && k < guards->count; k++) {
        const Guard *guard = &guards->items[k];
        for (uint32_t i = 0; i < guard->count; i++) {
            const char *separator = i ? " " : k ? " | " : "";
            snprintf(found + strlen(found), sizeof found - strlen(found), "%s%s", separator,
                     strchr(word_value_text(guard->values[i]).text, '+') + 1);
        }
    }
    assert_string_equal(found, expected);
}

static void expect_guards(Observation *observation, const char *expected) {
    Guards *guards = choose_guards(observation);
    assert_guards(guards, expected);
    free(guards);
    observation_free(observation);
}

static void expect_choice(const Slot *slots, size_t count, const char *expected) {
    Observation observation = {0};
    read_slots(&observation, slots, count);
    expect_guards(&observation, expected);
}

TEST(common_sets_get_guards_and_rare_ones_do_not) {
    const Slot slots[] = {{30, {8, 3, 64, 5}}, {65, {24, 3, 96, 5}}, {5, {1, 1, 1, 5}}};
    expect_choice(slots, 3, "0=24 4=3 8=96 12=5 | 0=8 4=3 8=64 12=5");
}

TEST(many_layers_get_the_words_that_they_share) {
    Slot slots[20] = {{400, {100, 3, 7, 0}}};
    for (uint32_t i = 1; i < COUNT_OF(slots); i++)
        slots[i] = (Slot){30, {i, 3, i, i}};
    expect_choice(slots, COUNT_OF(slots), "0=100 4=3 8=7 12=0 | 4=3");
}

TEST(values_that_never_repeat_get_nothing) {
    Slot slots[50];
    for (uint32_t i = 0; i < COUNT_OF(slots); i++)
        slots[i] = (Slot){10, {i, 2 * i, 16, i}};
    expect_choice(slots, COUNT_OF(slots), "");
}

TEST(addresses_stay_out_and_a_float_of_any_value_comes_in) {
    expect_choice(&(Slot){1, {24, 3, 0x7F001000, 0x3FD9999A}}, 1, "0=24 4=3 12=0x3fd9999a");
}

TEST(a_frames_number_is_left_out_however_short_the_run) {
    Observation observation = {0};
    for (uint32_t frame = 0; frame < 3; frame++)
        read_slots(&observation, &(Slot){100, {frame, 3, 7, 5}}, 1);
    expect_guards(&observation, "4=3 8=7 12=5");
}

TEST(a_long_run_is_sampled_from_start_to_end) {
    Observation observation = {0};
    for (uint32_t frame = 0; frame < 20 * MAX_SAMPLES; frame++) {
        uint32_t mode = frame < 2 * MAX_SAMPLES ? 1 : 3, first_only = frame == 0;
        read_slots(&observation, &(Slot){100, {frame, mode, 7, first_only}}, 1);
    }
    assert_int_equal(observation.sample_count, MAX_SAMPLES);
    Guards *guards = choose_guards(&observation);
    guards->count = 1;
    assert_guards(guards, "4=3 8=7 12=0");
    free(guards);
    observation_free(&observation);
}

TEST(an_earlier_guard_is_kept_once_and_stays_within_reach) {
    Guards *guards = guards_create(), *earlier = guards_create();
    assert_null(guards_read(guards, text_of("0.0+0=24 0.0+4=3")));
    assert_null(guards_read(earlier, text_of("0.0+4=3 0.0+0=24")));
    assert_null(guards_read(earlier, text_of("0.0+0=8")));
    assert_null(guards_read(earlier, text_of("0.0+0=24 0.0+4=3 0.0+8=1")));
    guards_add_all(guards, earlier);
    assert_guards(guards, "0=24 4=3 8=1 | 0=24 4=3 | 0=8");
    free(guards);
    free(earlier);
}

/* The untuned shader takes about 1 ms, 100 times a launch. */
static Fate fate_of(unsigned count, uint64_t tuned_ns, uint64_t noise_ns, uint64_t compile_ns) {
    Pairs pairs = {0};
    for (unsigned i = 0; i < count; i++)
        pairs_add(&pairs, (TimePair){MS + noise_ns * (i % 2), tuned_ns + noise_ns * (1 - i % 2)});
    return judge_trial(&pairs,
                       &(Timing){compile_ns, .later_ns = 100 * (MS + tuned_ns) / 2,
                                 .later_count = 100, .pipeline_count = 100},
                       true);
}

TEST(a_clear_gain_is_kept_if_many_launches_repay_its_compiling) {
    assert_int_equal(fate_of(2, MS / 2, MS / 100, 0), FATE_KEPT);
    assert_int_equal(fate_of(5, MS / 2, 0, UINT64_C(4900) * MS), FATE_KEPT);
    assert_int_equal(fate_of(5, MS / 2, 0, UINT64_C(5100) * MS), FATE_COMPILES_TOO_LONG);
    assert_int_equal(fate_of(100, MS - MS / 100, 0, 0), FATE_NO_GAIN);
    assert_int_equal(fate_of(8, MS + MS / 2, MS / 100, 0), FATE_SLOWER);
    assert_int_equal(fate_of(8, MS - MS / 10, MS / 2, 0), FATE_UNCLEAR);
    assert_int_equal(fate_of(1, MS / 2, 0, 0), FATE_UNCLEAR);
    assert_int_equal(fate_of(0, 0, 0, 0), FATE_NOT_MEASURED);
    assert_int_equal(judge_trial(&(Pairs){0}, &(Timing){.later_count = 9}, false),
                     FATE_SHAPES_FLOATS);
}

TEST(noise_is_seldom_kept) {
    uint64_t random = 1;
    for (unsigned count = 2; count <= 2 * MAX_PAIRS; count *= 2) {
        unsigned kept = 0;
        for (unsigned trial = 0; trial < 1000; trial++) {
            Pairs pairs = {0};
            for (unsigned i = 0; i < count; i++) {
                uint64_t untuned_ns = MS + random_below(&random, MS / 2);
                pairs_add(&pairs, (TimePair){untuned_ns, MS + random_below(&random, MS / 2)});
            }
            Timing timing = {.later_ns = MS, .later_count = 1, .pipeline_count = 1};
            kept += judge_trial(&pairs, &timing, true) == FATE_KEPT;
        }
        assert_in_range(kept, 0, 70);
    }
}

TEST(effort_goes_where_the_time_is) {
    /* In ms: the time in a launch, and what compiling took. */
    const uint64_t times[][2] = {{10, 1},    {7, 10000}, {500, 100},
                                 {400, 900}, {300, 10},  {100, 9000}};
    const Fate fates[] = {FATE_LITTLE_TIME, FATE_LITTLE_TIME,  FATE_NOT_MEASURED,
                          FATE_OVER_BUDGET, FATE_NOT_MEASURED, FATE_COMPILES_TOO_LONG};
    Subject subjects[COUNT_OF(times)] = {0}, *order[COUNT_OF(times)];
    for (size_t i = 0; i < COUNT_OF(times); i++) {
        subjects[i].measures.timing = (Timing){times[i][1] * MS, .later_ns = times[i][0] * MS,
                                               .later_count = 1, .pipeline_count = 1};
        read_slots(&subjects[i].observation, &(Slot){1, {24, 3, 1, 5}}, 1);
        order[i] = &subjects[i];
    }
    choose_trials(order, COUNT_OF(order), 1000 * (uint64_t)MS);
    assert_ptr_equal(order[0], &subjects[2]);
    for (size_t i = 0; i < COUNT_OF(times); i++) {
        assert_int_equal(subjects[i].fate, fates[i]);
        subject_free(&subjects[i]);
    }
}

TEST(a_file_that_is_written_again_is_for_its_owner_only) {
    write_text("file", TUNING_FIRST_LINE "\n");
    assert_int_equal(chmod("file", 0664), 0);
    assert_string_equal(tuning_update("file", NULL, 0).text, "");
    assert_string_equal(tuning_update("folder/file", NULL, 0).text, "");
    const char *const paths[] = {"file", "folder", "folder/file"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        struct stat status;
        assert_int_equal(stat(paths[i], &status), 0);
        assert_int_equal(status.st_mode & 0677, 0600);
    }
}

TEST(an_update_replaces_its_own_entries_and_keeps_all_else) {
    write_text("file", "hone-tuning 1\n"
                       "device A\n"
                       "shader 0000000000000001 safe\n  when push+0=1\n"
                       "# stays\n"
                       "shader 0000000000000002 safe\n  when push+0=2\n"
                       "trial 0000000000000003 safe 2\n  when push+0=4\n  times 5/4\n"
                       "device B\n"
                       "shader 0000000000000001 safe\n  when push+0=3");
    Guards *guards = guards_create();
    guards_read(guards, text_of("1.2+4=-5"));
    const NewEntry entries[] = {
        {ENTRY_SHADER, "A", "0000000000000001", .guards = guards, .remark = "new"},
        {ENTRY_SHADER, "A", "0000000000000002", .is_fast = true, .guards = guards},
        {ENTRY_TRIED, "A", .shader = "0000000000000002"},
        {ENTRY_TRIED, "A", .shader = "0000000000000003"}};
    assert_string_equal(tuning_update("file", entries, COUNT_OF(entries)).text, "");
    free(guards);
    TuningFile saved = tuning_read("file", true);
    assert_string_equal(saved.text,
                        "hone-tuning 1\n"
                        "device A\n"
                        "# stays\n"
                        "shader 0000000000000002 safe\n  when push+0=2\n"
                        "device B\n"
                        "shader 0000000000000001 safe\n  when push+0=3\n"
                        "\ndevice A\n"
                        "shader 0000000000000001 safe  # new\n  when 1.2+4=-5\n  when push+0=1\n"
                        "shader 0000000000000002 fast\n  when 1.2+4=-5\n"
                        "tried 0000000000000003 safe\n");
    tuning_free(&saved);
}

static void expect_guard_of(const TuningFile *file, const char *device, const char *expected) {
    const TuningEntry *entry = tuning_find(file, device, "0000000000000001", false);
    assert_non_null(entry);
    Guards *guards = guards_create();
    tuning_guards(entry, guards);
    assert_guards(guards, expected);
    free(guards);
}

TEST(files_that_are_joined_read_as_one) {
    const char *const seams[] = {"\n", "", "\r\n\xef\xbb\xbf", "\xef\xbb\xbf", " # last", "\n\x1a"};
    for (size_t i = 0; i < COUNT_OF(seams); i++) {
        char *text = format("hone-tuning 1\ndevice A\nshader 0000000000000001 safe\nwhen push+0=1%s"
                            "hone-tuning 1\ndevice B\nshader 0000000000000001 safe\nwhen push+0=2\n"
                            "hone-tuning 1\ndevice A\ntried 0000000000000001 safe\n",
                            seams[i]);
        TuningFile file = tuning_parse(text, strlen(text));
        assert_string_equal(file.error, "");
        expect_guard_of(&file, "A", "0=1");
        expect_guard_of(&file, "B", "0=2");
        tuning_free(&file);
    }
}

static void write_pixel(const char *folder, VkFormat pixel_format, uint64_t pixel) {
    char bytes[sizeof pixel + sizeof(PictureFormat)];
    memcpy(bytes, &pixel, sizeof pixel);
    memcpy(bytes + sizeof pixel, &(PictureFormat){1, 1, pixel_format}, sizeof(PictureFormat));
    char *path = format("%s/1-1" PICTURE_EXTENSION, folder);
    assert_true(os_write_private_file(path, bytes, sizeof bytes));
    free(path);
}

static void expect_move(VkFormat pixel_format, uint64_t before, uint64_t after, int hundredths) {
    write_pixel("a", pixel_format, before);
    write_pixel("b", pixel_format, after);
    FrameCheck check = compare_pictures("a", "b", NULL, 0);
    assert_int_equal(check.count, 1);
    assert_int_equal((int)(100 * check.largest), hundredths);
}

TEST(frames_are_compared_channel_by_channel) {
    expect_move(VK_FORMAT_B8G8R8A8_SRGB, 0xFF10FE00, 0xFF12FF00, 200);
    expect_move(VK_FORMAT_A2B10G10R10_UNORM_PACK32, 255 << 10, 256 << 10, 24);
    expect_move(VK_FORMAT_R5G6B5_UNORM_PACK16, 0, 1 << 5, 404);
    expect_move(VK_FORMAT_R16G16B16A16_SFLOAT, 0x3800, 0x3A00, 6375); /* 0.5 and 0.75 */
    expect_move(VK_FORMAT_B10G11R11_UFLOAT_PACK32, 16 << 6, 16 << 6 | 1,
                398); /* 2, and a 64th more */
    write_pixel("witness", VK_FORMAT_B10G11R11_UFLOAT_PACK32, 0);
    assert_int_equal(compare_pictures("a", "b", "witness", 2).count, 0);
    assert_int_equal(compare_pictures("a", "missing", NULL, 2).count, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(common_sets_get_guards_and_rare_ones_do_not),
        cmocka_unit_test(many_layers_get_the_words_that_they_share),
        cmocka_unit_test(values_that_never_repeat_get_nothing),
        cmocka_unit_test(addresses_stay_out_and_a_float_of_any_value_comes_in),
        cmocka_unit_test(a_frames_number_is_left_out_however_short_the_run),
        cmocka_unit_test(a_long_run_is_sampled_from_start_to_end),
        cmocka_unit_test(an_earlier_guard_is_kept_once_and_stays_within_reach),
        cmocka_unit_test(a_clear_gain_is_kept_if_many_launches_repay_its_compiling),
        cmocka_unit_test(noise_is_seldom_kept),
        cmocka_unit_test(effort_goes_where_the_time_is),
        SANDBOXED(a_file_that_is_written_again_is_for_its_owner_only),
        SANDBOXED(an_update_replaces_its_own_entries_and_keeps_all_else),
        cmocka_unit_test(files_that_are_joined_read_as_one),
        SANDBOXED(frames_are_compared_channel_by_channel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
