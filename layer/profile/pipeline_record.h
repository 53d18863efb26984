/* The profile's `pipeline` and `name` records. */
#ifndef HONE_LAYER_PROFILE_PIPELINE_RECORD_H
#define HONE_LAYER_PROFILE_PIPELINE_RECORD_H

#include "layer/profile/tracker.h"

/* Fills in the key of `pipeline`, and its stages if it is a library. */
void profile_pipeline(Device *device, const PipelineRecord *record, TrackedPipeline *pipeline);

void profile_name(Device *device, const VkDebugUtilsObjectNameInfoEXT *info);

#endif
