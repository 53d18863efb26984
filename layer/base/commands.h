/* Tables of commands, used as `device->next.Name`. One that the next link lacks is NULL. */
#ifndef HONE_LAYER_BASE_COMMANDS_H
#define HONE_LAYER_BASE_COMMANDS_H

#include "layer/base/vulkan.h"

#define INSTANCE_COMMANDS(X)                                                                       \
    X(DestroyInstance)                                                                             \
    X(EnumerateDeviceExtensionProperties)                                                          \
    X(GetPhysicalDeviceFeatures)                                                                   \
    X(GetPhysicalDeviceFeatures2)                                                                  \
    X(GetPhysicalDeviceMemoryProperties)                                                           \
    X(GetPhysicalDeviceProperties)                                                                 \
    X(GetPhysicalDeviceProperties2)                                                                \
    X(GetPhysicalDeviceProperties2KHR)                                                             \
    X(GetPhysicalDeviceQueueFamilyProperties)                                                      \
    X(GetPhysicalDeviceSurfaceCapabilitiesKHR)                                                     \
    X(SetDebugUtilsObjectNameEXT)

typedef struct InstanceCommands {
    PFN_vkGetInstanceProcAddr GetInstanceProcAddr;
#define COMMAND_MEMBER(name) PFN_vk##name name;
    INSTANCE_COMMANDS(COMMAND_MEMBER)
#undef COMMAND_MEMBER
} InstanceCommands;

/* Every command of a device. A command's aliases are one member, whichever the device has. */
typedef struct DeviceCommands {
#include "command_members.inc"
} DeviceCommands;

void commands_load(DeviceCommands *commands, VkDevice device, PFN_vkGetDeviceProcAddr find);

/* NULL too for a name that the table does not know. */
PFN_vkVoidFunction commands_get(const DeviceCommands *commands, const char *name);

/* A command that the layer intercepts. A table of them ends in {0}. */
typedef struct Hook {
    const char *name;
    PFN_vkVoidFunction function;
} Hook;

/* The conditional makes the compiler compare the function's type with the command's. */
#define HOOK(name, function)                                                                       \
    { "vk" #name, (PFN_vkVoidFunction)(1 ? (function) : (PFN_vk##name)0) }

/* Puts the hooks in place of those commands that `commands` has. */
void commands_hook(DeviceCommands *commands, const Hook *hooks);

/* NULL if the table has no such hook. */
PFN_vkVoidFunction hook_named(const Hook *hooks, const char *name);

#endif
