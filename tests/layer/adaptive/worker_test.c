/* Failures, destruction and exit while variants are being built. */
#include "program.h"
#include "support/heap.h"

#include <pthread.h>
#include <unistd.h>

TEST(a_refused_variant_is_not_tried_again) {
    mock.failure = VK_ERROR_OUT_OF_DEVICE_MEMORY;
    for (unsigned call = 1; call <= 2; call++) {
        open_adaptive();
        run(steady, 1);
        mock.failing_call = mock.calls + call;
        assert_int_equal(run(steady, 200), 0);
        assert_int_equal(logged("failed: push"), call);
        recorder_close();
    }
}

TEST(each_allocation_may_fail) {
    size_t round = 0;
    for (bool has_failed = true; has_failed; round++) {
        unsetenv("HONE_PROFILE");
        heap_fail_for_round(round);
        open_adaptive();
        run(steady, WINDOW_SIZE + 4);
        assert_int_equal(run((Push){1, 1, 0, 0, 0}, 1), 0);
        recorder_close();
        has_failed = heap_recover();
        assert_int_equal(mock.live_objects, 0);
    }
    assert_true(round > 40);
}

static void start_failing(void *context) {
    heap_fail((uintptr_t)context, false);
}

static void stop_failing(void *context) {
    *(bool *)context = heap_recover();
}

static void run_on_worker(void (*function)(void *), void *context) {
    Job job = {function, context, NULL};
    worker_add(&adaptive_of(device_of(recorder.app.device))->worker, &job);
    await_worker();
}

TEST(each_allocation_of_the_worker_may_fail) {
    uintptr_t number = 1;
    for (bool has_failed = true; has_failed; number++) {
        open_adaptive();
        run_on_worker(start_failing, (void *)number);
        unsigned variant_runs = run(steady, WINDOW_SIZE + 4);
        run_on_worker(stop_failing, &has_failed);
        assert_true(has_failed || variant_runs > 0);
        recorder_close();
        assert_int_equal(mock.live_objects, 0);
    }
    assert_true(number > 5);
}

static atomic_bool is_compiling, has_compiled, is_held, has_worker_ended;
static pthread_key_t worker_key;

static void note_end_of_worker(void *unused) {
    (void)unused;
    has_worker_ended = true;
}

static void compile_slowly(void) {
    pthread_setspecific(worker_key, &worker_key);
    is_compiling = true;
    do
        os_sleep_ms(100);
    while (is_held);
    has_compiled = true;
}

static void start_a_build(void) {
    if (!recorder.app.device)
        open_adaptive();
    is_compiling = has_compiled = has_worker_ended = false;
    mock.while_compiling = compile_slowly;
    begin_with(recorder.commands, steady);
    for (int i = 0; i < WINDOW_SIZE; i++)
        dispatch(recorder.commands, 1);
    while (!is_compiling)
        os_sleep_ms(1);
}

TEST(everything_may_be_destroyed_during_a_build) {
    start_a_build();
    recorder_close();
    assert_true(has_compiled);
    assert_true(has_worker_ended);
}

static void unload_driver(void) {
    if (!has_compiled)
        _exit(EXIT_FAILURE);
}

static void exit_during_a_build(void) {
    assert_int_equal(atexit(unload_driver), 0);
    start_a_build();
}

TEST(exit_waits_for_a_build_before_the_driver_goes) {
    run_in_child(exit_during_a_build);
}

static bool is_fork;

static void become_fork(void) {
    is_fork = true;
}

/* A leak checker would miss the worker, which a fork does not inherit, and all that it held. */
static void skip_later_handlers(void) {
    if (is_fork)
        _exit(EXIT_SUCCESS);
}

/* The layer waits for a build by sleeping, and the linker sends its calls here. */
void __real_os_sleep_ms(unsigned milliseconds);
void __wrap_os_sleep_ms(unsigned milliseconds);

void __wrap_os_sleep_ms(unsigned milliseconds) {
    if (is_fork)
        _exit(EXIT_FAILURE);
    __real_os_sleep_ms(milliseconds);
}

TEST(a_fork_does_not_wait_for_its_parents_build) {
    assert_int_equal(atexit(skip_later_handlers), 0);
    is_held = true;
    start_a_build();
    run_in_child(become_fork);
}

