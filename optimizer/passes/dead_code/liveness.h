/* What the two dead-code passes share. */
#ifndef HONE_LIVENESS_H
#define HONE_LIVENESS_H

#include "core/module.h"

static inline void mark_uses(Module *m, Notes *used, Id inst) {
    set_note(used, resolve(m, type_of(m, inst)), true);
    for_each_id_operand (m, i, inst)
        set_note(used, id_operand(m, inst, i), true);
}

#endif
