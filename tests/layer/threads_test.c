/* Many threads at once, on the mock driver. ThreadSanitizer builds get the most out of these. */
#include "mock/tour.h"

#include <pthread.h>

enum {
    THREADS = 16,
    ROUNDS = 100
};

static App shared_app;
static Spirv shared_code;
static VkShaderModule shared_module;
static atomic_uint next_thread, mistakes;

static void run_threads(void *(*function)(void *)) {
    shared_code = sample_code(0);
    shared_app = app_open((AppConfig){0});
    shared_module = create_module(&shared_app, shared_code);
    next_thread = mistakes = 0;
    pthread_t threads[THREADS];
    for (size_t i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, function, NULL), 0);
    for (size_t i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    CALL(&shared_app, DestroyShaderModule, shared_module, NULL);
    app_close(&shared_app);
    assert_int_equal(mistakes, 0);
}

static void use_shared_module(uint32_t value) {
    Stage stage;
    MockPipeline *pipeline =
        create_compute(&shared_app, compute_info(&stage, shared_module, shared_code, value));
    mistakes += !pipeline || !is_baked(pipeline->stages, value);
    destroy_pipeline(&shared_app, pipeline);
}

/* Threads meet on the same code and values, and ask for more than the caches hold. */
static void *share_a_device(void *unused) {
    uint32_t number = next_thread++;
    Spirv code = spirv_copy(shared_code.words, shared_code.count);
    for (uint32_t i = 0; i < ROUNDS; i++) {
        set_salt(code, number % 4 * ROUNDS + i);
        mistakes += take_tour(&shared_app, code, 42 + number % 2).baked != TOUR_PIPELINES;
        use_shared_module(1000 + number % 4 * ROUNDS + i);
    }
    spirv_free(&code);
    return unused;
}

TEST(sixteen_threads_share_a_device) {
    setenv("HONE_DUMP_DIR", "dumps", true);
    run_threads(share_a_device);
    assert_int_equal(logged("hone: "), logged("\n"));
    assert_int_equal(logged("warning"), 0);
}

static void *open_and_close(void *unused) {
    for (uint32_t i = 0; i < ROUNDS / 4; i++) {
        App apps[2];
        for (size_t k = 0; k < COUNT_OF(apps); k++)
            mistakes += app_try_open(&apps[k], (AppConfig){0}) != VK_SUCCESS;
        use_shared_module(42);
        for (size_t k = 0; k < COUNT_OF(apps); k++) {
            mistakes += take_tour(&apps[k], shared_code, 42).baked != TOUR_PIPELINES;
            app_close(&apps[k]);
        }
    }
    return unused;
}

TEST(devices_come_and_go_beside_one_in_use) {
    run_threads(open_and_close);
}

static pthread_barrier_t everyone;

static void wait_for_everyone(void) {
    pthread_barrier_wait(&everyone);
}

static void *compile_once(void *unused) {
    use_shared_module(100 + next_thread++);
    return unused;
}

/* A lock held across the call would make this hang. */
TEST(all_threads_can_be_in_the_driver_at_once) {
    pthread_barrier_init(&everyone, NULL, THREADS);
    mock.while_compiling = wait_for_everyone;
    run_threads(compile_once);
    pthread_barrier_destroy(&everyone);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        MOCKED(sixteen_threads_share_a_device),
        MOCKED(devices_come_and_go_beside_one_in_use),
        MOCKED(all_threads_can_be_in_the_driver_at_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