static int release_the_build(void **state) {
    is_held = false;
    return recorder_teardown(state);
}

TEST(the_worker_never_meets_the_programs_allocator) {
    setenv("HONE_ADAPTIVE", "true", true);
    const VkAllocationCallbacks allocator = {0};
    AppConfig configs[] = {{.instance_allocator = &allocator}, {.device_allocator = &allocator}};
    for (size_t i = 0; i < COUNT_OF(configs); i++) {
        recorder_open(configs[i]);
        pipeline = new_pipeline(0, NULL);
        assert_int_equal(run(steady, 100), 0);
        recorder_close();
    }
    assert_int_equal(logged("trial"), 0);
    assert_int_equal(logged("adaptive is off: the program has its own allocator"), 1);
}

#define SAMPLER(number) HANDLE_OF(VkSampler, number)

static void open_with_immutable_sampler(VkSampler sampler) {
    open_adaptive();
    const VkDescriptorSetLayoutBinding bindings[] = {
        {0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_ALL, (void *)16 /* ignored */},
        {1, VK_DESCRIPTOR_TYPE_SAMPLER, 1, VK_SHADER_STAGE_ALL, &sampler}};
    VkDescriptorSetLayoutCreateInfo set_info = {.bindingCount = 2, .pBindings = bindings};
    VkDescriptorSetLayout set;
    CALL(&recorder.app, CreateDescriptorSetLayout, &set_info, NULL, &set);
    VkPipelineLayoutCreateInfo info = {
        .setLayoutCount = 1,
        .pSetLayouts = &set,
        .pushConstantRangeCount = 1,
        .pPushConstantRanges = &(VkPushConstantRange){VK_SHADER_STAGE_ALL, 0, sizeof steady}};
    CALL(&recorder.app, DestroyPipelineLayout, recorder.layout, NULL);
    CALL(&recorder.app, CreatePipelineLayout, &info, NULL, &recorder.layout);
    pipeline = new_pipeline(0, NULL);
    CALL(&recorder.app, DestroyDescriptorSetLayout, set, NULL);
}

TEST(nothing_is_built_against_a_destroyed_sampler) {
    open_with_immutable_sampler(SAMPLER(8));
    CALL(&recorder.app, DestroySampler, SAMPLER(16), NULL);
    assert_true(run(steady, 100) > 0);
    recorder_close();

    open_with_immutable_sampler(SAMPLER(8));
    CALL(&recorder.app, DestroySampler, SAMPLER(8), NULL);
    assert_int_equal(run(steady, 100), 0);
    pipeline = mock_gpu.own_pipelines[0]; /* it has no samplers */
    assert_true(run(steady, 100) > 0);
    recorder_close();

    open_with_immutable_sampler(SAMPLER(8));
    CALL(&recorder.app, DestroySamplerYcbcrConversionKHR, HANDLE_OF(VkSamplerYcbcrConversion, 24),
         NULL);
    assert_int_equal(run(steady, 100), 0);
}

TEST(a_sampler_outlasts_a_build_that_has_begun) {
    open_with_immutable_sampler(SAMPLER(8));
    start_a_build();
    CALL(&recorder.app, DestroySampler, SAMPLER(8), NULL);
    assert_true(has_compiled);
}

int main(void) {
    pthread_key_create(&worker_key, note_end_of_worker);
    const struct CMUnitTest tests[] = {
        RECORDING(a_refused_variant_is_not_tried_again),
        RECORDING(each_allocation_may_fail),
        RECORDING(each_allocation_of_the_worker_may_fail),
        RECORDING(everything_may_be_destroyed_during_a_build),
        RECORDING(exit_waits_for_a_build_before_the_driver_goes),
        cmocka_unit_test_setup_teardown(a_fork_does_not_wait_for_its_parents_build, recorder_setup,
                                        release_the_build),
        RECORDING(the_worker_never_meets_the_programs_allocator),
        RECORDING(nothing_is_built_against_a_destroyed_sampler),
        RECORDING(a_sampler_outlasts_a_build_that_has_begun),
    };
    return cmocka_run_group_tests(tests, compile_code, free_code);
}
