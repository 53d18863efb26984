/* Decides, at vkCreateInstance, whether the layer acts and with which settings. */
#ifndef HONE_LAYER_LOADER_CONFIGURE_H
#define HONE_LAYER_LOADER_CONFIGURE_H

#include "layer/base/instance.h"

/* Fills in `active`, `settings`, `log` and `options`, and logs them. */
void instance_configure(Instance *instance, const VkInstanceCreateInfo *info);

#endif
