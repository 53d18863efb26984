#include "layer/adaptive/twins.h"

#include <stdlib.h>

bool has_compute_push_constants(const VkPushConstantRange *ranges, uint32_t count) {
    VkShaderStageFlags stages = 0;
    for (uint32_t i = 0; i < count; i++)
        stages |= ranges[i].stageFlags;
    return stages & VK_SHADER_STAGE_COMPUTE_BIT;
}

void twin_release(Twin *twin) {
    if (!twin || --twin->references > 0)
        return;
    const Device *device = twin->device;
    if (twin->pipeline_layout)
        device->next.DestroyPipelineLayout(device->handle, twin->pipeline_layout, NULL);
    if (twin->set_layout)
        device->next.DestroyDescriptorSetLayout(device->handle, twin->set_layout, NULL);
    for (uint32_t i = 0; i < twin->part_count; i++)
        twin_release(twin->parts[i]);
    free(twin->parts);
    free(twin->part_handles);
    free(twin);
}

static Twin *find(Lookup *twins, uint64_t handle) {
    Twin **found = lookup_find(twins, handle);
    if (found)
        (*found)->references++;
    return found ? *found : NULL;
}

static void remember(Lookup *twins, uint64_t handle, Twin *twin, VkResult creation) {
    if (creation != VK_SUCCESS) {
        twin->pipeline_layout = VK_NULL_HANDLE;
        twin->set_layout = VK_NULL_HANDLE;
    }
    if (creation != VK_SUCCESS || !lookup_add(twins, handle, &twin))
        twin_release(twin);
}

static void forget(Lookup *twins, uint64_t handle) {
    Twin *twin;
    if (lookup_remove(twins, handle, &twin))
        twin_release(twin);
}

Twin *twin_of_pipeline_layout(Device *device, VkPipelineLayout layout) {
    return find(&adaptive_of(device)->pipeline_layouts, HANDLE_BITS(layout));
}

static bool find_parts(Twin *twin, const VkDescriptorSetLayout *layouts, uint32_t count) {
    twin->parts = calloc(count, sizeof *twin->parts);
    twin->part_handles = calloc(count, sizeof *twin->part_handles);
    if (!twin->parts || !twin->part_handles)
        return false;
    twin->part_count = count;
    for (uint32_t i = 0; i < count; i++) {
        twin->parts[i] = find(&adaptive_of(twin->device)->set_layouts, HANDLE_BITS(layouts[i]));
        const Twin *part = twin->parts[i];
        if (layouts[i] && !part)
            return false;
        twin->part_handles[i] = part ? part->set_layout : VK_NULL_HANDLE;
        if (part && part->has_samplers) {
            twin->has_samplers = true;
            if (twin->sampler_losses > part->sampler_losses)
                twin->sampler_losses = part->sampler_losses;
        }
    }
    return true;
}

Twin *twin_of_set_layouts(Device *device, const VkDescriptorSetLayout *layouts, uint32_t count) {
    Twin *twin = malloc(sizeof *twin);
    if (!twin)
        return NULL;
    *twin = (Twin){device, .references = 1, .sampler_losses = adaptive_of(device)->sampler_losses};
    if (count == 0 || find_parts(twin, layouts, count))
        return twin;
    twin_release(twin);
    return NULL;
}

bool twin_pin(const Twin *twin) {
    if (!twin->has_samplers)
        return true;
    Adaptive *adaptive = adaptive_of(twin->device);
    os_lock(&adaptive->sampler_lock);
    bool is_intact = twin->sampler_losses == adaptive->sampler_losses;
    if (!is_intact)
        twin_unpin(twin);
    return is_intact;
}

void twin_unpin(const Twin *twin) {
    if (twin->has_samplers)
        os_unlock(&adaptive_of(twin->device)->sampler_lock);
}

/* False if out of memory. */
static bool note_samplers(Twin *twin, const VkDescriptorSetLayoutCreateInfo *info) {
    Lookup *samplers = &adaptive_of(twin->device)->immutable_samplers;
    for (uint32_t i = 0; i < info->bindingCount; i++) {
        const VkDescriptorSetLayoutBinding *binding = &info->pBindings[i];
        bool samples = binding->descriptorType == VK_DESCRIPTOR_TYPE_SAMPLER ||
                       binding->descriptorType == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
        for (uint32_t k = 0; samples && binding->pImmutableSamplers && k < binding->descriptorCount;
             k++) {
            uint64_t sampler = HANDLE_BITS(binding->pImmutableSamplers[k]);
            twin->has_samplers = true;
            if (!lookup_find(samplers, sampler) && !lookup_add(samplers, sampler, ""))
                return false;
        }
    }
    return true;
}

/* Such samplers seldom go before their pipelines, so one loss stands for the loss of them all. */
static void lose_samplers(Adaptive *adaptive) {
    os_lock(&adaptive->sampler_lock);
    adaptive->sampler_losses++;
    os_unlock(&adaptive->sampler_lock);
}

