/* The commands that the layer calls down the chain, as `instance->next.Name` and
 * `device->next.Name`. One that the next link lacks is NULL. */
#ifndef HONE_LAYER_COMMANDS_H
#define HONE_LAYER_COMMANDS_H

#include "layer/profile/commands.h"
#include "layer/vulkan.h"

#define INSTANCE_COMMANDS(X)                                                                       \
    X(DestroyInstance)                                                                             \
    X(EnumerateDeviceExtensionProperties)                                                          \
    X(GetPhysicalDeviceMemoryProperties)                                                           \
    X(GetPhysicalDeviceProperties)                                                                 \
    X(GetPhysicalDeviceProperties2)                                                                \
    X(GetPhysicalDeviceProperties2KHR)                                                             \
    X(GetPhysicalDeviceQueueFamilyProperties)                                                      \
    X(SetDebugUtilsObjectNameEXT)

#define DEVICE_COMMANDS(X)                                                                         \
    X(CreateComputePipelines)                                                                      \
    X(CreateDataGraphPipelinesARM)                                                                 \
    X(CreateExecutionGraphPipelinesAMDX)                                                           \
    X(CreateGraphicsPipelines)                                                                     \
    X(CreatePipelineBinariesKHR)                                                                   \
    X(CreateRayTracingPipelinesKHR)                                                                \
    X(CreateRayTracingPipelinesNV)                                                                 \
    X(CreateShaderModule)                                                                          \
    X(CreateShadersEXT)                                                                            \
    X(DeferredOperationJoinKHR)                                                                    \
    X(DestroyDeferredOperationKHR)                                                                 \
    X(DestroyDevice)                                                                               \
    X(DestroyPipeline)                                                                             \
    X(DestroyShaderEXT)                                                                            \
    X(DestroyShaderModule)                                                                         \
    X(GetDeferredOperationResultKHR)                                                               \
    X(GetPipelineIndirectMemoryRequirementsNV)                                                     \
    X(GetPipelineKeyKHR)                                                                           \
    X(GetShaderModuleCreateInfoIdentifierEXT)                                                      \
    X(SetDebugUtilsObjectNameEXT)

#define COMMAND_MEMBER(name) PFN_vk##name name;
typedef struct InstanceCommands {
    PFN_vkGetInstanceProcAddr GetInstanceProcAddr;
    INSTANCE_COMMANDS(COMMAND_MEMBER)
} InstanceCommands;

typedef struct DeviceCommands {
    PFN_vkGetDeviceProcAddr GetDeviceProcAddr;
    DEVICE_COMMANDS(COMMAND_MEMBER)
    TRACKER_COMMANDS(COMMAND_MEMBER)
} DeviceCommands;
#undef COMMAND_MEMBER

/* A command that the layer intercepts. A table of them ends in {0}. */
typedef struct Hook {
    const char *name;
    PFN_vkVoidFunction function;
} Hook;

/* The conditional makes the compiler compare the function's type with the command's. */
#define HOOK(name, function)                                                                       \
    { "vk" #name, (PFN_vkVoidFunction)(1 ? (function) : (PFN_vk##name)0) }

/* NULL if the table, which may be NULL, has no such hook. */
PFN_vkVoidFunction hook_named(const Hook *hooks, const char *name);

#endif
