/* Which words a guard may test. */
#include "analysis/float_shaping.h"
#include "cloning/reload.h"
#include "passes/guard/guard.h"

/* Drivers take an interlock, and some instructions of the other stages, outside branches only. */
static Function *sole_entry(Module *m) {
    Id section = m->sections[SECTION_ENTRY_POINTS], entry = next_of(m, section);
    uint32_t model = literal(m, entry, 0);
    if (entry == section || next_of(m, entry) != section ||
        (model != SpvExecutionModelGLCompute && model != SpvExecutionModelVertex &&
         model != SpvExecutionModelFragment))
        return NULL;
    Function *function = function_of(m, operand(m, entry, 1));
    if (!function->entry || function->call_count ||
        has_instruction(m, SpvOpBeginInvocationInterlockEXT))
        return NULL;
    require_graph(m, function);
    uint32_t added_depth = MAX_GATE_BLOCKS + OBSERVING_DEPTH + HONE_MAX_GUARDS;
    return function->depth + added_depth < HONE_MAX_NESTING ? function : NULL;
}

/* Strides and offsets decide nothing, but they fold once a branch has been paid for. */
static void number_used_words(Module *m, WordTable *table) {
    WordTable closed = {.places = table->places};
    WordSet unused = {0};
    for_each_function (m, function, CALLEES_FIRST)
        for_each_block (m, block, function)
            for_each_inst (m, inst, block->label)
                if (!is_copy_of_words(m, &closed, inst, &unused))
                    for_each_id_operand (m, i, inst)
                        is_copy_of_words(m, table, operand(m, inst, i), &unused);
}

static bool has_lower_address(HoneWordAddress a, HoneWordAddress b) {
    if (a.set != b.set)
        return a.set < b.set;
    return a.binding != b.binding ? a.binding < b.binding : a.offset < b.offset;
}

static void add_word(Guardable *guardable, uint32_t number, uint32_t traits) {
    HoneWordAddress address = guardable->table.places[number].address;
    uint32_t at = guardable->found.word_count++;
    for (; at && has_lower_address(address, guardable->found.words[at - 1].address); at--) {
        guardable->numbers[at] = guardable->numbers[at - 1];
        guardable->found.words[at] = guardable->found.words[at - 1];
    }
    guardable->numbers[at] = (uint16_t)number;
    guardable->found.words[at] = (HoneUniformWord){address, traits};
}

/* Returns the decisive ones. The table may fill up, so what matters most comes first. */
static WordSet number_words(Module *m, WordTable *table) {
    Scope scope = enter_scope(m);
    table->takes_integers = true;
    WordSet decisive = find_decisive_words(m, table);
    number_used_words(m, table);
    if (!m->input.has_invariant) {
        table->takes_floats = true;
        decisive = find_decisive_words(m, table);
        number_used_words(m, table);
    }
    table->takes_integers = table->takes_floats = false;
    leave_scope(m, scope);
    return decisive;
}

void find_guardable_words(Module *m, Guardable *guardable) {
    guardable->entry = sole_entry(m);
    if (!guardable->entry)
        return;
    WordTable *table = &guardable->table;
    table->places = take_scratch(m, HONE_MAX_UNIFORM_WORDS * sizeof(Place));
    WordSet decisive = number_words(m, table), withheld = {0};
    if (!table->count)
        return;
    FloatShaping shaping = find_float_shaping(m, table, NULL);
    WordSet always_shaping = words_without(shaping.words, shaping.at_some_values);
    if (!may_shape_floats(m)) {
        guardable->needs_values = shaping.at_some_values;
        withheld = always_shaping;
    }
    WordSet wanted = words_in_either(decisive, table->floats);
    guardable->gate = choose_gate(m, guardable->entry, table, words_without(wanted, withheld));

    HoneSurvey *found = &guardable->found;
    for (uint32_t i = 0; i < table->count; i++) {
        uint32_t traits = (has_word(&decisive, i) ? HONE_WORD_DECISIVE : 0) |
                          (has_word(&always_shaping, i) ? HONE_WORD_SHAPES_FLOATS : 0) |
                          (has_word(&table->floats, i) ? HONE_WORD_FLOAT : 0);
        if (!may_shape_floats(m) && !m->input.has_invariant)
            found->fast_count += has_word(&wanted, i) && has_word(&shaping.words, i);
        if (has_word(&withheld, i))
            found->withheld_count += has_word(&decisive, i) && !has_word(&table->floats, i);
        else if (has_word(&guardable->gate.readable, i))
            add_word(guardable, i, traits);
    }
}

Id emit_word(Module *m, Id label, const Guardable *guardable, uint32_t index) {
    const Place *place = &guardable->table.places[guardable->numbers[index]];
    Id word = emit_load(m, label, &(Origin){.path = place->path});
    Id type = type_of(m, make_uint(m, 0));
    return place->type == type ? word : emit(m, label, SpvOpBitcast, type, OPERANDS(word));
}
