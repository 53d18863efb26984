/* bench-store MODULE.spv: a first and a later launch of a program with very many shaders, on the
 * mock driver. Each shader is that module with another generator's number in its header. */
#include "layer/base/store.h"
#include "mock/app.h"
#include "os/system.h"
#include "os/threads.h"

#include <pthread.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    THREADS = 16,
    FEW = 5000,
    MANY = 50000,
    MOST_GROWTH = 15, /* for ten times the shaders */
    GENERATOR_WORD = 2
};

typedef struct Launch {
    App app;
    Spirv code;
    atomic_uint next;
    unsigned count;
    VkShaderModule *modules;
} Launch;

typedef struct Cost {
    double seconds, megabytes;
} Cost;

/* Every module stays until the end, as in a game that loads them all. */
static void *create_shaders(void *context) {
    Launch *launch = context;
    Spirv code = spirv_copy(launch->code.words, launch->code.count);
    for (unsigned i; (i = launch->next++) < launch->count;) {
        Stage stage;
        code.words[GENERATOR_WORD] = i;
        launch->modules[i] = create_module(&launch->app, code);
        VkComputePipelineCreateInfo info = compute_info(&stage, launch->modules[i], code, 0);
        destroy_pipeline(&launch->app, create_compute(&launch->app, info));
    }
    spirv_free(&code);
    return NULL;
}

static void run_launch(Spirv code, unsigned count) {
    Launch launch = {app_open((AppConfig){0}), code, 0, count,
                     allocate(count, sizeof(VkShaderModule))};
    pthread_t threads[THREADS];
    for (size_t i = 0; i < THREADS; i++)
        if (pthread_create(&threads[i], NULL, create_shaders, &launch) != 0)
            die("cannot start a thread");
    for (size_t i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    app_close(&launch.app);
    free(launch.modules);
}

static Cost measure(const char *title, Spirv code, unsigned count) {
    uint64_t start_ns = os_now_ns();
    fflush(stdout);
    pid_t child = fork();
    if (child == 0) {
        run_launch(code, count);
        _exit(EXIT_SUCCESS);
    }
    int status;
    struct rusage usage;
    if (wait4(child, &status, 0, &usage) < 0 || status != 0)
        die("the launch failed");
    Cost cost = {(double)(os_now_ns() - start_ns) / 1e9, (double)usage.ru_maxrss / 1e3};
    printf("  %-14s %6.2f s %6.0f MB\n", title, cost.seconds, cost.megabytes);
    return cost;
}

static void measure_launches(Spirv code, unsigned count, Cost costs[2]) {
    printf("%u shaders of %zu bytes\n", count, code.count * sizeof *code.words);
    sandbox_enter(NULL);
    setenv("HONE_DISABLE", "1", true);
    measure("without Hone", code, count);
    unsetenv("HONE_DISABLE");
    setenv("HONE_CACHE_DIR", "store", true);
    setenv("HONE_LOG", "summary", true);
    setenv("HONE_LOG_FILE", "log", true);
    costs[0] = measure("first launch", code, count);
    costs[1] = measure("later launch", code, count);
    struct stat status;
    if (stat("store/" STORE_FILE, &status) != 0 || logged(", 0 worked out") != 1)
        die("the later launch optimized again");
    printf("  the store takes %.0f MB\n", (double)status.st_blocks * 512 / 1e6);
    sandbox_leave(NULL);
}

int main(int argc, char **argv) {
    if (argc != 2)
        die("usage: bench-store MODULE.spv");
    Spirv code = spirv_read(argv[1]);
    Cost few[2], many[2];
    measure_launches(code, FEW, few);
    measure_launches(code, MANY, many);
    bool is_linear = true;
    for (int i = 0; i < 2; i++) {
        double time = many[i].seconds / few[i].seconds,
               memory = many[i].megabytes / few[i].megabytes;
        printf("%s launch: %.1f times the time, %.1f times the memory\n", i ? "later" : "first",
               time, memory);
        is_linear &= time <= MOST_GROWTH && memory <= MOST_GROWTH;
    }
    spirv_free(&code);
    return is_linear ? EXIT_SUCCESS : EXIT_FAILURE;
}
