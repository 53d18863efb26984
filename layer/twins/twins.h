/* Measures both sides in one run. A pipeline whose sides differ gets a twin, and the two are bound
 * by turns: for some whole frames, or for one submission where there are no frames.
 *
 * For a feature that `wants_twins`, the application's pipelines are side A. For `hone ab --once`
 * they are side B, and the twins have the original code. */
#ifndef HONE_LAYER_TWINS_TWINS_H
#define HONE_LAYER_TWINS_TWINS_H

#include "layer/twins/comparison.h"

extern const Feature twins_feature;

/* Visits each comparison so far, under the twins' lock; none where sides take no turns. They
 * outlive their pipelines, and are complete in a feature's `at_exit`, but gone in its `stop`. */
typedef void ComparisonVisitor(const Comparison *comparison, void *context);
void twins_visit(Device *device, ComparisonVisitor *visit, void *context);

#endif
