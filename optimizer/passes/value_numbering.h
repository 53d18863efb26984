/* Reuses a value that a dominating block computed, as part of the simplifying walk. */
#ifndef HONE_VALUE_NUMBERING_H
#define HONE_VALUE_NUMBERING_H

#include "core/cfg.h"

typedef struct Numbering {
    Module *m;
    Function *function;
    IdTable values;
} Numbering;

INTERNAL void number_value(Numbering *n, Id inst, const Block *block);

#endif
