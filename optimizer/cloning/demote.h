/* Puts values that cross a loop's exit into variables, so that the loop can gain exits or be copied
 * without a thought for dominance. The SSA pass turns them back. */
#ifndef HONE_DEMOTE_H
#define HONE_DEMOTE_H

#include "analysis/cfg.h"

/* For each header whose `is_chosen` is set: values defined in the loop and used after it, and the
 * phis of its merge block. Fails, with nothing changed, if one of them cannot live in a variable.
 * The graph stays current. Takes the notes. */
bool demote_loop_results(Module *m, Function *function, const bool *is_chosen);

#endif
