/* One step of tuning, for `hone tune` or for `adaptive`: observing, measuring or only timing.
 *
 *   setup.c       says which
 *   sightings.c   follows shaders and their times
 *   observing.c   makes the twins that count values, in tables.c's memory
 *   adaptive.c    acts on the outcome; under `hone tune` it goes to the command instead */
#ifndef HONE_LAYER_TUNING_STEP_H
#define HONE_LAYER_TUNING_STEP_H

#include "layer/base/device.h"

extern const Feature step_feature;

#endif
