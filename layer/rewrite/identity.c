#include "layer/rewrite/identity.h"

#include "layer/base/chain.h"
#include "layer/base/quirks.h"
#include "layer/rewrite/batch.h"

#include "source_hash.h"

static Digest digest_of_settings(const Instance *instance) {
    const Settings *settings = &instance->settings;
    const HoneOptions *options = &instance->options;
    const uint64_t facts[] = {
        hash_string(HONE_SOURCE_HASH, 0),
        options->level,
        options->enabled_passes,
        options->disabled_passes,
        settings_flag(settings, SETTING_SPECIALIZE),
    };
    return digest_of(facts, sizeof facts);
}

uint64_t identity_fingerprint(const Instance *instance) {
    const Settings *settings = &instance->settings;
    bool replaces = settings_path(settings, SETTING_REPLACE_DIR);
    if (!instance->active || (!hone_active_passes(&instance->options) &&
                              instance->options.level == HONE_LEVEL_OFF && !replaces))
        return 0;
    const uint64_t facts[] = {
        VK_HEADER_VERSION_COMPLETE, /* they decide which chains can be copied */
        hash_string(settings_text(settings, SETTING_SKIP_SHADERS), 0), instance->refinements,
        replaces ? os_now_ns() : 0, /* files may have changed since any other run */
    };
    return digest_with(digest_of_settings(instance), facts, sizeof facts).low | 1;
}

Digest identity_context(const Device *device, bool specializes) {
    const uint64_t facts[] = {hone_active_passes(&device->options), specializes,
                              device->options.has_robust_buffers, device->options.is_for_cpu};
    return digest_with(digest_of_settings(device->instance), facts, sizeof facts);
}

static uint64_t with_fact(uint64_t fingerprint, uint64_t fact) {
    return fingerprint ? hash_bytes(&fact, sizeof fact, fingerprint) : 0;
}

static uint64_t physical_fingerprint(const Instance *instance,
                                     const VkPhysicalDeviceProperties *device) {
    uint64_t fingerprint = instance->fingerprint;
    for (Quirk quirk = 0; quirk < QUIRK_COUNT; quirk++)
        fingerprint = with_fact(fingerprint, quirk_of(device, quirk) != NULL);
    return fingerprint;
}

static uint64_t device_fingerprint(const Device *device) {
    uint64_t fingerprint = physical_fingerprint(device->instance, &device->properties);
    return with_fact(fingerprint, rewriter_of(device)->context.low);
}

static void stamp(uint64_t fingerprint, uint8_t *key, size_t size) {
    for (size_t i = 0; i < size; i++)
        key[i] ^= (uint8_t)(fingerprint >> i % 8 * 8);
}

static void stamp_properties(const Instance *instance, VkPhysicalDeviceProperties2 *properties) {
    uint64_t fingerprint = physical_fingerprint(instance, &properties->properties);
    VkPhysicalDeviceShaderObjectPropertiesEXT *objects = (void *)chain_find(
        properties, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_OBJECT_PROPERTIES_EXT);
    if (objects)
        stamp(fingerprint, objects->shaderBinaryUUID, VK_UUID_SIZE);
}

static VKAPI_ATTR void VKAPI_CALL get_properties(VkPhysicalDevice physical_device,
                                                 VkPhysicalDeviceProperties2 *properties) {
    const Instance *instance = instance_of(physical_device);
    instance->next.GetPhysicalDeviceProperties2(physical_device, properties);
    stamp_properties(instance, properties);
}

static VKAPI_ATTR void VKAPI_CALL get_properties_khr(VkPhysicalDevice physical_device,
                                                     VkPhysicalDeviceProperties2 *properties) {
    const Instance *instance = instance_of(physical_device);
    instance->next.GetPhysicalDeviceProperties2KHR(physical_device, properties);
    stamp_properties(instance, properties);
}

