/* A program with one compute pipeline, on a mock GPU where a variant is ten times faster until
 * a test says otherwise. */
#ifndef TESTS_LAYER_ADAPTIVE_PROGRAM_H
#define TESTS_LAYER_ADAPTIVE_PROGRAM_H

#include "../mock/recorder.h"
#include "../records.h"
#include "layer/adaptive/variants.h"

/* Only the first three decide anything. */
typedef struct Push {
    uint32_t divisor, count, mode, addend;
    float scale;
} Push;

extern const Push steady;
extern Spirv code;
extern VkPipeline pipeline; /* the one that these functions bind */

/* For a group of tests. */
int compile_code(void **state);
int free_code(void **state);

void open_adaptive(void);
VkPipeline new_pipeline(VkPipelineCreateFlags flags, const void *chain);

void push(VkCommandBuffer commands, VkShaderStageFlags stages, uint32_t offset, uint32_t size,
          const void *values);
VkCommandBuffer begin_with(VkCommandBuffer commands, Push values);
void await_worker(void);
VkPipeline last_dispatched(void);

/* These submit each dispatch alone, wait for the worker, and tell how often a variant ran. */
bool run_groups(Push values, uint32_t groups);
unsigned run(Push values, unsigned times);

#endif
