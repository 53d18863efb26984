/* Every command that creates pipelines or shader objects. */
#ifndef HONE_LAYER_REWRITE_PIPELINES_H
#define HONE_LAYER_REWRITE_PIPELINES_H

#include "layer/rewrite/batch.h"

void deferred_batches_free(Device *device);

extern const Hook pipeline_hooks[];

#endif
