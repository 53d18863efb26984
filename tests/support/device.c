#include "device.h"

#include "files.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void skip_all(const char *reason) {
    printf("skipped: %s\n", reason);
    exit(EXIT_SKIPPED);
}

void device_open(Device *device, const GpuConfig *config) {
    VkResult result = gpu_open(&device->gpu, config);
    if (result == VK_ERROR_INCOMPATIBLE_DRIVER)
        skip_all("there is no driver for Vulkan 1.2");
    if (result == VK_ERROR_LAYER_NOT_PRESENT)
        die("the loader cannot find Hone or the validation layer; ctest sets their paths");
    gpu_check(result, "opening the device");
    device->compute = gpu_compute_create(&device->gpu);
}

void device_close(Device *device) {
    gpu_compute_destroy(&device->compute);
    gpu_close(&device->gpu);
}

Words device_run(Device *device, Spirv module, const VkSpecializationInfo *specialization,
                 const uint32_t *push_words, uint32_t push_count) {
    GpuDispatch dispatch = {.push = push_words, .push_size = push_count * sizeof *push_words};
    GPU_CHECK(gpu_compute_pipeline(&device->compute, (GpuCode){module.words, module.count},
                                   specialization, &dispatch.pipeline));
    gpu_compute_run(&device->compute, &dispatch);
    vkDestroyPipeline(device->gpu.device, dispatch.pipeline, NULL);
    Words words;
    memcpy(words.items, device->compute.output.words, sizeof words.items);
    return words;
}

bool same_words(const Words *expected, const Words *actual, Message *difference) {
    for (size_t i = 0; i < GPU_WORDS; i++) {
        if (expected->items[i] != actual->items[i]) {
            set_message(difference, "word %zu (invocation %zu, slot %zu) is %#x, not %#x", i,
                        i / 16, i % 16, actual->items[i], expected->items[i]);
            return false;
        }
    }
    return true;
}
