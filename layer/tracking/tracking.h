/* Follows pipelines and command buffers for the features that have an Observer. Unless one of them
 * wants work timed, no command-buffer call is hooked. */
#ifndef HONE_LAYER_TRACKING_TRACKING_H
#define HONE_LAYER_TRACKING_TRACKING_H

#include "layer/tracking/observer.h"

extern const Feature tracking_feature;

/* False too if there was no memory to start. */
bool is_tracking(const Device *device);

/* NULL unless the object is a pipeline or a shader object that is being tracked. */
TrackedPipeline *tracked_pipeline(const Device *device, VkObjectType type, uint64_t handle);

#endif
