/* Which calls to inline. Drivers inline everything anyway, so a second copy of a function has to
 * buy something: constants that decide its branches, or a copied array that can be read in place.
 */
#include "analysis/slice.h"
#include "passes/passes.h"

enum {
    LARGE_ARRAY = 16
}; /* in scalars */

static uint64_t parameter_bit(uint32_t index) {
    return (uint64_t)1 << (index < 63 ? index : 63);
}

static void add_deciding_values(Module *m, IdList *slice, Id inst) {
    bool returns_bool = opcode(m, inst) == SpvOpReturnValue &&
                        opcode(m, type_of(m, operand(m, inst, 0))) == SpvOpTypeBool;
    if (is_conditional(m, inst) || returns_bool) {
        add_to_slice(m, slice, operand(m, inst, 0));
    } else if (opcode(m, inst) == SpvOpFunctionCall) {
        for (uint32_t i = 1; i < operand_count(m, inst); i++)
            if (callee_of(m, inst)->deciding_parameters & parameter_bit(i - 1))
                add_to_slice(m, slice, operand(m, inst, i));
    }
}

bool summarize_for_inlining(Module *m, Function *function) {
    IdList slice = {0};
    clear_notes(m);
    function->size = 0;
    function->may_end_abruptly = false;
    for_each_block (m, block, function) {
        for_each_inst (m, inst, block->label) {
            add_deciding_values(m, &slice, inst);
            function->size++;
        }
        Id last = terminator_of(m, block->label);
        function->may_end_abruptly |= first_target(m, last) == NONE &&
                                      opcode(m, last) != SpvOpReturn &&
                                      opcode(m, last) != SpvOpReturnValue;
        function->size += block->position > 0;
    }
    /* A parameter that meets loaded data on the way decides nothing by itself. */
    for (uint32_t i = 0; i < slice.count; i++) {
        Id value = slice.items[i];
        bool meets_data = opcode(m, value) == SpvOpLoad || shape_of(m, value).kind == KIND_FLOAT;
        if (is_in_block(m, value) && !meets_data)
            add_operands_to_slice(m, &slice, value);
    }
    uint32_t index = 0;
    function->deciding_parameters = 0;
    for_each_inst (m, parameter, function->id) {
        if (note(m, parameter))
            function->deciding_parameters |= parameter_bit(index);
        index++;
    }
    return false;
}

static bool holds_a_constant(const Module *m, Id value) {
    if (opcode(m, value) != SpvOpCompositeConstruct)
        return is_constant(m, value);
    for (uint32_t i = 0; i < operand_count(m, value); i++)
        if (is_constant(m, operand(m, value, i)) &&
            shape_of(m, operand(m, value, i)).kind != KIND_FLOAT)
            return true;
    return false;
}

static bool has_useful_constants(const Module *m, Id call, const Function *callee) {
    bool all_constant = !callee->has_effects;
    for (uint32_t i = 1; i < operand_count(m, call); i++) {
        Id argument = operand(m, call, i);
        if (callee->deciding_parameters & parameter_bit(i - 1) && holds_a_constant(m, argument))
            return true;
        all_constant &= is_constant(m, argument);
    }
    return all_constant;
}

static bool is_large_array(const Module *m, Id type) {
    return has_flag(m, type, FLAG_HAS_ARRAY) && has_flag(m, type, FLAG_PLAIN) &&
           scalar_count(m, type) > LARGE_ARRAY;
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
static bool copies_cost_nothing(const Module *m, Id call, const Function *callee) {
    uint64_t body = callee->size - 1, frame = 3 + operand_count(m, call);
    return !callee->callees.count && body * callee->call_count <= callee->call_count + body + frame;
}

bool should_inline(Module *m, Id call, const Function *callee) {
    if (!callee->entry || literal(m, callee->id, 0) & SpvFunctionControlDontInlineMask)
        return false;
    if (!callee->is_root && (callee->call_count == 1 || copies_cost_nothing(m, call, callee)))
        return true;
    if (m->inline_budget <= 0)
        return false;
    /* Baked values also travel through memory, where only inlining can follow them. */
    if (m->has_baked_values || passes_large_array(m, call))
        return true;
    bool is_useful = m->may_copy_functions && has_useful_constants(m, call, callee);
    m->has_copied_functions |= is_useful;
    return is_useful;
}
