/* Which words of the push constants a value is. */
#ifndef HONE_PUSH_CONSTANTS_H
#define HONE_PUSH_CONSTANTS_H

#include "core/module.h"

/* The words that an integer load, or an extract from any load, reads; and its byte offset. */
uint64_t push_words_read_by(Module *m, Id inst, uint32_t *offset);

/* The constant for a load or extract of integers whose words the caller gave, or 0. */
Id baked_push_constant(Module *m, Id inst);

/* The integer words that branches, selects and divisors are computed from. */
uint64_t find_decisive_push_words(Module *m);

/* The words that a driver could round floats differently for knowing; and possibly others. */
uint64_t find_float_shaping_push_words(Module *m);

#endif
