/* What happens to code when the layer first meets it. */
#ifndef HONE_LAYER_REWRITE_INTAKE_H
#define HONE_LAYER_REWRITE_INTAKE_H

#include "layer/rewrite/sources.h"

/* Finds or makes the source of this code, and rewrites what no pipeline has a say in. NULL if there
 * is no code or no memory. */
Source *source_acquire(Device *device, Code code);

/* The same for code that the layer has met, here or in an earlier launch; or NULL. */
Source *source_acquire_known(Device *device, Digest digest);

#endif
