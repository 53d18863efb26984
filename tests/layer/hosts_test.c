/* Hosts that have broken other layers, on the mock driver. loader_test.c has those that need the
 * real loader, and footprint.cmake those that concern linking. */
#include "mock/tour.h"
#include "os/files.h"
#include "support/glsl.h"

#include <dlfcn.h>
#include <fenv.h>
#include <locale.h>
#include <pthread.h>
#include <spirv/unified1/spirv.h>
#include <unistd.h>

static App app;
static Spirv code;

static void *open_and_tour(void *tour) {
    App own;
    if (app_try_open(&own, (AppConfig){0}) == VK_SUCCESS)
        *(Tour *)tour = take_tour(&own, code, 42);
    app_close(&own);
    return NULL;
}

TEST(a_thread_with_a_small_stack) {
    setenv("HONE_DUMP_DIR", "dumps", true);
    write_text("vk_layer_settings.txt", "hone_optimizer.level = wrong");
    code = sample_code(0);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    SKIP_UNLESS(pthread_attr_setstacksize(&attributes, 64 << 10) == 0,
                "no thread here can have a stack of 64 KB");
    pthread_t thread;
    Tour tour = {0};
    assert_int_equal(pthread_create(&thread, &attributes, open_and_tour, &tour), 0);
    pthread_join(thread, NULL);
    assert_int_equal(tour.baked, TOUR_PIPELINES);
}

/* Baking the value 0 leaves a division by zero, an overflow and inexact results to fold. */
static Spirv float_code(void) {
    static const char source[] = "#version 450\n"
                                 "layout(constant_id = 0) const uint n = 1;\n"
                                 "layout(binding = 0) buffer Out { float o[]; };\n"
                                 "void main() {\n"
                                 "    float x = float(n);\n"
                                 "    o[0] = 1.0 / x; o[1] = x / x; o[2] = (x + 3e38) * 10.0;\n"
                                 "    o[3] = (x + 0.1) * 0.3; o[4] = sin(x + 1.0) + log(x);\n"
                                 "}\n";
    return glsl_must_compile("floats.comp", source, 3, DEBUG_INFO_NONE);
}

static uint64_t key_of_baked_code(void) {
    app = app_open((AppConfig){0});
    MockPipeline *pipeline = create_shader_object(&app, code, 0);
    uint64_t key = pipeline->key;
    assert_int_equal(spirv_count_opcode(pipeline->stages->module.code, SpvOpSpecConstant), 0);
    destroy_pipeline(&app, pipeline);
    app_close(&app);
    return key;
}

static void bake_under_traps(void) {
    uint64_t usual = key_of_baked_code();
    fesetround(FE_UPWARD);
    feclearexcept(FE_ALL_EXCEPT);
    feenableexcept(FE_ALL_EXCEPT);
    int traps = fegetexcept();
    assert_int_equal(key_of_baked_code(), usual);
    assert_true(fegetexcept() == traps && fegetround() == FE_UPWARD);
    fesetenv(FE_DFL_ENV);
}

TEST(floating_point_traps) {
    ask_for_rewrites();
    setenv("HONE_CACHE_DIR", "off", true);
    code = float_code();
    run_in_child(bake_under_traps);
    setenv("HONE_LEVEL", "fast", true);
    run_in_child(bake_under_traps);
    spirv_free(&code);
}

/* Turkish has a decimal comma, and its capital I is not the capital of i. */
TEST(a_turkish_locale) {
    setenv("LOCPATH", LOCALE_FOLDER, true);
    SKIP_UNLESS(setlocale(LC_ALL, "tr_TR.ISO-8859-9"), "localedef could not build tr_TR");
    write_text("vk_layer_settings.txt", "HONE_OPTIMIZER.PASSES = -INLINE");
    expect_perfect_tour();
    setlocale(LC_ALL, "C");
    assert_int_equal(logged("passes=-INLINE"), 1);
    assert_int_equal(logged("warning"), 0);
    char *log = read_file("log", NULL);
    assert_string_equal(strrchr(log, '.') + strlen(".000"), " ms\n");
    free(log);
}

TEST(forty_instances_keep_their_own_settings) {
    App apps[40];
    for (size_t i = 0; i < COUNT_OF(apps); i++) {
        setenv("HONE_LEVEL", i % 2 ? "safe" : "off", true);
        apps[i] = app_open((AppConfig){0});
    }
    code = sample_code(0);
    for (size_t i = 0; i < COUNT_OF(apps); i++) {
        mock_empty_cache();
        Tour tour = take_tour(&apps[i], code, 42);
        assert_int_equal(i % 2 ? tour.baked : tour.left_to_driver, TOUR_PIPELINES);
        app_close(&apps[i]);
    }
}

static bool tours_at_exit;

/* Its priority puts it after the layer's own destructor. */
__attribute__((destructor(101))) static void tour_at_exit(void) {
    if (!tours_at_exit)
        return;
    if (take_tour(&app, code, 42).baked != TOUR_PIPELINES)
        _exit(EXIT_FAILURE);
    app_close(&app);
}

static void leave_device_open(void) {
    app = app_open((AppConfig){0});
    destroy_pipeline(&app, create_shader_object(&app, code, 42));
    tours_at_exit = true;
}

TEST(calls_during_exit) {
    code = sample_code(0);
    run_in_child(leave_device_open);
    assert_int_equal(logged("hone: variant "), 2);
    assert_int_equal(logged("hone: summary: "), 1);
    assert_int_equal(logged("1 pipelines"), 1);
}

static void do_nothing(void) {}

TEST(a_fork_does_not_repeat_the_summary) {
    app = app_open((AppConfig){0});
    run_in_child(do_nothing);
    app_close(&app);
    assert_int_equal(logged("hone: summary: "), 1);
}

static atomic_bool keeps_touring;
static atomic_uint perfect_tours;

static void *tour_until_told(void *unused) {
    while (keeps_touring)
        perfect_tours += take_tour(&app, code, 42).baked == TOUR_PIPELINES;
    return unused;
}

static void wait_for_tours(void) {
    for (unsigned goal = perfect_tours + 3; perfect_tours < goal;)
        sched_yield();
}

TEST(unloading_with_a_thread_alive) {
    void *library = dlopen(LAYER_LIBRARY, RTLD_NOW | RTLD_LOCAL);
    assert_non_null(library);
    AppConfig config = {0};
    *(void **)&config.layer = dlsym(library, "vkNegotiateLoaderLayerInterfaceVersion");
    app = app_open(config);
    code = sample_code(0);
    keeps_touring = true;
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, tour_until_told, NULL), 0);
    wait_for_tours();
    assert_int_equal(dlclose(library), 0);
    wait_for_tours();
    keeps_touring = false;
    pthread_join(thread, NULL);
    app_close(&app);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        MOCKED(a_thread_with_a_small_stack),
        MOCKED(floating_point_traps),
        MOCKED(a_turkish_locale),
        MOCKED(forty_instances_keep_their_own_settings),
        MOCKED(calls_during_exit),
        MOCKED(a_fork_does_not_repeat_the_summary),
        MOCKED(unloading_with_a_thread_alive),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