const Hook identity_instance_hooks[] = {
    HOOK(GetPhysicalDeviceProperties2, get_properties),
    HOOK(GetPhysicalDeviceProperties2KHR, get_properties_khr),
    {0},
};

/* NULL if out of memory. */
static Batch *batch_of_one(Device *device, PipelineKind kind, const void *info) {
    Batch *batch = batch_prepare(device, kind, info, 1);
    if (batch && batch->records->offer == OFFER_REWRITE)
        batch_use_rewrites(batch, batch->records);
    return batch;
}

/* Points `wrapper` at a rewritten copy of the create info that it holds, where that is possible.
 * Returns the batch that owns the copy, or NULL. */
static Batch *rewrite_wrapped(Device *device, VkPipelineCreateInfoKHR *wrapper) {
    static const VkStructureType types[] = {
        [PIPELINE_COMPUTE] = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        [PIPELINE_GRAPHICS] = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        [PIPELINE_RAY_TRACING] = VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR,
    };
    const VkBaseInStructure *info = wrapper->pNext;
    Batch *batch = NULL;
    for (PipelineKind kind = 0; info && (size_t)kind < sizeof types / sizeof *types; kind++)
        if (info->sType == types[kind])
            batch = batch_of_one(device, kind, info);
    if (batch)
        wrapper->pNext = (void *)&batch->records->info->as;
    return batch;
}

static VKAPI_ATTR VkResult VKAPI_CALL get_key(VkDevice handle, const VkPipelineCreateInfoKHR *info,
                                              VkPipelineBinaryKeyKHR *key) {
    Device *device = device_of(handle);
    if (!info) {
        VkResult result = after_rewrite(device)->GetPipelineKeyKHR(handle, NULL, key);
        if (result == VK_SUCCESS && key->keySize <= sizeof key->key)
            stamp(device_fingerprint(device), key->key, key->keySize);
        return result;
    }
    VkPipelineCreateInfoKHR wrapper = *info;
    Batch *batch = rewrite_wrapped(device, &wrapper);
    VkResult result = after_rewrite(device)->GetPipelineKeyKHR(handle, &wrapper, key);
    batch_free(batch);
    return result;
}

static VKAPI_ATTR VkResult VKAPI_CALL create_binaries(VkDevice handle,
                                                      const VkPipelineBinaryCreateInfoKHR *info,
                                                      const VkAllocationCallbacks *allocator,
                                                      VkPipelineBinaryHandlesInfoKHR *binaries) {
    Device *device = device_of(handle);
    if (!info->pPipelineCreateInfo)
        return after_rewrite(device)->CreatePipelineBinariesKHR(handle, info, allocator, binaries);
    VkPipelineCreateInfoKHR wrapper = *info->pPipelineCreateInfo;
    VkPipelineBinaryCreateInfoKHR rewritten = *info;
    rewritten.pPipelineCreateInfo = &wrapper;
    Batch *batch = rewrite_wrapped(device, &wrapper);
    VkResult result =
        after_rewrite(device)->CreatePipelineBinariesKHR(handle, &rewritten, allocator, binaries);
    batch_free(batch);
    return result;
}

static VKAPI_ATTR void VKAPI_CALL get_indirect_memory(VkDevice handle,
                                                      const VkComputePipelineCreateInfo *info,
                                                      VkMemoryRequirements2 *requirements) {
    Device *device = device_of(handle);
    Batch *batch = batch_of_one(device, PIPELINE_COMPUTE, info);
    after_rewrite(device)->GetPipelineIndirectMemoryRequirementsNV(
        handle, batch ? &batch->records->info->as.compute : info, requirements);
    batch_free(batch);
}

const Hook identity_hooks[] = {
    HOOK(GetPipelineKeyKHR, get_key),
    HOOK(CreatePipelineBinariesKHR, create_binaries),
    HOOK(GetPipelineIndirectMemoryRequirementsNV, get_indirect_memory),
    {0},
};
