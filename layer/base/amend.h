/* For enabling more than the application asked for, in a copy of its create info. */
#ifndef HONE_LAYER_BASE_AMEND_H
#define HONE_LAYER_BASE_AMEND_H

#include "layer/base/device.h"
#include "layer/base/scratch.h"

/* False if out of memory. */
bool add_name(const char *const **names, uint32_t *count, const char *name, Scratch *scratch);

bool offers_extension(const Device *device, const char *name, Scratch *scratch);

/* The chain's struct of this type for editing, which is added as zeros if need be; or NULL. */
void *editable_features(VkDeviceCreateInfo *info, VkStructureType type, Scratch *scratch);

#endif
