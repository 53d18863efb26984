/* Puts the entry point's body behind tests of uniform words:
 *
 *     if (width == 24 && taps == 3)   a copy of the body, in which those words are constants
 *     else                            the body
 *
 * The branch is uniform, so barriers, derivatives and subgroup operations keep their meaning. */
#include "passes/guard/guard.h"

#include "cloning/clone.h"
#include "cloning/reload.h"

static void move_variables(Module *m, Id from, Id to) {
    while (opcode(m, next_of(m, from)) == SpvOpVariable ||
           opcode(m, next_of(m, from)) == OP_UNTYPED_VARIABLE)
        move_before(m, start_of_body(m, to), next_of(m, from));
}

Id make_new_entry(Module *m, Function *function) {
    Id old = function->entry;
    function->entry = make_block(m, function);
    move_variables(m, old, function->entry);
    graph_changed(function);
    return old;
}

Id emit_word(Module *m, Id label, const Place *place) {
    Id word = emit_load(m, label, &(Origin){.path = place->path});
    Id type = type_of(m, make_uint(m, 0));
    return place->type == type ? word : emit(m, label, SpvOpBitcast, type, OPERANDS(word));
}

static const Place *surveyed_place(const Survey *survey, HoneWordAddress address) {
    for (uint32_t i = 0; i < survey->found.word_count; i++)
        if (same_address(survey->places[i].address, address))
            return &survey->places[i];
    return NULL;
}

/* The guard's values for words of the survey. Of two for one word, the last counts. */
static HoneGuard usable_part(Module *m, const Survey *survey, const HoneGuard *guard) {
    HoneWordValue *values = scratch_array(m, HoneWordValue, survey->found.word_count);
    size_t count = 0;
    for (uint32_t word = 0; word < survey->found.word_count; word++) {
        size_t i = guard->value_count;
        while (i && !same_address(guard->values[i - 1].address, survey->places[word].address))
            i--;
        if (i)
            values[count++] = guard->values[i - 1];
    }
    return (HoneGuard){values, count};
}

static Id emit_test(Module *m, Id label, const Survey *survey, const HoneGuard *guard) {
    Id type = bool_type(m, 1), all = 0;
    for (const HoneWordValue *it = guard->values; it != guard->values + guard->value_count; it++) {
        Id word = emit_word(m, label, surveyed_place(survey, it->address));
        Id equal = emit(m, label, SpvOpIEqual, type, OPERANDS(word, make_uint(m, it->bits)));
        all = all ? emit(m, label, SpvOpLogicalAnd, type, OPERANDS(all, equal)) : equal;
    }
    return all;
}

static Id fold_body(Module *m, Function *function, const HoneGuard *guard) {
    Scope scope = enter_scope(m);
    Clone clone = {m,
                   open_notes(m),
                   function,
                   function,
                   0,
                   function->block_count,
                   .entry = make_block(m, function)};
    m->guard = guard;
    clone_blocks(&clone);
    m->guard = NULL;
    leave_scope(m, scope);
    return clone.entry;
}

void add_guards(Module *m, const Survey *survey) {
    Function *function = survey->entry;
    HoneGuard guards[HONE_MAX_GUARDS];
    size_t count = 0;
    for (size_t i = 0; i < m->options->guard_count && is_enabled(m, PASS_GUARD); i++) {
        guards[count] = usable_part(m, survey, &m->options->guards[i]);
        count += guards[count].value_count > 0;
    }
    if (!count)
        return;

    /* The body keeps its variables until it has been copied, so that each copy has its own. */
    require_graph(m, function);
    Id body = function->entry, label = function->entry = make_block(m, function);
    for (size_t i = 0; i < count; i++) {
        Id folded = fold_body(m, function, &guards[i]);
        Id test = emit_test(m, label, survey, &guards[i]), never = make_dead_end(m, function);
        Id otherwise = i + 1 < count ? make_block(m, function) : body;
        emit(m, label, SpvOpSelectionMerge, 0, OPERANDS(never, SpvSelectionControlDontFlattenMask));
        emit(m, label, SpvOpBranchConditional, 0, OPERANDS(test, folded, otherwise));
        label = otherwise;
    }
    move_variables(m, body, function->entry);
    graph_changed(function);
    record_fired(m, PASS_GUARD);
    m->has_baked_values = true;
    simplify_function(m, function);
}

void speculate(Module *m) {
    Survey *survey = scratch_array(m, Survey, 1);
    survey_words(m, survey);
    if (m->options->survey)
        *m->options->survey = survey->found;
    if (!survey->found.word_count)
        return;
    add_guards(m, survey);
    if (m->options->report_address)
        add_report(m, survey);
}
