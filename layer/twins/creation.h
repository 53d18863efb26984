/* Creates twins inside the application's own call, from its own create infos. */
#ifndef HONE_LAYER_TWINS_CREATION_H
#define HONE_LAYER_TWINS_CREATION_H

#include "layer/tracking/observer.h"

/* Gives each record whose sides differ a `twin` with a handle, or else sets `lacks_twin`. A twin on
 * side A has the original code, and one on side B what the features' `refine_twin` answer. */
void create_twins(Batch *batch, Side twins_side);

/* Fits Observer.pipeline_destroyed. */
void destroy_twin(const TrackedPipeline *pipeline);

#endif
