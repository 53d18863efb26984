/* Commands that identify code without building it: module identifiers, pipeline keys and
 * binaries. They see the same rewrite as creation does, and what an application has stored goes
 * stale when that rewrite would differ. */
#ifndef HONE_LAYER_IDENTITY_H
#define HONE_LAYER_IDENTITY_H

#include "layer/device.h"

uint64_t identity_fingerprint(const Instance *instance);

/* False on a device with module identifiers. A pipeline made from an identifier has no code to
 * specialize, and would never find the specialized pipeline in the driver's cache. */
bool identity_allows_specializing(const Instance *instance, const VkDeviceCreateInfo *info);

extern const Hook identity_instance_hooks[];
extern const Feature identity_feature;

#endif
