/* What the tests of hone.h share. */
#ifndef TESTS_OPTIMIZER_LIBRARY_H
#define TESTS_OPTIMIZER_LIBRARY_H

#include "support/spirv.h"
#include "support/unit.h"

#include <hone.h>

/* Assembly that is completed as a pass test's is. It need not be valid. */
Spirv assemble(const char *text);

/* A shader with specialization constants, push constants, calls, loops, arrays and floats. */
Spirv busy_shader(void);

/* One of the scaling benchmark's modules. */
Spirv shaped_module(const char *name, unsigned size);

/* Asserts that Hone succeeds and keeps its promises. The caller frees the output. */
HoneOutput optimize(Spirv module, const HoneOptions *options);

/* Asserts that the output is empty, and that its reason holds this text. */
void assert_refused(Spirv module, const HoneOptions *options, HoneResult result, const char *text);

/* Asserts that a line of the output matches, as with a pass test's `expect`. */
void assert_output_has(const HoneOutput *output, const char *pattern);

#endif
