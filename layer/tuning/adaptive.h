/* `adaptive`: the layer itself turns each launch's step into entries of the tuning file.
 *
 *   observing   each new shader that ran becomes a `trial`, or is `tried` at once
 *   measuring   each trial becomes a `shader`, or is `tried`, or keeps its times for another launch
 *   resting     nothing is hooked; launches that meet a new shader count down to observing */
#ifndef HONE_LAYER_TUNING_ADAPTIVE_H
#define HONE_LAYER_TUNING_ADAPTIVE_H

#include "layer/tuning/sightings.h"

/* Call it when a launch first meets a shader that its step concerns, before the driver does. The
 * launch then counts even if it is killed, so one that crashes is not repeated for ever. */
void adaptive_count_launch(Device *device, Step step);

/* Writes what the step has shown so far, in place of what an earlier call wrote. */
void adaptive_save(Device *device, bool logs_fates);

#endif
