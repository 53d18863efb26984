/* Shows a `hone` command that a device is alive, in a program that it is not the parent of. */
#ifndef HONE_LAYER_BASE_PRESENCE_H
#define HONE_LAYER_BASE_PRESENCE_H

#include "layer/base/device.h"

extern const Feature presence_feature;

#endif
