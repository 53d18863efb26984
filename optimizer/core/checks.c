#include "core/checks.h"

#include "core/calls.h"

/* `is_defined` holds the function's instructions so far; for a phi's operands, all of them. */
static const char *fault_of_operand(Module *m, const Function *function, const Notes *is_defined,
                                    Id value, const Block *user) {
    if (opcode(m, value) == SpvOpLabel)
        return find_block(m, function, value) ? NULL : "names a block that is not there";
    if (!is_in_block(m, value))
        return parent_of(m, value) || opcode(m, value) == SpvOpFunction ? NULL
                                                                        : "uses a removed value";
    return note(is_defined, value) && dominates(block_holding(m, function, value), user)
               ? NULL
               : "uses a value whose definition does not dominate it";
}

static const char *fault_of_place(const Module *m, Id inst, Id label) {
    uint32_t previous = opcode(m, previous_of(m, inst));
    if (parent_of(m, inst) != label || previous_of(m, next_of(m, inst)) != inst)
        return "is not linked into its block";
    if (resolve(m, inst) != inst)
        return "was replaced but not removed";
    if (has_trait(m, inst, TRAIT_TERMINATOR) != (inst == terminator_of(m, label)))
        return "ends its block or is a terminator, but not both";
    bool may_be_phi = previous == SpvOpLabel || previous == SpvOpPhi;
    return opcode(m, inst) == SpvOpPhi && !may_be_phi ? "is not at the start of its block" : NULL;
}

static const char *find_fault(Module *m, Function *function, Notes *is_defined, Id *culprit) {
    const char *fault = NULL;
    for_each_block (m, block, function) {
        for_each_inst (m, inst, block->label) {
            *culprit = inst;
            fault = fault_of_place(m, inst, block->label);
            for_each_id_operand (m, i, inst)
                if (!fault && opcode(m, inst) != SpvOpPhi)
                    fault = fault_of_operand(m, function, is_defined, operand(m, inst, i), block);
            if (fault)
                return fault;
            set_note(is_defined, inst, true);
        }
    }
    for_each_block (m, block, function) {
        for_each_phi (m, phi, block->label) {
            *culprit = phi;
            for (uint32_t i = 0; !fault && i < operand_count(m, phi); i += 2)
                fault = fault_of_operand(m, function, is_defined, operand(m, phi, i),
                                         block_of(m, function, operand(m, phi, i + 1)));
            if (fault)
                return fault;
        }
    }
    return NULL;
}

static const char *find_fault_in(Module *m, Function *only, Id *culprit) {
    Scope scope = enter_scope(m);
    Notes *is_defined = open_notes(m);
    const char *fault = NULL;
    if (only)
        fault = find_fault(m, only, is_defined, culprit);
    else
        for_each_function (m, function, CALLEES_FIRST)
            fault = fault ? fault : find_fault(m, function, is_defined, culprit);
    leave_scope(m, scope);
    return fault;
}

void start_checking(Module *m) {
    m->is_checked = HONE_CHECKS && !find_fault_in(m, NULL, &(Id){0});
}

void check_invariants(Module *m, Function *function, const char *pass) {
    Id culprit = 0;
    const char *fault = find_fault_in(m, function, &culprit);
    if (fault)
        fail(m, HONE_ERROR_LIMIT, "check: after %s, %s %u %s", pass, opcode_name(m, culprit),
             culprit, fault);
}
