/* A Vulkan device that runs compute shaders of the samples' two-buffer convention. */
#ifndef TESTS_SUPPORT_DEVICE_H
#define TESTS_SUPPORT_DEVICE_H

#include "spirv.h"

#include <gpu.h>

/* Must stay at one address while it is open. */
typedef struct Device {
    Gpu gpu;
    GpuCompute compute;
} Device;

typedef struct Words {
    uint32_t items[GPU_WORDS];
} Words;

/* Ends the program so that ctest reports a skipped test. */
_Noreturn void skip_all(const char *reason);

/* Calls skip_all if there is no driver. Any other failure ends the program with an error. */
void device_open(Device *device, const GpuConfig *config);
void device_close(Device *device);

/* What one workgroup writes. `specialization` may be NULL. */
Words device_run(Device *device, Spirv module, const VkSpecializationInfo *specialization,
                 const uint32_t *push_words, uint32_t push_count);

bool same_words(const Words *expected, const Words *actual, Message *difference);

#endif
