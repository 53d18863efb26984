/* Failed allocations, failed calls down the chain, and disks that take no writes. Builds with
 * AddressSanitizer also find what these leak. */
#include "layer/base/store.h"
#include "mock/tour.h"
#include "settings/settings.h"
#include "support/heap.h"

#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static void use_every_setting(void) {
    mock.offers_replicate = true;
    write_text("vk_layer_settings.txt", "hone_optimizer.passes = +replicate\n"
                                        "hone_optimizer.dump_dir = dumps\n"
                                        "hone_optimizer.replace_dir = ~\n"
                                        "hone_optimizer.skip_apps = another\n"
                                        "hone_optimizer.unknown = 1\n");
}

TEST(each_allocation_may_fail) {
    use_every_setting();
    Spirv code = sample_code(0);
    const char *shaders[] = {"0000000000000001", "0000000000000002"};
    VkLayerSettingEXT setting = {"VK_LAYER_HONE_optimizer", "skip_shaders",
                                 VK_LAYER_SETTING_TYPE_STRING_EXT, 2, shaders};
    VkLayerSettingsCreateInfoEXT settings = {VK_STRUCTURE_TYPE_LAYER_SETTINGS_CREATE_INFO_EXT, NULL,
                                             1, &setting};
    size_t round = 0;
    for (bool has_failed = true; has_failed; round++) {
        mock_empty_cache();
        /* Every other round is a later launch. */
        if (round / 2 % 2)
            remove(".cache/" SETTINGS_CACHE_FOLDER "/" STORE_FILE);
        heap_fail_for_round(round);
        App app;
        VkResult result = app_try_open(&app, (AppConfig){.instance_chain = &settings});
        Tour tour = result == VK_SUCCESS ? take_tour(&app, code, 42) : (Tour){0};
        app_close(&app);
        has_failed = heap_recover();
        assert_int_equal(tour.baked + (has_failed ? tour.left_to_driver : 0), TOUR_PIPELINES);
        assert_int_equal(mock.live_objects, 0);
    }
    assert_true(round > 100);
}

TEST(no_memory_for_settings_never_turns_the_optimizer_on) {
    write_text("vk_layer_settings.txt", "hone_optimizer.level = off");
    Spirv code = sample_code(0);
    size_t number = 1;
    for (bool has_failed = true; has_failed; number++) {
        heap_fail(number, false);
        App app = app_open((AppConfig){0});
        has_failed = heap_recover();
        Stage stage;
        expect_code(&app, create_compute(&app, compute_info(&stage, VK_NULL_HANDLE, code, 42)),
                    code);
        app_close(&app);
    }
    assert_true(number > 5);
}

static void fail_each_call(VkResult failure) {
    use_every_setting();
    Spirv code = sample_code(0);
    mock.failure = failure;
    do {
        mock.calls = 0;
        mock.failing_call++;
        App app;
        VkResult result = app_try_open(&app, (AppConfig){0});
        if (result == VK_SUCCESS) {
            Tour tour = take_tour(&app, code, 42);
            assert_int_equal(tour.wrong, 0);
            assert_in_range(tour.failed, 0, 1);
        } else {
            assert_int_equal(result, failure);
        }
        app_close(&app);
        assert_int_equal(mock.live_objects, 0);
    } while (mock.calls >= mock.failing_call);
    assert_true(mock.failing_call > 15);
}

TEST(each_call_may_run_out_of_memory) {
    fail_each_call(VK_ERROR_OUT_OF_HOST_MEMORY);
}

TEST(each_call_may_fail_for_no_reason) {
    fail_each_call(VK_ERROR_UNKNOWN);
}

static void expect_one_warning(const char *text) {
    assert_int_equal(count_in_file("stderr", "\n"), 1);
    assert_int_equal(count_in_file("stderr", text), 1);
}

TEST(a_full_disk_costs_the_log) {
    setenv("HONE_LOG_FILE", "/dev/full", true);
    run_in_child(expect_perfect_tour);
    expect_one_warning("cannot write log_file /dev/full");
}

/* Going past the limit raises SIGXFSZ, and leaves a part of the file written. */
static void tour_with_small_files(void) {
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){200, 200}), 0);
    expect_perfect_tour();
}

TEST(a_full_disk_costs_the_dumps) {
    unsetenv("HONE_LOG");
    setenv("HONE_DUMP_DIR", "dumps", true);
    run_in_child(tour_with_small_files);
    expect_one_warning("cannot write to dump_dir");
    assert_int_equal(rmdir("dumps"), 0);
}

static void tour_without_privileges(void) {
    enum {
        NOBODY = 65534
    };
    if (geteuid() == 0)
        assert_int_equal(seteuid(NOBODY), 0);
    expect_perfect_tour();
    assert_int_equal(seteuid(getuid()), 0);
}

TEST(a_read_only_folder_costs_the_dumps) {
    unsetenv("HONE_LOG");
    setenv("HONE_DUMP_DIR", "locked/dumps", true);
    assert_int_equal(mkdir("locked", 0555) || chmod(".", 0755), 0);
    run_in_child(tour_without_privileges);
    expect_one_warning("Permission denied");
}

static void tour_with_closed_pipe(void) {
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    close(ends[0]);
    dup2(ends[1], STDERR_FILENO);
    expect_perfect_tour();
}

TEST(a_closed_pipe_costs_the_log) {
    unsetenv("HONE_LOG_FILE");
    run_in_child(tour_with_closed_pipe);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        MOCKED(each_allocation_may_fail),
        MOCKED(no_memory_for_settings_never_turns_the_optimizer_on),
        MOCKED(each_call_may_run_out_of_memory),
        MOCKED(each_call_may_fail_for_no_reason),
        MOCKED(a_full_disk_costs_the_log),
        MOCKED(a_full_disk_costs_the_dumps),
        MOCKED(a_read_only_folder_costs_the_dumps),
        MOCKED(a_closed_pipe_costs_the_log),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
