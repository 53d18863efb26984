/* Which words shape float arithmetic. A driver may reassociate and fuse the float operations that
 * it sees side by side, and does so most with constants. So knowing an integer can change a float's
 * last bits: if it is converted to one, or if it decides which float operations meet, as a select
 * does, or a branch or loop that a float comes out of. A float that is only moved, compared and
 * stored after that has no such bits to lose. */
#include "analysis/flows.h"
#include "core/calls.h"

enum {
    MAX_ADDEND_DEPTH = 8
};

typedef struct Shaping {
    Module *m;
    Flows flows;
    bool *is_opaque;        /* per value: it stays unknown, whatever is baked */
    bool *is_expanded;      /* per label: the conditions behind its phis are pending */
    bool *is_computed_with; /* per float: it reaches an operation that rounds */
    bool has_pushed_all_choices;
} Shaping;

static bool may_hold_floats(const Module *m, Id value) {
    uint32_t op = opcode(m, type_of(m, value)), kind = shape_of(m, value).kind;
    return type_of(m, value) && kind != KIND_INT && kind != KIND_BOOL && op != SpvOpTypeVoid &&
           op != SpvOpTypePointer && !type_has_flag(m, value, FLAG_HANDLE);
}

static bool may_become_known(const Shaping *s, Id pointer) {
    uint32_t storage = storage_class(s->m, pointer);
    return is_own_memory(s->m, pointer) || storage == SpvStorageClassPushConstant ||
           (s->flows.table->places && storage == SpvStorageClassUniform &&
            is_immutable(s->m, pointer));
}

static bool is_opaque(const Shaping *s, Id inst) {
    Module *m = s->m;
    uint32_t op = opcode(m, inst);
    if (op == SpvOpLoad)
        return !may_become_known(s, operand(m, inst, 0));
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

/* Whether its result is one of its operands, or is made of their lanes. */
static bool only_moves_floats(const Module *m, Id inst) {
    uint32_t op = opcode(m, inst), function = glsl_function(m, inst);
    return op == SpvOpPhi || op == SpvOpSelect || op == SpvOpLoad ||
           (op >= SpvOpVectorExtractDynamic && op <= SpvOpCopyObject) ||
           function == GLSLstd450FMin || function == GLSLstd450FMax || function == GLSLstd450NMin ||
           function == GLSLstd450NMax;
}

/* A float that goes into a variable or a function is taken to be computed with there. */
static bool may_round_operands(const Module *m, Id inst) {
    uint32_t op = opcode(m, inst);
    if (op == SpvOpStore)
        return is_own_memory(m, operand(m, inst, 0));
    return !only_moves_floats(m, inst) && op != SpvOpImageWrite && op != SpvOpIsNan &&
           !is_float_comparison(op);
}

static void find_floats_computed_with(Shaping *s) {
    Module *m = s->m;
    IdList users = {0};
    for_each_function (m, function, CALLEES_FIRST)
        for_each_block (m, block, function)
            for_each_inst (m, inst, block->label)
                if (may_round_operands(m, inst))
                    push(m, &users, inst);
    while (users.count) {
        Id user = pop(&users);
        for_each_id_operand (m, i, user) {
            Id value = operand(m, user, i);
            if (s->is_computed_with[value] || !may_hold_floats(m, value))
                continue;
            s->is_computed_with[value] = true;
            if (only_moves_floats(m, value))
                push(m, &users, value);
        }
    }
}

/* Which store or return gives a value is not traced, so any branch or local index may choose it. */
static void push_all_choices(Shaping *s) {
    Module *m = s->m;
    if (s->has_pushed_all_choices)
        return;
    s->has_pushed_all_choices = true;
    for_each_function (m, function, CALLEES_FIRST)
        for_each_block (m, block, function)
            for_each_inst (m, inst, block->label) {
                push_local_indices(&s->flows, inst);
                if (is_conditional(m, inst))
                    push(m, &s->flows.pending, operand(m, inst, 0));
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
        if (has_chosen_source(&s->flows, base_of(m, operand(m, inst, 0))))
            push_all_choices(s);
        else if (op == SpvOpLoad)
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

/* A term of a sum that could be any number, for as long as no word of it is known; or 0. */
static Id find_free_term(Shaping *s, Id value, uint32_t depth) {
    Module *m = s->m;
    uint32_t op = opcode(m, value);
    uint64_t words = 0;
    spend(m, 1);
    if (is_copy_of_words(m, s->flows.table, value, &words) ||
        (op == SpvOpLoad && is_buffer_storage(storage_class(m, operand(m, value, 0)))))
        return value;
    bool is_sum = op == SpvOpIAdd || op == SpvOpISub;
    if (!depth || shape_of(m, value).kind != KIND_INT ||
        !(is_sum || op == SpvOpBitcast || op == SpvOpCompositeExtract))
        return 0;
    Id term = is_sum ? find_free_term(s, operand(m, value, 1), depth - 1) : 0;
    return term ? term : find_free_term(s, operand(m, value, 0), depth - 1);
}

/* One free term keeps a bounds check open, whatever is known of the index that it tests. */
static Id find_term_that_keeps_open(Shaping *s, Id value) {
    Module *m = s->m;
    if (!is_integer_comparison(opcode(m, value)) || !s->is_opaque[value])
        return 0;
    Id term = find_free_term(s, operand(m, value, 1), MAX_ADDEND_DEPTH);
    return term ? term : find_free_term(s, operand(m, value, 0), MAX_ADDEND_DEPTH);
}

static void push_what_settles(Shaping *s, Id value) {
    Module *m = s->m;
    Id term = find_term_that_keeps_open(s, value);
    if (term)
        push(m, &s->flows.pending, term);
    else
        push_sources(&s->flows, value);
    if (has_chosen_source(&s->flows, value))
        push_all_choices(s);
    else if (opcode(m, value) == SpvOpPhi)
        push_conditions_behind(s, value);
    else if (opcode(m, value) == SpvOpLoad && is_own_memory(m, operand(m, value, 0)))
        push(m, &s->flows.pending, operand(m, value, 0));
}

uint64_t find_float_shaping_words(Module *m, WordTable *table) {
    Shaping s = {.m = m,
                 .flows = trace_flows(m, table),
                 .is_opaque = scratch_array(m, bool, m->row_count),
                 .is_expanded = scratch_array(m, bool, m->row_count),
                 .is_computed_with = scratch_array(m, bool, m->row_count)};
    find_floats_computed_with(&s);
    for_each_function (m, function, CALLEES_FIRST) {
        find_opaque_values(&s, function, false);
        find_opaque_values(&s, function, true);
        for_each_block (m, block, function)
            for_each_inst (m, inst, block->label)
                if (may_hold_floats(m, inst) &&
                    (s.is_computed_with[inst] || !only_moves_floats(m, inst)))
                    push_what_shapes(&s, inst);
    }
    for (Id value; (value = follow_flows(&s.flows));)
        push_what_settles(&s, value);
    return s.flows.words;
}
