/* Records what each pipeline costs to create and to run. */
#ifndef HONE_LAYER_PROFILE_PROFILE_H
#define HONE_LAYER_PROFILE_PROFILE_H

#include "layer/base/device.h"

extern const Feature profile_feature;

#endif
