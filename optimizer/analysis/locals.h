/* How a function uses its variables. */
#ifndef HONE_LOCALS_H
#define HONE_LOCALS_H

#include "analysis/pointers.h"
#include "core/cfg.h"

typedef struct Local {
    Id variable, type;
    bool escapes; /* used by something other than access chains and plain loads and stores */
    bool has_dynamic_index, has_dynamic_first_index; /* or one that is out of range */
    bool has_partial_store;
    /* An array that is copied whole, for a call or to a local that stays in memory. As scalars it
     * would only be stored again, while as it is the copy can be read from it in place. */
    bool is_copied_to_memory;
    uint32_t whole_accesses, store_count;
    uint32_t first_use, last_use; /* in Locals.uses, or NONE */
} Local;

typedef struct Locals {
    Local *items;
    uint32_t count;
    Notes *owners;        /* per pointer, its local's place in `items` plus 1 */
    IdList uses;          /* every chain, load and store, in block order */
    IdList next_use;      /* of the same variable, or NONE */
    uint32_t *block_uses; /* where each block's uses start, and where the last one's end */
} Locals;

typedef enum LocalKind {
    LOCAL_VARIABLES,
    LOCAL_PARAMETERS /* those that point to Function storage */
} LocalKind;

/* Returns whether there are any. */
INTERNAL bool analyze_locals(Module *m, Function *function, LocalKind kind, Locals *locals);

/* The local that a variable or access chain points into, or NULL. */
static inline Local *local_behind(const Locals *locals, Id pointer) {
    return note(locals->owners, pointer) ? &locals->items[note(locals->owners, pointer) - 1] : NULL;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the argument names a variable */
#define for_each_use(use, locals, local)                                                           \
    for (uint32_t use##_at = (local)->first_use, use;                                              \
         use##_at != NONE && (use = (locals)->uses.items[use##_at]);                               \
         use##_at = (locals)->next_use.items[use##_at])
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
