/* A device under Hone and the validation layer, with Hone's log as proof of what it did. */
#ifndef TESTS_EXECUTION_LAYERED_H
#define TESTS_EXECUTION_LAYERED_H

#include "support/device.h"

#include <hone.h>
#include <stdio.h>

typedef struct LayerChoice {
    const char *level, *passes;
    bool specialize;
    const void *instance_chain;
} LayerChoice;

typedef struct Layered {
    Device device;
    FILE *log;
    bool is_quiet;
} Layered;

/* What the log has gained. */
typedef struct Activity {
    unsigned shaders, variants; /* that were rewritten */
    HonePassSet fired;
    unsigned lines; /* about a shader, whatever became of it */
    bool gains;     /* a rewrite compiles sooner or runs faster */
} Activity;

void layered_open(Layered *layered, LayerChoice choice);
void layered_close(Layered *layered);

/* Reads, and unless it is quiet prints, the lines since the last call. */
Activity layered_activity(Layered *layered);

#endif
