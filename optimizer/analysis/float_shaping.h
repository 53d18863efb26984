/* Which words a driver may not be told, since it could then give other bits for a float. */
#ifndef HONE_FLOAT_SHAPING_H
#define HONE_FLOAT_SHAPING_H

#include "analysis/uniform_words.h"

typedef struct FloatShaping {
    WordSet words;          /* all that are not shown to be harmless */
    WordSet at_some_values; /* those of them that the right values could clear */
} FloatShaping;

/* `known` has the values that the driver is to be told; or is NULL, for any values. */
INTERNAL FloatShaping find_float_shaping(Module *m, WordTable *table, const HoneGuard *known);

#endif
