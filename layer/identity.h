/* Commands that identify code without building it: module identifiers, pipeline keys and
 * binaries. They see the same rewrite as creation does, and what an application has stored goes
 * stale when that rewrite would differ. */
#ifndef HONE_LAYER_IDENTITY_H
#define HONE_LAYER_IDENTITY_H

#include "layer/device.h"

uint64_t identity_fingerprint(const Instance *instance);

extern const Hook identity_instance_hooks[];
extern const Feature identity_feature;

#endif
