/* Adaptive specialization: variants of compute pipelines with steady push constants baked in.
 * A compute shader object counts as a pipeline.
 *
 *   adaptive.c  chooses the variant that fits a dispatch, and samples the pushed words
 *   worker.c    takes a full window of samples off the application's threads, where
 *   steady.c    chooses the words to bake, and
 *   recipe.c    builds the variant;
 *   trial.c     then judges its times against the original's. */
#ifndef HONE_LAYER_ADAPTIVE_ADAPTIVE_H
#define HONE_LAYER_ADAPTIVE_ADAPTIVE_H

#include "layer/base/device.h"

extern const Feature adaptive_feature;

#endif
