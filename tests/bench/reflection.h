/* What a pipeline needs to know about a valid module. */
#ifndef TESTS_BENCH_REFLECTION_H
#define TESTS_BENCH_REFLECTION_H

#include "support/spirv.h"

#include <vulkan/vulkan.h>

#define MAX_SETS 8
#define MAX_BINDINGS 32

typedef struct Resources {
    VkDescriptorSetLayoutBinding bindings[MAX_SETS][MAX_BINDINGS];
    uint32_t binding_counts[MAX_SETS];
} Resources;

typedef struct EntryPoint {
    VkShaderStageFlagBits stage;  /* 0 for mesh and ray-tracing stages */
    const char *name;             /* inside the module */
    VkPrimitiveTopology topology; /* that a geometry shader takes */
} EntryPoint;

/* The module's first. */
EntryPoint find_entry_point(Spirv module);

bool has_loop(Spirv module);

/* Adds the descriptors that `resources` lacks. */
void add_resources(Resources *resources, Spirv module);

#endif
