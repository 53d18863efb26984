/* Applies the tuning file: a shader that it names gets its guards as the pipeline is created. No
 * command-buffer call is hooked, and there is no thread. */
#ifndef HONE_LAYER_TUNING_TUNING_H
#define HONE_LAYER_TUNING_TUNING_H

#include "layer/base/device.h"
#include "layer/rewrite/shader.h"

extern const Feature tuning_feature;

/* Reads the file that the settings choose, and what `hone tune` asks for. */
void tuning_configure(Instance *instance);
void tuning_release(Instance *instance);

/* The rest serves the study too. */
HoneOptions tuning_options(const Device *device);

/* Runs the optimizer with those, as shader_optimize does, and names a new shader. */
Shader *tuning_optimize(Device *device, Shader *shader, const HoneOptions *options,
                        HoneOutput *output);

DeviceName tuning_name_of(const Device *device);

#endif
