/* Applies the tuning file: a shader that it names gets its guards as the pipeline is created. No
 * command-buffer call is hooked, and there is no thread. */
#ifndef HONE_LAYER_TUNING_TUNING_H
#define HONE_LAYER_TUNING_TUNING_H

#include "layer/tuning/setup.h"

extern const Feature tuning_feature;

/* A reference to the code with the entry's guards; or NULL if it got none. */
Shader *add_guards_of(Device *device, const Request *untuned, const TuningEntry *entry);

#endif
