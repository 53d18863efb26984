/* Puts values that cross a loop's exit into variables, so that the loop can gain exits or be copied
 * without a thought for dominance. The SSA pass turns them back. */
#ifndef HONE_DEMOTE_H
#define HONE_DEMOTE_H

#include "core/cfg.h"
#include "core/edit.h"

/* A struct or array may have a layout, which no variable may have: that needs the SSA pass on. */
static inline bool can_demote(const Module *m, Id type) {
    return has_flag(m, type, FLAG_PLAIN) &&
           (shape_of_type(m, type).lanes || is_enabled(m, PASS_SSA));
}

/* A variable that every run sets before it uses what it loads from it. */
INTERNAL Id make_carrier(Module *m, Function *function, Id type);

/* For each header whose `is_chosen` is set: values defined in the loop and used after it, and the
 * phis of its merge block. Fails, with nothing changed, if one of them cannot live in a variable.
 * The graph stays current. */
INTERNAL bool demote_loop_results(Module *m, Function *function, const bool *is_chosen);

#endif
