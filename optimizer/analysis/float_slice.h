/* All of a function that has a say in how a driver compiles its float operations. */
#ifndef HONE_FLOAT_SLICE_H
#define HONE_FLOAT_SLICE_H

#include "analysis/float_operations.h"
#include "analysis/uniform_words.h"
#include "core/cfg.h"

typedef struct FloatSlice {
    WordSet words;
    /* If the floats only pick what to copy: the integers that are converted for that, and the words
     * that have no say but through those. Otherwise, none. */
    IdList coordinates;
    WordSet coordinate_words;
} FloatSlice;

/* `operations` are in `function`, which calls no other. */
INTERNAL FloatSlice slice_floats(Module *m, Function *function, WordTable *table,
                                 const Regions *regions, const IdList *operations);

#endif
