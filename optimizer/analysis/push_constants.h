/* Which words of the push constants a value is. */
#ifndef HONE_PUSH_CONSTANTS_H
#define HONE_PUSH_CONSTANTS_H

#include "core/module.h"

/* The words that an integer load, or an extract from any load, reads; and its byte offset. */
INTERNAL uint64_t push_words_read_by(Module *m, Id inst, uint32_t *offset);

/* The integer words that branches, selects and divisors are computed from. */
INTERNAL uint64_t find_decisive_push_words(Module *m);

/* The words that a driver could round floats differently for knowing; and possibly others. */
INTERNAL uint64_t find_float_shaping_push_words(Module *m);

#endif
