/* Where a module's ids are sparse they are renumbered, so that the table fits the module. */
#ifndef HONE_RENUMBERING_H
#define HONE_RENUMBERING_H

#include "core/module.h"

typedef struct Renumbering {
    struct Renumbered {
        uint32_t given;
        Id dense;
    } * slots;
    uint32_t mask, count;
} Renumbering;

/* For ids below Input.bound. It lives in scratch memory. */
INTERNAL Renumbering start_renumbering(Module *m);

/* Ids count up from 1, in the order of their first mention. */
INTERNAL Id renumber(Module *m, Renumbering *renumbering, uint32_t given);

#endif
