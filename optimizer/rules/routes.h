#ifndef HONE_ROUTES_H
#define HONE_ROUTES_H

#include "rules/rules.h"

/* Applies the enabled rules until none matches. Returns the instruction, or what replaced it.
 * `guard` is known to hold where the instruction stands, or is NULL. */
INTERNAL Id apply_rules(Module *m, Id inst, const HoneGuard *guard);

#endif
