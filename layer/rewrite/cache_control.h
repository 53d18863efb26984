/* The device feature that lets the layer ask whether a pipeline is compiled. */
#ifndef HONE_LAYER_REWRITE_CACHE_CONTROL_H
#define HONE_LAYER_REWRITE_CACHE_CONTROL_H

#include "layer/base/device.h"
#include "layer/base/scratch.h"

bool cache_control_is_enabled(const VkDeviceCreateInfo *info);

/* Adds it. False, with `info` unchanged, if it is not wanted, is there already, or cannot be had.
 */
bool cache_control_amend_device(const Device *device, VkDeviceCreateInfo *info, Scratch *scratch);

#endif