static VKAPI_ATTR void VKAPI_CALL destroy_sampler(VkDevice handle, VkSampler sampler,
                                                  const VkAllocationCallbacks *allocator) {
    Device *device = device_of(handle);
    Adaptive *adaptive = adaptive_of(device);
    if (lookup_find(&adaptive->immutable_samplers, HANDLE_BITS(sampler))) {
        lose_samplers(adaptive);
        lookup_remove(&adaptive->immutable_samplers, HANDLE_BITS(sampler), &(char){0});
    }
    device->onward[FEATURE_ADAPTIVE].DestroySampler(handle, sampler, allocator);
}

static VKAPI_ATTR void VKAPI_CALL destroy_conversion(VkDevice handle,
                                                     VkSamplerYcbcrConversion conversion,
                                                     const VkAllocationCallbacks *allocator) {
    Device *device = device_of(handle);
    if (conversion)
        lose_samplers(adaptive_of(device));
    device->onward[FEATURE_ADAPTIVE].DestroySamplerYcbcrConversion(handle, conversion, allocator);
}

static VKAPI_ATTR VkResult VKAPI_CALL create_set_layout(VkDevice handle,
                                                        const VkDescriptorSetLayoutCreateInfo *info,
                                                        const VkAllocationCallbacks *allocator,
                                                        VkDescriptorSetLayout *layout) {
    Device *device = device_of(handle);
    VkResult result =
        device->onward[FEATURE_ADAPTIVE].CreateDescriptorSetLayout(handle, info, allocator, layout);
    Twin *twin = result == VK_SUCCESS ? twin_of_set_layouts(device, NULL, 0) : NULL;
    if (twin && !note_samplers(twin, info))
        twin_release(twin);
    else if (twin)
        remember(&adaptive_of(device)->set_layouts, HANDLE_BITS(*layout), twin,
                 device->next.CreateDescriptorSetLayout(handle, info, NULL, &twin->set_layout));
    return result;
}

static VKAPI_ATTR void VKAPI_CALL destroy_set_layout(VkDevice handle, VkDescriptorSetLayout layout,
                                                     const VkAllocationCallbacks *allocator) {
    Device *device = device_of(handle);
    forget(&adaptive_of(device)->set_layouts, HANDLE_BITS(layout));
    device->onward[FEATURE_ADAPTIVE].DestroyDescriptorSetLayout(handle, layout, allocator);
}

static VKAPI_ATTR VkResult VKAPI_CALL create_pipeline_layout(VkDevice handle,
                                                             const VkPipelineLayoutCreateInfo *info,
                                                             const VkAllocationCallbacks *allocator,
                                                             VkPipelineLayout *layout) {
    Device *device = device_of(handle);
    VkResult result =
        device->onward[FEATURE_ADAPTIVE].CreatePipelineLayout(handle, info, allocator, layout);
    if (result != VK_SUCCESS ||
        !has_compute_push_constants(info->pPushConstantRanges, info->pushConstantRangeCount))
        return result;
    Twin *twin = twin_of_set_layouts(device, info->pSetLayouts, info->setLayoutCount);
    if (!twin)
        return result;
    VkPipelineLayoutCreateInfo copy = *info;
    copy.pSetLayouts = twin->part_handles;
    remember(&adaptive_of(device)->pipeline_layouts, HANDLE_BITS(*layout), twin,
             device->next.CreatePipelineLayout(handle, &copy, NULL, &twin->pipeline_layout));
    return result;
}

static VKAPI_ATTR void VKAPI_CALL destroy_pipeline_layout(VkDevice handle, VkPipelineLayout layout,
                                                          const VkAllocationCallbacks *allocator) {
    Device *device = device_of(handle);
    forget(&adaptive_of(device)->pipeline_layouts, HANDLE_BITS(layout));
    device->onward[FEATURE_ADAPTIVE].DestroyPipelineLayout(handle, layout, allocator);
}

static void release_state(void *state) {
    twin_release(*(Twin **)state);
}

void twins_stop(Adaptive *adaptive) {
    lookup_free(&adaptive->immutable_samplers, NULL);
    lookup_free(&adaptive->pipeline_layouts, release_state);
    lookup_free(&adaptive->set_layouts, release_state);
}

static const Hook hooks[] = {
    HOOK(CreateDescriptorSetLayout, create_set_layout),
    HOOK(DestroyDescriptorSetLayout, destroy_set_layout),
    HOOK(CreatePipelineLayout, create_pipeline_layout),
    HOOK(DestroyPipelineLayout, destroy_pipeline_layout),
    HOOK(DestroySampler, destroy_sampler),
    HOOK(DestroySamplerYcbcrConversion, destroy_conversion),
    {0},
};

void twins_start(Device *device, Adaptive *adaptive) {
    lookup_init(&adaptive->set_layouts, sizeof(Twin *));
    lookup_init(&adaptive->pipeline_layouts, sizeof(Twin *));
    lookup_init(&adaptive->immutable_samplers, 0);
    adaptive->sampler_lock = (OsMutex)OS_MUTEX_INIT;
    commands_hook(&device->hooked, hooks);
}
