/* A layer that does what Fossilize does: it asks for the identifier of every module, and records
 * the modules and the pipelines that were created. */
#ifndef TESTS_LAYER_MOCK_FOSSILIZE_H
#define TESTS_LAYER_MOCK_FOSSILIZE_H

#include <vulkan/vulkan_core.h>

typedef struct Recording {
    PFN_vkGetDeviceProcAddr next;
    size_t module_sizes[8];   /* of their code, which tells an original from a rewrite */
    size_t pipeline_sizes[8]; /* likewise */
    VkShaderModule modules[8];
    unsigned module_count, pipeline_count;
} Recording;

/* Starts a new recording, above the layer or driver that `next` belongs to. */
const Recording *fossilize_start(PFN_vkGetDeviceProcAddr next);

/* The layer's own vkGetDeviceProcAddr, at its address in the library. */
PFN_vkGetDeviceProcAddr fossilize_entry(void);

#endif
