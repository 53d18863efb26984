/* The life of a device, and the list of features. */
#ifndef HONE_LAYER_LOADER_DEVICES_H
#define HONE_LAYER_LOADER_DEVICES_H

#include "layer/base/device.h"

extern const Feature *const features[FEATURE_COUNT];

VKAPI_ATTR VkResult VKAPI_CALL device_create(VkPhysicalDevice physical_device,
                                             const VkDeviceCreateInfo *info,
                                             const VkAllocationCallbacks *allocator,
                                             VkDevice *handle);
VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL device_proc_address(VkDevice handle, const char *name);

#endif
