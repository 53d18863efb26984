/* Puts the entry point's body behind tests of uniform words:
 *
 *     if (width == 24 && taps == 3)   a copy of the body, in which those words are constants
 *     else                            the body
 *
 * The branch is uniform, so barriers, derivatives and subgroup operations keep their meaning. */
#include "passes/guard/guard.h"

#include "analysis/float_shaping.h"
#include "cloning/clone.h"

static void move_variables(Module *m, Id from, Id to) {
    while (opcode(m, next_of(m, from)) == SpvOpVariable ||
           opcode(m, next_of(m, from)) == OP_UNTYPED_VARIABLE)
        move_before(m, start_of_body(m, to), next_of(m, from));
}

/* The guard's values for guardable words, but for those of the table that are `left_out`. */
static HoneGuard guardable_part(Module *m, const Guardable *guardable, const HoneGuard *guard,
                                WordSet left_out) {
    HoneWordValue *values = scratch_array(m, HoneWordValue, guardable->found.word_count);
    size_t count = 0;
    for (uint32_t i = 0; i < guardable->found.word_count; i++) {
        const HoneWordValue *value = guarded_value(guard, guardable->found.words[i].address);
        if (value && !has_word(&left_out, guardable->numbers[i]))
            values[count++] = *value;
    }
    return (HoneGuard){values, count};
}

static HoneGuard usable_part(Module *m, Guardable *guardable, const HoneGuard *guard) {
    HoneGuard part = guardable_part(m, guardable, guard, (WordSet){0});
    if (!has_any_word(guardable->needs_values))
        return part;
    return guardable_part(m, guardable, guard,
                          find_float_shaping(m, &guardable->table, &part).words);
}

/* (a ^ 24 | b ^ 3 | c) == 0. That is one instruction a word on a GPU with three-way logic, and
 * needs no register for booleans on the others. */
static Id emit_test(Module *m, Id label, const Guardable *guardable, const HoneGuard *guard) {
    Id zero = make_uint(m, 0), uint = type_of(m, zero), differences = 0;
    for (uint32_t i = 0; i < guardable->found.word_count; i++) {
        const HoneWordValue *value = guarded_value(guard, guardable->found.words[i].address);
        if (!value)
            continue;
        Id word = emit_word(m, label, guardable, i);
        if (value->bits)
            word = emit(m, label, SpvOpBitwiseXor, uint, OPERANDS(word, make_uint(m, value->bits)));
        differences =
            differences ? emit(m, label, SpvOpBitwiseOr, uint, OPERANDS(differences, word)) : word;
    }
    return emit(m, label, SpvOpIEqual, bool_type(m, 1), OPERANDS(differences, zero));
}

static Id fold_body(Module *m, Function *function, const HoneGuard *guard) {
    Scope scope = enter_scope(m);
    Clone clone = {m,
                   open_notes(m),
                   function,
                   function,
                   0,
                   function->block_count,
                   .entry = make_block(m, function),
                   .guard = guard};
    clone_blocks(&clone);
    leave_scope(m, scope);
    return clone.entry;
}

static Id emit_guard(Module *m, const Guardable *guardable, const HoneGuard *guard, Id label) {
    Id folded = fold_body(m, guardable->entry, guard), test = emit_test(m, label, guardable, guard);
    Id never = make_dead_end(m, guardable->entry), otherwise = make_block(m, guardable->entry);
    emit(m, label, SpvOpSelectionMerge, 0, OPERANDS(never, SpvSelectionControlDontFlattenMask));
    emit(m, label, SpvOpBranchConditional, 0, OPERANDS(test, folded, otherwise));
    record_fired(m, PASS_GUARD);
    return otherwise;
}

static void add_prologue(Module *m, const Guardable *guardable, const HoneGuard *guards,
                         size_t count) {
    /* The body keeps its variables until it has been copied, so that each copy has its own. */
    Function *function = guardable->entry;
    Id body = function->entry;
    function->entry = make_block(m, function);
    Id label = emit_gate(m, function, guardable->gate, function->entry);
    if (observes(m))
        label = emit_observation(m, guardable, label);
    for (size_t i = 0; i < count; i++)
        label = emit_guard(m, guardable, &guards[i], label);
    emit(m, label, SpvOpBranch, 0, OPERANDS(body));
    move_variables(m, body, function->entry);
    graph_changed(function);
    function->is_simplified = false;
}

void add_guards(Module *m) {
    Guardable *guardable = scratch_array(m, Guardable, 1);
    find_guardable_words(m, guardable);
    if (m->options->survey)
        *m->options->survey = guardable->found;
    if (!guardable->found.word_count)
        return;
    HoneGuard guards[HONE_MAX_GUARDS];
    size_t count = 0;
    for (size_t i = 0; i < m->options->guard_count && is_enabled(m, PASS_GUARD); i++) {
        guards[count] = usable_part(m, guardable, &m->options->guards[i]);
        count += guards[count].value_count > 0;
    }
    if (count || observes(m))
        add_prologue(m, guardable, guards, count);
}
