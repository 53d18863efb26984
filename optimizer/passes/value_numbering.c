#include "passes/value_numbering.h"

#include "analysis/pointers.h"
#include "core/table.h"

static bool may_reuse(Numbering *n, Id earlier, Id inst, const Block *block) {
    Module *m = n->m;
    if ((m->rows[earlier].flags ^ m->rows[inst].flags) & (FLAG_DECORATED | FLAG_EXACT))
        return false;
    if (parent_of(m, earlier) == block->label)
        return true;
    /* Images and descriptors stay in their users' blocks. Past a loop, invocations hold values from
     * different iterations, which costs registers and would keep the loop from being unrolled. */
    const Block *source = block_holding(m, n->function, earlier);
    return !type_has_flag(m, inst, FLAG_HANDLE) && !picks_descriptor(m, inst) &&
           dominates(source, block) && shares_loops_of(n->function, block, source);
}

static Id *value_slot(Numbering *n, Contents contents) {
    return table_slot(n->m, &n->m->memory.scratch, &n->values, contents);
}

void number_value(Numbering *n, Id inst, const Block *block) {
    Module *m = n->m;
    if (has_flag(m, inst, FLAG_OTHER_DECORATION))
        return;
    resolve_operands(m, inst);
    Id equal = 0;
    if (has_trait(m, inst, TRAIT_COMMUTATIVE))
        equal = *value_slot(n, (Contents){opcode(m, inst), type_of(m, inst),
                                          OPERANDS(operand(m, inst, 1), operand(m, inst, 0))});
    Id *slot = value_slot(n, contents_of(m, inst));
    equal = *slot ? *slot : equal;
    if (equal && may_reuse(n, equal, inst, block)) {
        replace(m, inst, equal);
        record_fired(m, PASS_VALUE_NUMBERING);
    } else {
        *slot = inst;
    }
}
