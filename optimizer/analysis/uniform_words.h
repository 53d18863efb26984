/* Which words of the push constants or of a uniform buffer a value is, and what they decide. */
#ifndef HONE_UNIFORM_WORDS_H
#define HONE_UNIFORM_WORDS_H

#include "analysis/origins.h"
#include "analysis/word_set.h"

/* A scalar at a constant address in the push constants or a uniform buffer. */
typedef struct Place {
    Path path;
    Id type;
    HoneWordAddress address;
} Place;

/* Whether this lane of a value has the very bits that are at some place. */
INTERNAL bool find_place(Module *m, Id value, uint32_t lane, Place *place);

static inline bool same_block(HoneWordAddress a, HoneWordAddress b) {
    return a.set == b.set && (a.set == HONE_PUSH_CONSTANTS || a.binding == b.binding);
}

static inline bool same_address(HoneWordAddress a, HoneWordAddress b) {
    return same_block(a, b) && a.offset == b.offset;
}

/* The value that a guard gives a word, or NULL. Of two, the last counts. */
static inline const HoneWordValue *guarded_value(const HoneGuard *guard, HoneWordAddress address) {
    for (size_t i = guard->value_count; i-- > 0;)
        if (same_address(guard->values[i].address, address))
            return &guard->values[i];
    return NULL;
}

/* Numbers the words, for sets of them. Without `places`, only integer push constants
 * count, by their offsets. With them, a 32-bit word gets the next number when it is first met. */
typedef struct WordTable {
    Place *places; /* room for HONE_MAX_UNIFORM_WORDS */
    uint32_t count;
    WordSet floats;
    bool takes_integers, takes_floats;
} WordTable;

/* Whether every lane of a value comes from a place. If so, adds their words to `*words`. */
INTERNAL bool is_copy_of_words(Module *m, WordTable *table, Id value, WordSet *words);

/* Bytes of the push constants or of a uniform buffer. */
typedef struct Span {
    HoneWordAddress start;
    uint32_t size;
} Span;

/* Bytes that a load is sure to read. After a varying index the span is empty, and the load reads
 * somewhere above its start. */
INTERNAL bool find_span(Module *m, Id load, Span *span);

/* The table's words that begin in the same block as `start`, from its offset up to `end`. */
INTERNAL WordSet words_between(const WordTable *table, HoneWordAddress start, uint32_t end);

/* The words that branches, selects, divisors and indices into local arrays are computed from. */
INTERNAL WordSet find_decisive_words(Module *m, WordTable *table);

#endif
