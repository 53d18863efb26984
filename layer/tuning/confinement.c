/* Pipelines are created without the program's cache, and a shader object's binary is that of the
 * program's own code. With pipeline binaries there are no reports, and `hone tune` gives the
 * driver a disk cache that it deletes afterwards. */
#include "layer/tuning/confinement.h"

#include "layer/base/handle_map.h"
#include "layer/tuning/reports.h"
#include "os/threads.h"

#include <stdlib.h>
#include <string.h>

enum {
    BINARY_ALIGNMENT = 16
};

typedef struct Binary {
    size_t size;
    char *bytes; /* in `room`, aligned for the driver */
    char room[];
} Binary;

typedef struct Confinement {
    OsMutex lock;
    /* By shader object. Handles need not be unique, so an entry stays until its handle is reused.
     */
    HandleMap binaries;
} Confinement;

static Confinement *confinement_of(const Device *device) {
    return device->states[FEATURE_CONFINEMENT];
}

static VKAPI_ATTR VkResult VKAPI_CALL create_compute(VkDevice handle, VkPipelineCache cache,
                                                     uint32_t count,
                                                     const VkComputePipelineCreateInfo *infos,
                                                     const VkAllocationCallbacks *allocator,
                                                     VkPipeline *pipelines) {
    (void)cache;
    return device_of(handle)->onward[FEATURE_CONFINEMENT].CreateComputePipelines(
        handle, VK_NULL_HANDLE, count, infos, allocator, pipelines);
}

static VKAPI_ATTR VkResult VKAPI_CALL create_graphics(VkDevice handle, VkPipelineCache cache,
                                                      uint32_t count,
                                                      const VkGraphicsPipelineCreateInfo *infos,
                                                      const VkAllocationCallbacks *allocator,
                                                      VkPipeline *pipelines) {
    (void)cache;
    return device_of(handle)->onward[FEATURE_CONFINEMENT].CreateGraphicsPipelines(
        handle, VK_NULL_HANDLE, count, infos, allocator, pipelines);
}

static Binary *read_binary(const Device *device, VkShaderEXT shader) {
    PFN_vkGetShaderBinaryDataEXT get = device->next.GetShaderBinaryDataEXT;
    size_t size = 0;
    if (!shader || get(device->handle, shader, &size, NULL) != VK_SUCCESS)
        return NULL;
    Binary *binary = malloc(sizeof *binary + BINARY_ALIGNMENT + size);
    if (!binary)
        return NULL;
    binary->size = size;
    binary->bytes = binary->room + (0 - (uintptr_t)binary->room) % BINARY_ALIGNMENT;
    if (get(device->handle, shader, &binary->size, binary->bytes) == VK_SUCCESS)
        return binary;
    free(binary);
    return NULL;
}

static void keep_binary(Confinement *confinement, VkShaderEXT shader, Binary *binary) {
    os_lock(&confinement->lock);
    free(handle_map_take(&confinement->binaries, HANDLE_BITS(shader)));
    if (binary && !handle_map_put(&confinement->binaries, HANDLE_BITS(shader), binary))
        free(binary);
    os_unlock(&confinement->lock);
}

/* The plain shaders are made now, since the program may destroy their layouts before it asks. */
static VKAPI_ATTR VkResult VKAPI_CALL create_shaders(VkDevice handle, uint32_t count,
                                                     const VkShaderCreateInfoEXT *infos,
                                                     const VkAllocationCallbacks *allocator,
                                                     VkShaderEXT *shaders) {
    Device *device = device_of(handle);
    VkResult result = device->onward[FEATURE_CONFINEMENT].CreateShadersEXT(handle, count, infos,
                                                                           allocator, shaders);
    VkShaderEXT *plain = calloc(count, sizeof(VkShaderEXT));
    if (plain)
        device->next.CreateShadersEXT(handle, count, infos, NULL, plain);
    for (uint32_t i = 0; i < count; i++)
        if (shaders[i])
            keep_binary(confinement_of(device), shaders[i],
                        plain ? read_binary(device, plain[i]) : NULL);
    for (uint32_t i = 0; plain && i < count; i++)
        device->next.DestroyShaderEXT(handle, plain[i], NULL);
    free(plain);
    return result;
}

static VkResult hand_over(const Binary *binary, size_t *size, void *data) {
    if (!binary)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    if (data && *size < binary->size) {
        *size = 0;
        return VK_INCOMPLETE;
    }
    *size = binary->size;
    if (data)
        memcpy(data, binary->bytes, binary->size);
    return VK_SUCCESS;
}

static VKAPI_ATTR VkResult VKAPI_CALL get_binary(VkDevice handle, VkShaderEXT shader, size_t *size,
                                                 void *data) {
    Confinement *confinement = confinement_of(device_of(handle));
    os_lock(&confinement->lock);
    VkResult result =
        hand_over(handle_map_get(&confinement->binaries, HANDLE_BITS(shader)), size, data);
    os_unlock(&confinement->lock);
    return result;
}

static void *start(Device *device, const VkDeviceCreateInfo *info) {
    static const Hook hooks[] = {
        HOOK(CreateComputePipelines, create_compute),
        HOOK(CreateGraphicsPipelines, create_graphics),
        HOOK(CreateShadersEXT, create_shaders),
        HOOK(GetShaderBinaryDataEXT, get_binary),
        {0},
    };
    const char *obstacle;
    if (!device->instance->observes || !reporting_stages(info, &obstacle))
        return NULL;
    Confinement *confinement = malloc(sizeof *confinement);
    if (!confinement)
        return NULL;
    *confinement = (Confinement){.lock = OS_MUTEX_INIT};
    commands_hook(&device->hooked, hooks);
    return confinement;
}

static void stop(Device *device) {
    Confinement *confinement = confinement_of(device);
    handle_map_free_with_values(&confinement->binaries);
    free(confinement);
}

const Feature confinement_feature = {.start = start, .stop = stop};
