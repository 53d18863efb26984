/* What the layer has to do differently on some drivers. */
#ifndef HONE_LAYER_BASE_QUIRKS_H
#define HONE_LAYER_BASE_QUIRKS_H

#include "layer/base/vulkan.h"

typedef enum Quirk {
    QUIRK_REASSOCIATES_BEFORE_SPECIALIZING,
    QUIRK_LATE_TIMESTAMPS,
    QUIRK_TIMESTAMP_FOR_EACH_VIEW,
    QUIRK_UNROLLING_COSTS,
    QUIRK_ENDS_LONG_LOOPS,
    QUIRK_COUNT
} Quirk;

/* The reason, if the device has this quirk; or NULL. */
const char *quirk_of(const VkPhysicalDeviceProperties *device, Quirk quirk);

#endif
