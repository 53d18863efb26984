/* Draws the side of each turn.
 *
 * A fixed order would fall in step with a program that does something every second or fourth turn,
 * and pure chance would leave long stretches on one side. So turns come in twos, one on each side,
 * and a lot decides which is first. */
#ifndef HONE_LAYER_TWINS_LOTS_H
#define HONE_LAYER_TWINS_LOTS_H

#include "layer/tracking/observer.h"

enum {
    LOT_PLACES = 4096
};

typedef struct Lots {
    uint64_t state; /* any number will do as the seed */
    struct {
        bool is_owed;
        uint8_t side;
    } places[LOT_PLACES];
} Lots;

/* Each `context` has its own twos. It is a hash of something that foretells the turn's work, so
 * that each submission of a repeating series gets both sides. */
Side lots_draw(Lots *lots, uint64_t context);

#endif
