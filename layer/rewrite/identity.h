/* What identifies compiled code, which an application may store: pipeline keys and binaries. They
 * see the same rewrite as creation does, and go stale when that rewrite would differ. */
#ifndef HONE_LAYER_REWRITE_IDENTITY_H
#define HONE_LAYER_REWRITE_IDENTITY_H

#include "layer/base/device.h"
#include "layer/base/hash.h"

/* Of all that decides the rewritten code, apart from the device; 0 if none is rewritten. */
uint64_t identity_fingerprint(const Instance *instance);

/* The same with the device, as a key for what is remembered. */
Digest identity_context(const Device *device, bool specializes);

extern const Hook identity_instance_hooks[];
extern const Hook identity_hooks[];

#endif
