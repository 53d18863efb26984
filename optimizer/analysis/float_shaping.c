/* Which push constants shape float arithmetic. A driver may reassociate and fuse the float
 * operations that it sees side by side, and does so most with constants. So baking an integer can
 * change a float's last bits: if it is converted to one, or if it decides which float operations
 * meet, as a select does, or a branch or loop that a float comes out of. */
#include "analysis/flows.h"
#include "analysis/pointers.h"
#include "analysis/push_constants.h"
#include "core/calls.h"

typedef struct Shaping {
    Module *m;
    Flows flows;
    bool *is_opaque;   /* per value: it stays unknown, whatever is baked */
    bool *is_expanded; /* per label: the conditions behind its phis are pending */
} Shaping;

static bool may_hold_floats(const Module *m, Id value) {
    uint32_t op = opcode(m, type_of(m, value)), kind = shape_of(m, value).kind;
    return type_of(m, value) && kind != KIND_INT && kind != KIND_BOOL && op != SpvOpTypeVoid &&
           op != SpvOpTypePointer && !type_has_flag(m, value, FLAG_HANDLE);
}

static bool is_opaque(const Shaping *s, Id inst) {
    Module *m = s->m;
    uint32_t op = opcode(m, inst);
    if (op == SpvOpLoad)
        return !is_own_memory(m, operand(m, inst, 0)) &&
               storage_class(m, operand(m, inst, 0)) != SpvStorageClassPushConstant;
    bool any = false, all = true;
    for_each_id_operand (m, i, inst) {
        Id value = operand(m, inst, i);
        any |= s->is_opaque[value];
        all &= s->is_opaque[value] || opcode(m, value) == SpvOpLabel;
    }
    return any && (all || (has_trait(m, inst, TRAIT_LANEWISE) && op != SpvOpSelect));
}

/* A loop's phi goes by the value that enters the loop, and in the second sweep by the one that
 * comes back. */
static void find_opaque_values(Shaping *s, Function *function, bool is_second_sweep) {
    Module *m = s->m;
    for_each_block (m, block, function) {
        Id edge = 0;
        if (is_loop_header(block))
            edge = is_second_sweep ? latch_of(function, block)->label
                                   : function->blocks[block->predecessors[0]].label;
        for_each_inst (m, inst, block->label)
            s->is_opaque[inst] = edge && opcode(m, inst) == SpvOpPhi
                                     ? s->is_opaque[phi_value_from(m, inst, edge)]
                                     : is_opaque(s, inst);
    }
}

/* The branches that choose among a phi's values: its loop's, or all since its dominator. */
static void push_conditions_behind(Shaping *s, Id phi) {
    Module *m = s->m;
    Id label = parent_of(m, phi);
    if (!is_in_block(m, phi) || s->is_expanded[label])
        return;
    s->is_expanded[label] = true;
    const Function *function = function_of(m, parent_of(m, label));
    const Block *block = block_of(m, function, label);
    uint32_t first = is_loop_header(block) ? block->position : block->dominator;
    uint32_t end = is_loop_header(block) ? block->merge : block->position;
    for (uint32_t at = first; at < end; at++) {
        Id terminator = terminator_of(m, function->blocks[at].label);
        spend(m, 1);
        if (is_conditional(m, terminator))
            push(m, &s->flows.pending, operand(m, terminator, 0));
    }
}

static void push_what_shapes(Shaping *s, Id inst) {
    Module *m = s->m;
    uint32_t op = opcode(m, inst);
    if (op == SpvOpPhi) {
        push_conditions_behind(s, inst);
    } else if (op == SpvOpFunctionCall ||
               (op == SpvOpLoad && is_own_memory(m, operand(m, inst, 0)))) {
        push(m, &s->flows.pending, operand(m, inst, 0));
    } else if (op == SpvOpExtInst || has_trait(m, inst, TRAIT_PURE)) {
        /* A driver can settle even an opaque condition, from the ranges of its operands. */
        for_each_id_operand (m, i, inst) {
            Id value = operand(m, inst, i);
            if (!may_hold_floats(m, value) &&
                (!s->is_opaque[value] || shape_of(m, value).kind == KIND_BOOL))
                push(m, &s->flows.pending, value);
        }
    }
}

uint64_t find_float_shaping_push_words(Module *m) {
    Flows flows = trace_flows(m);
    Shaping s = {m, flows, scratch_array(m, bool, m->row_count),
                 scratch_array(m, bool, m->row_count)};
    for_each_function (m, function, CALLEES_FIRST) {
        find_opaque_values(&s, function, false);
        find_opaque_values(&s, function, true);
        for_each_block (m, block, function)
            for_each_inst (m, inst, block->label)
                if (may_hold_floats(m, inst))
                    push_what_shapes(&s, inst);
    }
    for (Id value; (value = follow_flows(&s.flows));) {
        if (has_chosen_source(&s.flows, value))
            return UINT64_MAX;
        if (opcode(m, value) == SpvOpPhi)
            push_conditions_behind(&s, value);
        else if (opcode(m, value) == SpvOpLoad && is_own_memory(m, operand(m, value, 0)))
            push(m, &s.flows.pending, operand(m, value, 0));
    }
    return s.flows.words;
}
