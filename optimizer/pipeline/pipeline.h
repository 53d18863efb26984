/* What runs, in order. Only this folder runs passes. */
#ifndef HONE_PIPELINE_H
#define HONE_PIPELINE_H

#include "core/checks.h"
#include "passes/inline/inline.h"

/* Each runs a pass in a scope of its own. A test build then checks what the pass left. */
#define run(m, pass, function)                                                                     \
    (enter_pass(m, function), leave_pass(m, #pass, function, (pass)(m, function)))
#define run_with(m, pass, function, ...)                                                           \
    (enter_pass(m, function), leave_pass(m, #pass, function, (pass)(m, function, __VA_ARGS__)))
#define run_on_module(m, pass)                                                                     \
    (enter_pass(m, NULL), (pass)(m), (void)leave_pass(m, #pass, NULL, false))

static inline void enter_pass(Module *m, const Function *function) {
    m->frames[m->frame_count++] = (struct Frame){enter_scope(m), m->enabled};
    if (function && function->computes_position)
        m->enabled &= IN_PLACE_PASSES | FINISHING_PASSES;
}

static inline bool leave_pass(Module *m, const char *name, Function *function, bool made_work) {
    struct Frame frame = m->frames[--m->frame_count];
    leave_scope(m, frame.scope);
    m->enabled = frame.enabled;
    check_function(m, function, name);
    return made_work;
}

/* The rounds of passes that bring one function to rest. */
INTERNAL void simplify_function(Module *m, Function *function);

/* One such round, with nothing that restructures code. */
INTERNAL void tidy_function(Module *m, Function *function);

INTERNAL FunctionPass improve_loops;

/* Returns whether it copied a function for the sake of literal arguments. */
INTERNAL bool inline_functions(Module *m, CopyPolicy copies);

/* The walk over types, constants and global variables that comes before all else. */
INTERNAL void process_declarations(Module *m);

/* Fills in what the options ask to be told of the rewrite. Returns as inline_functions does. */
INTERNAL bool optimize_module(Module *m, CopyPolicy copies, HoneOutput *output);

#endif
