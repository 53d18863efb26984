/* Random GLSL around a chain of float operations that a driver is free to regroup. */
#ifndef TESTS_DIFFERENTIAL_FLOAT_CHAINS_H
#define TESTS_DIFFERENTIAL_FLOAT_CHAINS_H

#include <stdint.h>

enum {
    CHAIN_SPEC_CONSTANTS = 3
};

typedef enum ChainUse {
    CHAIN_IN_PREPASS,   /* a vertex shader that only places its vertex */
    CHAIN_IN_MAIN_PASS, /* the same position, and other work */
    CHAIN_IN_COMPUTE
} ChainUse;

/* A seed has the same chain in every use, but seeds 0 and 1 have a fixed depth
 * pair. The caller frees the result. */
char *chain_source(unsigned seed, ChainUse use);

void chain_spec_values(unsigned seed, uint32_t values[CHAIN_SPEC_CONSTANTS]);

#endif
