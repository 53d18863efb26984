/* Applies the tuning file: a shader that it names gets its guards as the pipeline is created. No
 * command-buffer call is hooked, and there is no thread. */
#ifndef HONE_LAYER_TUNING_TUNING_H
#define HONE_LAYER_TUNING_TUNING_H

#include "layer/base/device.h"
#include "layer/rewrite/request.h"

extern const Feature tuning_feature;

/* Reads the file that the settings choose, and what `hone tune` asks for. */
void tuning_configure(Instance *instance);
void tuning_release(Instance *instance);

/* The rest serves the study too. */
Request tuning_request(const Request *untuned);
DeviceName tuning_name_of(const Device *device);

#endif
