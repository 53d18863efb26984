/* The features with which shaders count their values at a buffer address. */
#ifndef HONE_LAYER_TUNING_ADDRESSES_H
#define HONE_LAYER_TUNING_ADDRESSES_H

#include "layer/base/device.h"
#include "layer/base/scratch.h"

/* They depend on Vulkan 1.1. */
void addresses_amend_instance(const Instance *instance, VkInstanceCreateInfo *info,
                              Scratch *scratch);

/* Adds what the device offers of them. False if nothing is wanted, or can be had. */
bool addresses_amend_device(const Device *device, VkDeviceCreateInfo *info, Scratch *scratch);

/* The stages that have them on a device made from `info`. Says why the others do not. */
VkShaderStageFlags stages_with_addresses(const VkDeviceCreateInfo *info, const char **obstacle);

#endif
