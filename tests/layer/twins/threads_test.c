/* Threads that create, record, submit and present at once, and a process that ends among them. */
#include "measuring.h"

#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    THREADS = 4,
    TURNS_OF_A_PIPELINE = 12
};

static pthread_mutex_t queue_lock = PTHREAD_MUTEX_INITIALIZER;
static Spirv code;
static VkPipeline shared_pipeline;
static unsigned rounds;
static atomic_uint submissions;

static void submit_and_present(VkCommandBuffer commands) {
    pthread_mutex_lock(&queue_lock);
    submit(commands);
    if (++submissions % 3 == 0)
        COMMAND(QueuePresentKHR)((VkQueue)recorder.app.device, &(VkPresentInfoKHR){0});
    pthread_mutex_unlock(&queue_lock);
}

static void *work(void *commands) {
    for (unsigned round = 0; round < rounds; round++) {
        MockPipeline *pipeline =
            create_compute(&recorder.app, compute_info(&(Stage){0}, VK_NULL_HANDLE, code, round));
        for (int turn = 0; turn < TURNS_OF_A_PIPELINE; turn++) {
            render(begin(commands, 0), 0, HANDLE_OF(VkPipeline, pipeline));
            bind_compute(commands, shared_pipeline);
            dispatch(commands, 1);
            submit_and_present(end(commands));
        }
        destroy_pipeline(&recorder.app, pipeline);
    }
    return NULL;
}

static void start_threads(pthread_t threads[THREADS], unsigned round_count) {
    shared_pipeline = open_with_pipeline();
    code = sample_code(1);
    rounds = round_count;
    submissions = 0;
    for (size_t i = 0; i < THREADS; i++) {
        VkCommandBuffer commands = new_buffer(recorder.pool, VK_COMMAND_BUFFER_LEVEL_PRIMARY);
        assert_int_equal(pthread_create(&threads[i], NULL, work, commands), 0);
    }
}

static void expect_exact_times(void) {
    const cJSON *turns = turns_of_pipeline(0);
    assert_true(number_in(turns, "runs") > 0);
    assert_int_equal(side_total(turns, 0), ORIGINAL_TICKS * number_in(turns, "runs"));
    assert_int_equal(side_total(turns, 1), REWRITE_TICKS * number_in(turns, "runs"));
}

TEST(threads_take_turns_together) {
    pthread_t threads[THREADS];
    start_threads(threads, 20);
    for (size_t i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    recorder_close();
    expect_exact_times();
    assert_int_equal(gpu_total("dispatch", "count"), submissions);
}

static unsigned last_submission;

/* The threads go on while the exit handlers run. */
static void exit_among_threads(void) {
    pthread_t threads[THREADS];
    start_threads(threads, UINT_MAX);
    for (size_t i = 0; i < THREADS; i++)
        pthread_detach(threads[i]);
    while (submissions < last_submission)
        sched_yield();
}

TEST(exit_may_come_at_any_moment) {
    for (last_submission = 0; last_submission < 400; last_submission = 3 * last_submission + 1)
        run_in_child(exit_among_threads);
    assert_true(record_count("turns") > 0);
}

TEST(a_killed_program_leaves_its_times) {
    pid_t child = fork();
    if (child == 0) {
        VkPipeline pipeline = open_with_pipeline();
        for (int turn = 0; turn < 20; turn++)
            submit_dispatch(pipeline, 1);
        raise(SIGKILL);
    }
    assert_int_equal(waitpid(child, NULL, 0), child);
    expect_exact_times();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        MEASURING(exit_may_come_at_any_moment),
        MEASURING(a_killed_program_leaves_its_times),
        MEASURING(threads_take_turns_together),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
