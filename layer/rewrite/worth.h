/* What the driver gets. A rewrite misses every cache that holds the original, and lets the driver
 * round floats anew, so it has to be worth that:
 *
 *     asked for, or runs faster   the rewrite
 *     compiles sooner             the original if the driver has it compiled, else the rewrite
 *     nothing                     the same, but free floats get only the in-place passes */
#ifndef HONE_LAYER_REWRITE_WORTH_H
#define HONE_LAYER_REWRITE_WORTH_H

#include "layer/rewrite/request.h"

/* Completes the worth of the optimizer's answer. Takes its words away, with a reason in `output`,
 * if they would move floats for nothing. */
void worth_judge(const Device *device, const Request *request, Shader *shader, HoneOutput *output);

/* Whether the in-place passes are to be tried in place of this answer. */
static inline bool worth_is_held_back(const Shader *shader) {
    return !shader->words && shader->has_free_floats;
}

/* Whether a stage is to get this answer, should its pipeline be made from rewrites. */
bool worth_offering(const Device *device, const Shader *shader);

typedef enum Offer {
    OFFER_ORIGINAL,
    OFFER_EITHER, /* whichever the driver has compiled, or else the rewrite */
    OFFER_REWRITE
} Offer;

/* For a pipeline whose best rewrite has this worth. With OFFER_ORIGINAL, `why` says why. */
Offer worth_offer(const Device *device, Worth worth, bool can_ask, Forwarding *why);

const char *worth_name(Worth worth);

#endif
