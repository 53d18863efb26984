/* Which push-constant words hold still enough to be baked. */
#ifndef HONE_LAYER_ADAPTIVE_STEADY_H
#define HONE_LAYER_ADAPTIVE_STEADY_H

#include "layer/tracking/push_words.h"

enum {
    WINDOW_SIZE = 32, /* so a pipeline is hot after this many dispatches */
    MAX_STEADY_VALUES = 4
};

typedef struct Window {
    unsigned count;
    PushWords samples[WINDOW_SIZE];
} Window;

/* The values to bake, among `candidates`, for a full window; the other words are 0. A program may
 * take turns with up to MAX_STEADY_VALUES sets of values, and the most common one is chosen. */
PushWords steady_words(const Window *window, uint64_t candidates);

#endif
