/* The layer's own, identical copies of layouts. A variant is built long after its original, when
 * the application may have destroyed its layouts. Putting that off would mean calling the
 * application's allocator at a time that Vulkan forbids. */
#ifndef HONE_LAYER_ADAPTIVE_TWINS_H
#define HONE_LAYER_ADAPTIVE_TWINS_H

#include "layer/adaptive/state.h"

typedef struct Twin Twin;

struct Twin {
    Device *device;
    atomic_uint references;
    VkDescriptorSetLayout set_layout; /* at most one of these two is set */
    VkPipelineLayout pipeline_layout;

    bool has_samplers;       /* immutable ones, which stay the application's */
    uint64_t sampler_losses; /* the device's count when they were known to be alive */

    /* The twins that this one is made of. A null handle has no part. */
    uint32_t part_count;
    Twin **parts;
    VkDescriptorSetLayout *part_handles;
};

bool has_compute_push_constants(const VkPushConstantRange *ranges, uint32_t count);

/* Each returns a reference, or NULL. Only a layout with compute push constants has a twin. */
Twin *twin_of_pipeline_layout(Device *device, VkPipelineLayout layout);
Twin *twin_of_set_layouts(Device *device, const VkDescriptorSetLayout *layouts, uint32_t count);

/* Keeps the twin's samplers alive until twin_unpin. False, with nothing to unpin, if one may be
 * gone already. */
bool twin_pin(const Twin *twin);
void twin_unpin(const Twin *twin);

void twin_release(Twin *twin); /* NULL is fine */

void twins_start(Device *device, Adaptive *adaptive);
void twins_stop(Adaptive *adaptive);

#endif
