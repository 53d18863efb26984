/* The directives that say what a case must produce. */
#ifndef TESTS_OPTIMIZER_EXPECTATIONS_H
#define TESTS_OPTIMIZER_EXPECTATIONS_H

#include "case_file.h"
#include "listing.h"

#include <hone.h>

typedef struct Outcome {
    HoneResult result;
    const HoneOptions *options;
    const HoneOutput *output;
    Spirv module; /* the output, or the input where Hone left that alone */
    Listing listing;
    size_t cursor; /* the line after the last match of `expect` or `then` */
} Outcome;

/* Returns whether the outcome meets the directive. May put what it found instead in `found`. */
typedef bool Expectation(Outcome *outcome, const Line *directive, Message *found);

/* NULL if the key names no expectation. */
Expectation *expectation_named(const char *key);

#endif
