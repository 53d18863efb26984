/* The `replicate` pass needs a device feature. It runs if the application enabled that, and
 * `+replicate` makes the layer enable it. */
#ifndef HONE_LAYER_LOADER_REPLICATE_H
#define HONE_LAYER_LOADER_REPLICATE_H

#include "layer/base/device.h"
#include "layer/base/scratch.h"

/* Adds the extension and its feature. False if they are not wanted, are there already, or cannot
 * be had; `info` is then of no use. */
bool replicate_amend_device(const Device *device, VkDeviceCreateInfo *info, Scratch *scratch);

/* Warns that `+replicate` has no effect. Returns false. */
bool replicate_decline(const Device *device, const char *reason);

/* The instance's options, with `replicate` as a device created from `info` allows. */
HoneOptions replicate_options(const Instance *instance, const VkDeviceCreateInfo *info);

#endif
