/* Which calls to inline. Drivers inline everything anyway, so a second copy of a function has to
 * buy something: constants that decide its branches, or a copied array to read in place. */
#include "cloning/returns.h"
#include "passes/inline/inline.h"

/* A note is the set of parameters that a value is computed from, and RUN_TIME if there is more. */
enum {
    TRACKED_PARAMETERS = 30,
    RUN_TIME = 1 << TRACKED_PARAMETERS
};

static bool is_large_array(const Module *m, Id type) {
    return has_flag(m, type, FLAG_HAS_ARRAY) && has_flag(m, type, FLAG_PLAIN) &&
           scalar_count(m, type) > SMALL_AGGREGATE;
}

static uint32_t parameter_bit(uint32_t index) {
    return index < TRACKED_PARAMETERS ? 1u << index : RUN_TIME;
}

static uint32_t inputs_of(const Module *m, Notes *sources, Id value) {
    if (is_constant(m, value))
        return 0;
    return note(sources, value) ? note(sources, value) : RUN_TIME;
}

static void add_decision(Summary *summary, uint32_t inputs) {
    for (uint32_t i = 0; inputs && inputs < RUN_TIME && i < MAX_DECISIONS; i++) {
        if (!summary->decisions[i])
            summary->decisions[i] = inputs;
        if (summary->decisions[i] == inputs)
            return;
    }
}

static void add_decisions_of_call(Module *m, Notes *sources, Summary *summary, Id call,
                                  const Summary *callee) {
    for (uint32_t i = 0; i < MAX_DECISIONS; i++) {
        uint32_t inputs = 0;
        for (uint32_t rest = callee->decisions[i]; rest; rest &= rest - 1)
            inputs |= inputs_of(m, sources, operand(m, call, 1 + first_set_bit(rest)));
        add_decision(summary, inputs);
    }
}

static void summarize_instruction(Module *m, Inlining *inlining, Notes *sources, Function *function,
                                  Id inst) {
    Summary *summary = summary_of(m, inlining, function);
    uint32_t op = opcode(m, inst);
    if (op == SpvOpFunctionCall) {
        const Summary *callee = summary_of(m, inlining, callee_of(m, inst));
        add_decisions_of_call(m, sources, summary, inst, callee);
        summary->reads_copy |= callee->reads_copy;
    } else if (op == SpvOpAccessChain && has_flag(m, operand(m, inst, 0), FLAG_COPY)) {
        summary->reads_copy |= is_large_array(m, pointee_type(m, operand(m, inst, 0)));
    } else if (is_conditional(m, inst) ||
               (op == SpvOpReturnValue && opcode(m, type_of(m, function->id)) == SpvOpTypeBool)) {
        add_decision(summary, inputs_of(m, sources, operand(m, inst, 0)));
    } else if (has_trait(m, inst, TRAIT_PURE)) {
        uint32_t inputs = 0;
        for_each_id_operand (m, i, inst)
            inputs |= inputs_of(m, sources, id_operand(m, inst, i));
        set_note(sources, inst, inputs);
        summary->divides |= is_integer_division(op);
    } else if (has_trait(m, inst, TRAIT_TERMINATOR) && first_target(m, inst) == NONE) {
        summary->may_end_abruptly |= op != SpvOpReturn && op != SpvOpReturnValue;
    }
}

bool summarize_for_inlining(Module *m, Function *function, Inlining *inlining) {
    Summary *summary = summary_of(m, inlining, function);
    uint32_t index = 0;
    Notes *sources = open_notes(m);
    for_each_inst (m, parameter, function->id)
        set_note(sources, parameter, parameter_bit(index++));
    memset(summary->decisions, 0, sizeof summary->decisions);
    summary->size = 0;
    summary->may_end_abruptly = false;
    summary->returns_from_loop = has_return_in_loop(m, function);
    for_each_block (m, block, function) {
        summary->size += block->position > 0;
        for_each_inst (m, inst, block->label) {
            summarize_instruction(m, inlining, sources, function, inst);
            summary->size++;
        }
    }
    return false;
}

/* A constant, or a struct of options with one. */
static bool holds_a_constant(const Module *m, Id value) {
    if (opcode(m, value) != SpvOpCompositeConstruct ||
        opcode(m, type_of(m, value)) != SpvOpTypeStruct)
        return is_constant(m, value);
    for (uint32_t i = 0; i < operand_count(m, value); i++)
        if (is_constant(m, operand(m, value, i)))
            return true;
    return false;
}

static bool has_useful_constants(Module *m, Id call, const Summary *summary) {
    uint32_t known = 0;
    bool folds_whole = callee_of(m, call)->is_harmless;
    for (uint32_t i = 1; i < operand_count(m, call); i++) {
        known |= holds_a_constant(m, operand(m, call, i)) ? parameter_bit(i - 1) : 0;
        folds_whole &= is_constant(m, operand(m, call, i));
    }
    for (uint32_t i = 0; i < MAX_DECISIONS && summary->decisions[i]; i++)
        if (!(summary->decisions[i] & ~known))
            return true;
    return folds_whole;
}

static bool passes_large_array(const Module *m, Id call) {
    for (uint32_t i = 1; i < operand_count(m, call); i++) {
        Id argument = operand(m, call, i);
        bool is_local = storage_class(m, argument) == SpvStorageClassFunction;
        if (is_large_array(m, is_local ? pointee_type(m, argument) : type_of(m, argument)))
            return true;
    }
    return is_large_array(m, type_of(m, call));
}

/* Each copy stands in for a call and has no return; the last one frees the function itself. */
static bool copies_cost_nothing(const Module *m, Id call, const Function *callee, uint32_t size) {
    uint64_t body = size - 1, frame = 3 + operand_count(m, call);
    return !callee->callees.count && body * callee->call_count <= callee->call_count + body + frame;
}

bool should_inline(Module *m, Inlining *inlining, Id call, bool is_in_loop) {
    const Function *callee = callee_of(m, call);
    const Summary *summary = summary_of(m, inlining, callee);
    if (!callee->entry || literal(m, callee->id, 0) & SpvFunctionControlDontInlineMask)
        return false;
    /* A return from a loop needs a flag, which drivers compile better if they make it themselves.
     */
    bool is_free = !callee->is_root && !summary->returns_from_loop &&
                   (callee->call_count == 1 || copies_cost_nothing(m, call, callee, summary->size));
    if (is_free)
        return true;
    if (m->budgets.inlining <= 0 || m->row_count >= m->budgets.rows)
        return false;
    /* WebGPU divides in helpers, whose tests only the caller's ranges can decide. */
    if (summary->divides && summary->size <= SMALL_LEAF && callee->block_count == 1 &&
        (is_enabled(m, PASS_RANGES) || is_enabled(m, PASS_LOOP_GUARDS)) && !awaits_values(m))
        return true;
    /* Part of what it computes may be the same in every round. */
    if (is_in_loop && is_enabled(m, PASS_HOIST) && summary->size <= LARGEST_INLINED_FOR_LOOP &&
        !summary->returns_from_loop)
        return true;
    if (inlining->copies == COPY_ALWAYS || summary->reads_copy || passes_large_array(m, call))
        return true;
    if (inlining->copies != COPY_FOR_LITERALS || !has_useful_constants(m, call, summary))
        return false;
    inlining->has_copied_for_literals = true;
    return true;
}
