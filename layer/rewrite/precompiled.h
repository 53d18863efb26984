/* Finds the pipelines that the driver has compiled already: in its own caches, in a precompiled
 * database, or in the application's VkPipelineCache. */
#ifndef HONE_LAYER_REWRITE_PRECOMPILED_H
#define HONE_LAYER_REWRITE_PRECOMPILED_H

#include "layer/rewrite/batch.h"
#include "layer/rewrite/call.h"

/* Leaves each record with the create info that the driver is to get, and with its handle if asking
 * has made the pipeline. */
void precompiled_settle(const Call *call, Batch *batch);

#endif
