/* What adaptive specialization keeps for a device. */
#ifndef HONE_LAYER_ADAPTIVE_STATE_H
#define HONE_LAYER_ADAPTIVE_STATE_H

#include "layer/adaptive/worker.h"
#include "layer/base/device.h"
#include "layer/base/lookup.h"

typedef struct Adaptive {
    Lookup set_layouts, pipeline_layouts; /* to a Twin pointer */
    Lookup immutable_samplers;            /* a set */
    _Atomic uint64_t sampler_losses;      /* how often one of them may have been destroyed */
    OsMutex sampler_lock;                 /* holds that off during a build */
    Worker worker;
    atomic_uint variant_count;
    atomic_size_t bytes;
} Adaptive;

static inline Adaptive *adaptive_of(const Device *device) {
    return device->states[FEATURE_ADAPTIVE];
}

#endif
