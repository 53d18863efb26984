/* A device with everything that the random shaders bind. */
#ifndef TESTS_DIFFERENTIAL_RIG_H
#define TESTS_DIFFERENTIAL_RIG_H

#include "shader.h"
#include "support/device.h"

#include <graphics.h>

/* Must stay at one address while it is open. */
typedef struct Rig {
    Device device;
    GpuBuffer input, numbers;
    GpuImage images[DESCRIPTOR_COUNT], canvas;
    VkSampler sampler;
    VkDescriptorSetLayout set_layout;
    VkDescriptorPool pool;
    VkDescriptorSet set;
    VkPipelineLayout layout;
    GpuTarget target;
} Rig;

/* Skips the test on a device that cannot run the shaders. */
void rig_open(Rig *rig);
void rig_close(Rig *rig);
bool rig_indexes_freely(const Rig *rig);

/* The picture; or the output buffer, with the storage image's rows in each invocation's last. */
Words rig_run(Rig *rig, const Shader *shader, const Spirv *modules);

#endif
