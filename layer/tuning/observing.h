/* The twins that count their values, and the turns in which they run. Such code holds an address
 * that is good for this device only, and as a twin's it never reaches the program. */
#ifndef HONE_LAYER_TUNING_OBSERVING_H
#define HONE_LAYER_TUNING_OBSERVING_H

#include "layer/tuning/sightings.h"

/* A reference; or NULL if the shader has nothing to observe, or cannot. */
Shader *observing_shader(Device *device, const Request *untuned, VkShaderStageFlagBits stage);

Side observing_side(Sightings *sightings, uint64_t turn);

#endif
