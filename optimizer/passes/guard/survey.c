#include "passes/guard/guard.h"

static bool has_interlock(Module *m) {
    for_each_function (m, function, CALLEES_FIRST)
        for_each_block (m, block, function)
            for_each_inst (m, inst, block->label)
                if (opcode(m, inst) == SpvOpBeginInvocationInterlockEXT)
                    return true;
    return false;
}

/* Drivers take an interlock, and some instructions of the other stages, outside branches only. */
static Function *sole_entry(Module *m) {
    Id section = m->sections[SECTION_ENTRY_POINTS], entry = next_of(m, section);
    uint32_t model = literal(m, entry, 0);
    if (entry == section || next_of(m, entry) != section ||
        (model != SpvExecutionModelGLCompute && model != SpvExecutionModelVertex &&
         model != SpvExecutionModelFragment))
        return NULL;
    Function *function = function_of(m, operand(m, entry, 1));
    if (!function->entry || function->call_count || has_interlock(m))
        return NULL;
    require_graph(m, function);
    return function->depth + HONE_MAX_GUARDS < HONE_MAX_NESTING ? function : NULL;
}

/* Strides and offsets decide nothing, but they fold once a branch has been paid for. */
static void number_used_words(Module *m, WordTable *table) {
    WordTable closed = {.places = table->places};
    uint64_t unused = 0;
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

static void add_to_survey(Survey *survey, const Place *place, uint32_t traits) {
    uint32_t at = survey->found.word_count++;
    for (; at && has_lower_address(place->address, survey->places[at - 1].address); at--) {
        survey->places[at] = survey->places[at - 1];
        survey->found.words[at] = survey->found.words[at - 1];
    }
    survey->places[at] = *place;
    survey->found.words[at] = (HoneUniformWord){place->address, traits};
}

static bool may_be_unbound(const Module *m, HoneWordAddress address) {
    return address.set != HONE_PUSH_CONSTANTS &&
           m->options->optional_bindings >> address.binding % 64 & 1;
}

void survey_words(Module *m, Survey *survey) {
    survey->entry = sole_entry(m);
    if (!survey->entry)
        return;
    /* The table is small, so what matters most comes first. */
    WordTable table = {scratch_array(m, Place, HONE_MAX_UNIFORM_WORDS), .takes_integers = true};
    uint64_t decisive = find_decisive_words(m, &table);
    number_used_words(m, &table);
    if (may_shape_floats(m)) {
        table.takes_floats = true;
        decisive = find_decisive_words(m, &table);
        number_used_words(m, &table);
    }
    table.takes_integers = table.takes_floats = false;
    uint64_t shaping = table.count ? find_float_shaping_words(m, &table) | table.floats : 0;

    for (uint32_t i = 0; i < table.count; i++) {
        uint32_t traits = (decisive >> i & 1 ? HONE_WORD_DECISIVE : 0) |
                          (shaping >> i & 1 ? HONE_WORD_SHAPES_FLOATS : 0) |
                          (table.floats >> i & 1 ? HONE_WORD_FLOAT : 0);
        if (traits & HONE_WORD_SHAPES_FLOATS && !may_shape_floats(m))
            survey->found.withheld_count += decisive >> i & 1;
        else if (!may_be_unbound(m, table.places[i].address))
            add_to_survey(survey, &table.places[i], traits);
    }
}
