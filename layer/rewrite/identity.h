/* Commands that identify code without building it: module identifiers, pipeline keys and
 * binaries. They see the same rewrite as creation does, and what an application has stored goes
 * stale when that rewrite would differ. */
#ifndef HONE_LAYER_REWRITE_IDENTITY_H
#define HONE_LAYER_REWRITE_IDENTITY_H

#include "layer/base/device.h"

/* Of all that decides the rewritten code, apart from the device; 0 if none is rewritten. */
uint64_t identity_fingerprint(const Instance *instance);

extern const Hook identity_instance_hooks[];
extern const Hook identity_hooks[];

#endif
