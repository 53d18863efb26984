/* What the two dead-code passes share: a note of 1 marks what is used. */
#ifndef HONE_LIVENESS_H
#define HONE_LIVENESS_H

#include "core/module.h"

static inline void mark_uses(Module *m, Id inst) {
    set_note(m, resolve(m, type_of(m, inst)), true);
    for_each_id_operand (m, i, inst)
        set_note(m, id_operand(m, inst, i), true);
}

#endif
