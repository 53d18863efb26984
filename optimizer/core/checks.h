/* What a build with HONE_CHECKS watches for: faults of the optimizer itself. Each ends the call
 * with HONE_ERROR_LIMIT, and a reason that starts with "check:". */
#ifndef HONE_CHECKS_H
#define HONE_CHECKS_H

#include "core/module.h"

#ifndef HONE_CHECKS
#define HONE_CHECKS 0
#endif

/* Turns the checks on, unless the input itself fails them. */
INTERNAL void start_checking(Module *m);

INTERNAL void check_invariants(Module *m, Function *function, const char *pass);

/* A NULL function stands for all. */
static inline void check_function(Module *m, Function *function, const char *pass) {
    if (HONE_CHECKS && m->is_checked)
        check_invariants(m, function, pass);
}

/* A cap on rewriting can hide two rewrites that undo each other. */
static inline void report_cap(Module *m, const char *cap, Id inst) {
    if (HONE_CHECKS && m->is_checked)
        fail(m, HONE_ERROR_LIMIT, "check: %s %u reached %s", opcode_name(m, inst), inst, cap);
}

#endif
