/* Keeps code that reports inside the process. Its report's address is good for this device only, so
 * a program that stored such code would crash in a later run. */
#ifndef HONE_LAYER_TUNING_CONFINEMENT_H
#define HONE_LAYER_TUNING_CONFINEMENT_H

#include "layer/base/device.h"

extern const Feature confinement_feature;

#endif
