/* The profile's `pipeline` and `name` records. */
#ifndef HONE_LAYER_PROFILE_PIPELINE_RECORD_H
#define HONE_LAYER_PROFILE_PIPELINE_RECORD_H

#include "layer/tracking/tracking.h"

void profile_pipeline(TrackedPipeline *pipeline, const PipelineRecord *record);
void profile_forget_pipeline(const TrackedPipeline *pipeline);

extern const Hook pipeline_name_hooks[];

#endif
