/* The device, its queue, and timed submission. */
#include "gpu.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_FAMILIES = 16
};

void gpu_check(VkResult result, const char *what) {
    if (result == VK_SUCCESS)
        return;
    fprintf(stderr, "%s failed with VkResult %d\n", what, result);
    exit(EXIT_FAILURE);
}

bool gpu_has_extension(const Gpu *gpu, const char *name) {
    uint32_t count = 0;
    GPU_CHECK(vkEnumerateDeviceExtensionProperties(gpu->physical_device, NULL, &count, NULL));
    VkExtensionProperties *extensions = calloc(count + 1, sizeof *extensions);
    bool found = false;
    if (extensions &&
        vkEnumerateDeviceExtensionProperties(gpu->physical_device, NULL, &count, extensions) >= 0)
        for (uint32_t i = 0; i < count; i++)
            found |= strcmp(extensions[i].extensionName, name) == 0;
    free(extensions);
    return found;
}

static bool choose_queue_family(Gpu *gpu) {
    const VkQueueFlags wanted = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    VkQueueFamilyProperties families[MAX_FAMILIES];
    uint32_t count = MAX_FAMILIES;
    vkGetPhysicalDeviceQueueFamilyProperties(gpu->physical_device, &count, families);
    for (uint32_t i = 0; i < count; i++) {
        if ((families[i].queueFlags & wanted) == wanted) {
            gpu->queue_family = i;
            gpu->timestamp_bits = families[i].timestampValidBits;
            return true;
        }
    }
    return false;
}

/* Fills in the feature structs, and chains them from `features11` on to `tail`. */
static void choose_features(Gpu *gpu, void *tail) {
    bool has13 = gpu->properties.apiVersion >= VK_API_VERSION_1_3;
    gpu->features13 = (VkPhysicalDeviceVulkan13Features){
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES};
    gpu->features12 = (VkPhysicalDeviceVulkan12Features){
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
        .pNext = has13 ? &gpu->features13 : NULL};
    gpu->features11 = (VkPhysicalDeviceVulkan11Features){
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES, .pNext = &gpu->features12};
    VkPhysicalDeviceFeatures2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                                     .pNext = &gpu->features11};
    vkGetPhysicalDeviceFeatures2(gpu->physical_device, &all);
    gpu->features = all.features;
    gpu->features.robustBufferAccess = gpu->features13.robustImageAccess = VK_FALSE;
    if (has13)
        gpu->features13.pNext = tail;
    else
        gpu->features12.pNext = tail;
}

static void create_commands(Gpu *gpu) {
    VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                    .queueFamilyIndex = gpu->queue_family};
    GPU_CHECK(vkCreateCommandPool(gpu->device, &pool, NULL, &gpu->command_pool));
    VkCommandBufferAllocateInfo buffer = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                          .commandPool = gpu->command_pool,
                                          .commandBufferCount = 1};
    GPU_CHECK(vkAllocateCommandBuffers(gpu->device, &buffer, &gpu->commands));
    VkQueryPoolCreateInfo queries = {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                     .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                     .queryCount = 2};
    if (gpu->timestamp_bits)
        GPU_CHECK(vkCreateQueryPool(gpu->device, &queries, NULL, &gpu->timestamps));
}

VkResult gpu_open_device(Gpu *gpu, const GpuConfig *config) {
    const GpuConfig chosen = config ? *config : (GpuConfig){0};
    if (!choose_queue_family(gpu))
        return VK_ERROR_INCOMPATIBLE_DRIVER;
    uint32_t extension_count = 0;
    for (; chosen.extensions && chosen.extensions[extension_count]; extension_count++)
        if (!gpu_has_extension(gpu, chosen.extensions[extension_count]))
            return VK_ERROR_EXTENSION_NOT_PRESENT;
    choose_features(gpu, chosen.device_chain);

    const float priority = 1;
    VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                     .queueFamilyIndex = gpu->queue_family,
                                     .queueCount = 1,
                                     .pQueuePriorities = &priority};
    VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                               .pNext = &gpu->features11,
                               .queueCreateInfoCount = 1,
                               .pQueueCreateInfos = &queue,
                               .enabledExtensionCount = extension_count,
                               .ppEnabledExtensionNames = chosen.extensions,
                               .pEnabledFeatures = &gpu->features};
    VkResult result = vkCreateDevice(gpu->physical_device, &info, NULL, &gpu->device);
    if (result != VK_SUCCESS)
        return result;
    vkGetDeviceQueue(gpu->device, gpu->queue_family, 0, &gpu->queue);
    create_commands(gpu);
    return VK_SUCCESS;
}

void gpu_barrier(VkCommandBuffer commands) {
    VkMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                               .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                               .dstAccessMask =
                                   VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                         &barrier, 0, NULL, 0, NULL);
}

VkCommandBuffer gpu_begin(Gpu *gpu) {
    VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    GPU_CHECK(vkBeginCommandBuffer(gpu->commands, &begin));
    if (gpu->timestamps) {
        vkCmdResetQueryPool(gpu->commands, gpu->timestamps, 0, 2);
        vkCmdWriteTimestamp(gpu->commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, gpu->timestamps, 0);
    }
    return gpu->commands;
}

static double elapsed_nanoseconds(const Gpu *gpu) {
    uint64_t ticks[2];
    GPU_CHECK(vkGetQueryPoolResults(gpu->device, gpu->timestamps, 0, 2, sizeof ticks, ticks,
                                    sizeof *ticks,
                                    VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT));
    uint64_t valid = UINT64_MAX >> (64 - gpu->timestamp_bits);
    return (double)((ticks[1] - ticks[0]) & valid) * gpu->properties.limits.timestampPeriod;
}

double gpu_submit(Gpu *gpu) {
    gpu_barrier(gpu->commands);
    if (gpu->timestamps)
        vkCmdWriteTimestamp(gpu->commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, gpu->timestamps,
                            1);
    GPU_CHECK(vkEndCommandBuffer(gpu->commands));
    VkSubmitInfo submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                           .commandBufferCount = 1,
                           .pCommandBuffers = &gpu->commands};
    GPU_CHECK(vkQueueSubmit(gpu->queue, 1, &submit, VK_NULL_HANDLE));
    GPU_CHECK(vkQueueWaitIdle(gpu->queue));
    return gpu->timestamps ? elapsed_nanoseconds(gpu) : 0;
}
