/* Reads back the depths that a vertex shader gives, without a depth format's rounding. */
#ifndef TESTS_DIFFERENTIAL_DEPTH_H
#define TESTS_DIFFERENTIAL_DEPTH_H

#include "support/device.h"

/* The bits of gl_FragCoord.z in 32 by 32 pixels, after drawing one instance of a triangle for each.
 * The shader may read the device's input buffer, and must write a float to location 0. */
Words draw_depths(Device *device, Spirv vertex, const VkSpecializationInfo *specialization);

#endif
