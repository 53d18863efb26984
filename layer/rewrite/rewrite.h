/* Gives the driver rewritten code, on every route that SPIR-V can take, and logs totals. */
#ifndef HONE_LAYER_REWRITE_REWRITE_H
#define HONE_LAYER_REWRITE_REWRITE_H

#include "layer/base/device.h"

extern const Feature rewrite_feature;

#endif
