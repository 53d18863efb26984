/* How the whole module uses some of its variables. */
#ifndef HONE_USAGE_H
#define HONE_USAGE_H

#include "analysis/pointers.h"
#include "core/calls.h"

typedef struct Usage {
    Id variable;
    IdList uses;    /* what has it, or a chain into it, as first operand; in block order */
    Function *user; /* the last of them; NULL if there is none */
    bool is_shared; /* there are several */
    bool escapes;   /* such a pointer is another operand too, a phi's, or an initializer */
} Usage;

/* One for each variable, in scratch memory. */
INTERNAL Usage *find_usage(Module *m, const IdList *variables);

#endif
