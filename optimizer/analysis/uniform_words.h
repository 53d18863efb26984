/* Which words of the push constants or of a uniform buffer a value is, and what they decide. */
#ifndef HONE_UNIFORM_WORDS_H
#define HONE_UNIFORM_WORDS_H

#include "analysis/origins.h"

/* A scalar at a constant address in the push constants or a uniform buffer. */
typedef struct Place {
    Path path;
    Id type;
    HoneWordAddress address;
} Place;

/* Whether this lane of a value has the very bits that are at some place. */
INTERNAL bool find_place(Module *m, Id value, uint32_t lane, Place *place);

static inline bool same_address(HoneWordAddress a, HoneWordAddress b) {
    return a.set == b.set && a.offset == b.offset &&
           (a.set == HONE_PUSH_CONSTANTS || a.binding == b.binding);
}

/* Numbers the words, so that a set of them is a mask. Without `places`, only integer push constants
 * count, by their offsets. With them, a 32-bit word gets the next number when it is first met. */
typedef struct WordTable {
    Place *places; /* room for HONE_MAX_UNIFORM_WORDS */
    uint32_t count;
    uint64_t floats;
    bool takes_integers, takes_floats;
} WordTable;

/* Whether every lane of a value comes from a place. If so, adds their words to `*words`. */
INTERNAL bool is_copy_of_words(Module *m, WordTable *table, Id value, uint64_t *words);

/* The words that branches, selects, divisors and indices into local arrays are computed from. */
INTERNAL uint64_t find_decisive_words(Module *m, WordTable *table);

/* The words that a driver could round floats differently for knowing; and possibly others. */
INTERNAL uint64_t find_float_shaping_words(Module *m, WordTable *table);

#endif
