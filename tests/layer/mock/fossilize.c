#include "fossilize.h"

#include <string.h>

#define NEXT(name) ((PFN_vk##name)recording.next(device, "vk" #name))

static Recording recording;

static VKAPI_ATTR VkResult VKAPI_CALL create_module(VkDevice device,
                                                    const VkShaderModuleCreateInfo *info,
                                                    const VkAllocationCallbacks *allocator,
                                                    VkShaderModule *module) {
    VkResult result = NEXT(CreateShaderModule)(device, info, allocator, module);
    NEXT(GetShaderModuleIdentifierEXT)(device, *module, &(VkShaderModuleIdentifierEXT){0});
    recording.modules[recording.module_count] = *module;
    recording.module_sizes[recording.module_count++] = info->codeSize;
    return result;
}

static VKAPI_ATTR VkResult VKAPI_CALL create_compute(VkDevice device, VkPipelineCache cache,
                                                     uint32_t count,
                                                     const VkComputePipelineCreateInfo *infos,
                                                     const VkAllocationCallbacks *allocator,
                                                     VkPipeline *pipelines) {
    VkResult result =
        NEXT(CreateComputePipelines)(device, cache, count, infos, allocator, pipelines);
    for (unsigned i = 0; result == VK_SUCCESS && i < recording.module_count; i++)
        if (recording.modules[i] == infos->stage.module)
            recording.pipeline_sizes[recording.pipeline_count] = recording.module_sizes[i];
    recording.pipeline_count += result == VK_SUCCESS;
    return result;
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL proc_address(VkDevice device, const char *name) {
    if (strcmp(name, "vkCreateShaderModule") == 0)
        return (PFN_vkVoidFunction)create_module;
    if (strcmp(name, "vkCreateComputePipelines") == 0)
        return (PFN_vkVoidFunction)create_compute;
    return recording.next(device, name);
}

const Recording *fossilize_start(PFN_vkGetDeviceProcAddr next) {
    recording = (Recording){.next = next};
    return &recording;
}

PFN_vkGetDeviceProcAddr fossilize_entry(void) {
    return proc_address;
}
