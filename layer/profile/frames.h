/* The profile's `frames` records: the time from each present to the next, for each window. */
#ifndef HONE_LAYER_PROFILE_FRAMES_H
#define HONE_LAYER_PROFILE_FRAMES_H

#include "layer/base/device.h"

extern const Feature frames_feature;

#endif
