/* What a driver gains from getting the rewrite. Most of what the passes do, it does itself. */
#ifndef HONE_WORTH_H
#define HONE_WORTH_H

#include "core/module.h"

/* What a driver has to compile, once it has inlined every call. */
typedef struct Bulk {
    int64_t instructions;
    int64_t operations; /* those that do more than to name, move or join values */
} Bulk;

INTERNAL Bulk measure_bulk(Module *m);

INTERNAL HoneWorth judge_worth(Module *m, Bulk before);

#endif
