#ifndef HONE_USERS_H
#define HONE_USERS_H

#include "core/cfg.h"

/* Notes for each value its one user, or NONE if it has several uses. */
static inline Notes *find_sole_users(Module *m, Function *function) {
    Notes *users = open_notes(m);
    for_each_block (m, block, function) {
        for_each_inst (m, inst, block->label) {
            for_each_id_operand (m, i, inst) {
                Id value = id_operand(m, inst, i);
                set_note(users, value, note(users, value) ? NONE : inst);
            }
        }
    }
    return users;
}

/* 0 if it has none, or several. */
static inline Id sole_user(const Notes *users, Id value) {
    return note(users, value) == NONE ? 0 : note(users, value);
}

#endif
