/* Every command that creates pipelines or shader objects. */
#ifndef HONE_LAYER_PIPELINES_H
#define HONE_LAYER_PIPELINES_H

#include "layer/batch.h"

extern const Feature pipelines_feature;

#endif
