/* The mock driver's GPU, whose clock only work advances. It aborts where a real one would hang, or
 * where Vulkan forbids a command. */
#ifndef TESTS_LAYER_MOCK_QUEUE_H
#define TESTS_LAYER_MOCK_QUEUE_H

#include "driver.h"

enum {
    FAMILY_TIMED,
    FAMILY_UNTIMED,
    MAX_MOCK_DISPATCHES = 4096
};

typedef struct MockGpu {
    /* How it behaves. */
    float period;
    uint32_t valid_bits;
    uint64_t clock;
    uint64_t work_ticks; /* for a draw, a trace, or one group of a dispatch... */
    uint64_t twin_ticks; /* ...unless its pipeline is not one of `own_pipelines` */
    VkPipeline own_pipelines[4];
    uint64_t (*run)(VkPipeline pipeline); /* if not NULL, it gives the ticks instead */
    bool is_paused;                       /* submissions wait for mock_gpu_resume */

    /* What it has seen. */
    unsigned timestamps;
    unsigned dispatch_count;
    VkPipeline dispatched[MAX_MOCK_DISPATCHES]; /* a ring */
    VkPipeline drawn;                           /* last */
} MockGpu;

extern MockGpu mock_gpu;

/* A period of 1 ns, 64 bits, and 1000 ticks for all work. */
void mock_gpu_reset(void);
void mock_gpu_resume(void);
/* While paused, as if the newest submission had gone to another queue. */
void mock_gpu_run_newest(void);

#endif
