/* The promises that hone_optimize makes for every input. */
#ifndef TESTS_SUPPORT_CHECK_H
#define TESTS_SUPPORT_CHECK_H

#include "spirv.h"

#include <hone.h>

/* What the driver would get: a view of the output, or of the input where that is to be used. */
Spirv module_to_use(Spirv input, const HoneOutput *output);

/* Whether `output` is at most three times `input` plus 128 KB. */
bool is_within_growth_limit(Spirv input, Spirv output);

/* Whether another call leads to the same module as `first`. */
bool is_repeatable(Spirv input, const HoneOptions *options, Spirv first);

/* Checks an output that hone_optimize gave for `input` and `options`: it is no less valid than the
 * input, has the same version, is not too large, reports its true size, and is what a second call
 * gives. */
bool check_output(Spirv input, const HoneOptions *options, const HoneOutput *output,
                  Message *error);

#endif
