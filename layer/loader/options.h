#ifndef HONE_LAYER_LOADER_OPTIONS_H
#define HONE_LAYER_LOADER_OPTIONS_H

#include "layer/base/device.h"

/* The instance's options for the optimizer, fitted to a device that was created with `info`. */
HoneOptions options_for_device(const Device *device, const VkDeviceCreateInfo *info);

#endif
