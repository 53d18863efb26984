/* A word shapes floats unless one of these shows otherwise:
 *
 * 1. It is outside the slice of the float operations.
 * 2. At the known values, no float operation runs.
 * 3. It only helps to split an invocation's id into coordinates, and at the known values those
 *    still vary, so that a driver has nothing to fold. */
#include "analysis/float_shaping.h"

#include "analysis/float_slice.h"
#include "analysis/word_values.h"
#include "core/calls.h"

enum {
    TRIED_INVOCATIONS = 16,
    MAX_COORDINATES = 8,
    /* A driver may turn a choice of two numbers into a select of constants. */
    FEWEST_COORDINATE_VALUES = 3
};

static Id target_for(const Module *m, Id branch, uint64_t selector) {
    if (opcode(m, branch) == SpvOpBranchConditional)
        return operand(m, branch, selector ? 1 : 2);
    for (uint32_t i = 2; i < operand_count(m, branch); i += 2)
        if (literal(m, branch, i) == selector)
            return operand(m, branch, i + 1);
    return operand(m, branch, 1);
}

/* Where a selection on words alone leads; without values, past all of its arms. Otherwise 0. */
static Id target_chosen_by_words(Module *m, const Block *block, const HoneGuard *known) {
    Id branch = terminator_of(m, block->label), merge = merge_of(m, block->label);
    Scalar selector = scalar_of(m, operand(m, branch, 0), 0);
    uint64_t bits;
    if (opcode(m, merge) != SpvOpSelectionMerge ||
        (opcode(m, branch) == SpvOpSwitch && width_of(m, selector) != 32) ||
        is_constant(m, selector.value) || !value_in_trial(m, (Trial){known, 0}, selector, &bits))
        return 0;
    return known ? target_for(m, branch, bits) : operand(m, merge, 0);
}

static bool runs_none(Module *m, Function *function, const IdList *operations,
                      const HoneGuard *known) {
    bool *runs = scratch_array(m, bool, function->block_count);
    runs[0] = true;
    for_each_block (m, block, function) {
        if (!runs[block->position])
            continue;
        Id only = target_chosen_by_words(m, block, known);
        if (only)
            runs[block_of(m, function, only)->position] = true;
        else
            for_each_successor (function, successor, block)
                runs[successor->position] = true;
    }
    for (uint32_t i = 0; i < operations->count; i++)
        if (runs[block_holding(m, function, operations->items[i])->position])
            return false;
    return true;
}

static uint32_t count_distinct(const uint64_t values[TRIED_INVOCATIONS]) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < TRIED_INVOCATIONS; i++) {
        uint32_t first = 0;
        while (values[first] != values[i])
            first++;
        count += first == i;
    }
    return count;
}

/* Invocations that differ in a coordinate prove that no driver can fold it to a constant, or to
 * another coordinate. Without values, this only asks whether they could be tried. */
static bool coordinates_vary(Module *m, const IdList *coordinates, const HoneGuard *known) {
    uint64_t tried[MAX_COORDINATES][TRIED_INVOCATIONS];
    uint32_t count = 0;
    for (uint32_t i = 0; i < coordinates->count; i++) {
        uint32_t lanes = shape_of(m, coordinates->items[i]).lanes;
        if (!lanes || count + lanes > MAX_COORDINATES)
            return false;
        for (uint32_t lane = 0; lane < lanes; lane++, count++) {
            Scalar coordinate = scalar_of(m, coordinates->items[i], lane);
            for (uint32_t k = 0; k < (known ? TRIED_INVOCATIONS : 1); k++)
                if (!value_in_trial(m, (Trial){known, 1 + k}, coordinate, &tried[count][k]))
                    return false;
        }
    }
    for (uint32_t i = 0; known && i < count; i++) {
        if (count_distinct(tried[i]) < FEWEST_COORDINATE_VALUES)
            return false;
        for (uint32_t k = 0; k < i; k++)
            if (!memcmp(tried[i], tried[k], sizeof *tried))
                return false;
    }
    return true;
}

static FloatShaping judge_words(Module *m, WordTable *table, const HoneGuard *known) {
    Regions *regions = scratch_array(m, Regions, 1);
    find_regions(m, regions);
    IdList operations = {0};
    Function *sole = NULL;
    uint32_t function_count = 0;
    for_each_function (m, function, CALLEES_FIRST) {
        sole = function_count++ ? NULL : function;
        for_each_block (m, block, function)
            for_each_inst (m, inst, block->label)
                if (is_float_operation(m, inst) && !has_settled_operands(m, regions, inst))
                    push(m, &operations, inst);
    }
    if (!operations.count)
        return (FloatShaping){0};
    if (!sole || regions->has_stray_pointer)
        return (FloatShaping){.words = every_word()};

    FloatSlice slice = slice_floats(m, sole, table, regions, &operations);
    WordSet cleared = {0};
    if (runs_none(m, sole, &operations, known))
        cleared = slice.words;
    else if (has_any_word(slice.coordinate_words) && coordinates_vary(m, &slice.coordinates, known))
        cleared = slice.coordinate_words;
    return known ? (FloatShaping){.words = words_without(slice.words, cleared)}
                 : (FloatShaping){slice.words, cleared};
}

FloatShaping find_float_shaping(Module *m, WordTable *table, const HoneGuard *known) {
    Scope scope = enter_scope(m);
    FloatShaping shaping = judge_words(m, table, known);
    leave_scope(m, scope);
    return (FloatShaping){words_in_either(shaping.words, table->floats),
                          words_without(shaping.at_some_values, table->floats)};
}
