/* A driver folds constants, merges equal loads, forwards stores, and fuses or regroups operations
 * that come to stand in one block or to have one use. So the slice has:
 *
 * - what the operations are computed from, through addresses and memory too;
 * - what could take a use away from a value that is derived from them;
 * - every branch around or between all those. */
#include "analysis/float_slice.h"

#include "analysis/effects.h"
#include "analysis/rounding.h"

enum {
    IN_SLICE = 1,
    DERIVED = 2,
    MAX_SLICE_ROUNDS = 16
};

typedef struct Slicer {
    Module *m;
    Function *function;
    WordTable *table;
    const Regions *regions;
    Notes *marks;
    IdList pending, converted;
    WordSet words;
    uint64_t sliced_regions, derived_regions;
    uint32_t first, last; /* the blocks that hold operations and accesses */
    bool has_derived_more;
    bool follows_conversions; /* until then, their integers wait in `converted` */
} Slicer;

static void include_block_of(Slicer *s, Id inst) {
    uint32_t position = block_holding(s->m, s->function, inst)->position;
    s->first = position < s->first ? position : s->first;
    s->last = position > s->last ? position : s->last;
}

static void mark_derived(Slicer *s, Id inst) {
    if (note(s->marks, inst) & DERIVED)
        return;
    add_note_bits(s->marks, inst, DERIVED);
    include_block_of(s, inst);
    s->has_derived_more = true;
}

/* The only access to a buffer, made once, meets no other whatever its address is. */
static bool is_lone_access(const Slicer *s, Id inst) {
    Module *m = s->m;
    if ((opcode(m, inst) != SpvOpLoad && opcode(m, inst) != SpvOpStore) ||
        block_holding(m, s->function, inst)->loop != NONE)
        return false;
    uint64_t accessed = regions_accessed(m, inst);
    for (uint32_t region = 0; region < BUFFER_REGIONS; region++)
        if (accessed == (uint64_t)1 << region)
            return s->regions->accesses[region].count == 1;
    return false;
}

static void push_accesses(Slicer *s, uint64_t regions) {
    uint64_t added = regions & ~s->sliced_regions;
    s->sliced_regions |= regions;
    for (uint32_t region = 0; region < REGION_COUNT && added >> region; region++)
        for (uint32_t i = 0; added >> region & 1 && i < s->regions->accesses[region].count; i++)
            push(s->m, &s->pending, s->regions->accesses[region].items[i]);
}

static void push_inputs(Slicer *s, Id inst) {
    Module *m = s->m;
    Span span;
    uint64_t regions = regions_accessed(m, inst);
    if (is_float_operation(m, inst))
        mark_derived(s, inst);
    if (!s->follows_conversions && is_integer_conversion(m, inst) &&
        !is_copy_of_words(m, s->table, operand(m, inst, 0), &s->words)) {
        push(m, &s->converted, operand(m, inst, 0));
        return;
    }
    if (regions || (type_of(m, inst) && !is_pure(m, inst) && opcode(m, inst) != SpvOpLoad))
        include_block_of(s, inst);
    if (regions && is_lone_access(s, inst) && opcode(m, inst) == SpvOpLoad)
        return;
    push_accesses(s, regions);
    /* Unrolling or splitting may yet make a word of this load. */
    if (find_span(m, inst, &span))
        s->words = words_in_either(s->words, words_between(s->table, span.start, UINT32_MAX));
    for_each_id_operand (m, i, inst) {
        Id input = operand(m, inst, i);
        /* The branch that enters a phi's block chooses its value. */
        if (opcode(m, input) == SpvOpLabel && opcode(m, inst) == SpvOpPhi)
            include_block_of(s, terminator_of(m, input));
        push(m, &s->pending, input);
    }
}

static void follow_inputs(Slicer *s) {
    Module *m = s->m;
    while (s->pending.count) {
        Id inst = pop(&s->pending);
        if (!is_in_block(m, inst) || note(s->marks, inst) & IN_SLICE)
            continue;
        add_note_bits(s->marks, inst, IN_SLICE);
        if (!is_copy_of_words(m, s->table, inst, &s->words))
            push_inputs(s, inst);
    }
}

/* No value of its other operands makes it ignore a derived one. */
static bool keeps_every_operand(const Slicer *s, Id inst) {
    uint32_t op = opcode(s->m, inst);
    return op == SpvOpIAdd || op == SpvOpISub || is_access_chain(s->m, inst) ||
           is_lone_access(s, inst);
}

static void follow_use(Slicer *s, Id inst) {
    Module *m = s->m;
    uint64_t regions = regions_accessed(m, inst);
    bool has_derived_operand = false;
    spend(m, 1);
    for_each_id_operand (m, i, inst)
        has_derived_operand |= (note(s->marks, operand(m, inst, i)) & DERIVED) != 0;
    if (!has_derived_operand && !(regions & s->derived_regions))
        return;
    mark_derived(s, inst);
    if (keeps_every_operand(s, inst))
        return;
    s->has_derived_more |= (regions & ~s->derived_regions) != 0;
    s->derived_regions |= regions;
    /* Another store could overwrite a derived value, whatever it stores. */
    bool is_other_store = opcode(m, inst) == SpvOpStore && !has_derived_operand;
    for_each_id_operand (m, i, inst)
        if (!(note(s->marks, operand(m, inst, i)) & DERIVED) && !(is_other_store && i == 1))
            push(m, &s->pending, operand(m, inst, i));
}

/* Widens the blocks to whole statements of the function, so that no path leads past either end. */
static void push_branches(Slicer *s) {
    Module *m = s->m;
    uint32_t start = 0, open_until = 0;
    for_each_block (m, block, s->function) {
        if (block->position >= open_until && block->position > s->last)
            break;
        if (block->position >= open_until && block->position <= s->first)
            start = block->position;
        uint32_t reach = block->merge != NONE ? block->merge : 0;
        for_each_successor (s->function, successor, block)
            reach = successor->position > reach ? successor->position : reach;
        if (block->is_reachable && !block->successor_count)
            reach = s->function->block_count;
        open_until = reach > open_until ? reach : open_until;
        s->last = block->position > s->last ? block->position : s->last;
    }
    s->first = start;
    for (uint32_t at = s->first; at <= s->last; at++) {
        Id terminator = terminator_of(m, s->function->blocks[at].label);
        if (is_conditional(m, terminator))
            push(m, &s->pending, operand(m, terminator, 0));
    }
}

static void complete_slice(Slicer *s) {
    for (int round = 0; round < MAX_SLICE_ROUNDS; round++) {
        follow_inputs(s);
        s->has_derived_more = false;
        for_each_block (s->m, block, s->function)
            for_each_inst (s->m, inst, block->label)
                follow_use(s, inst);
        push_branches(s);
        uint32_t first = s->first, last = s->last;
        follow_inputs(s);
        if (!s->has_derived_more && s->first == first && s->last == last)
            return;
    }
    s->words = every_word();
}

/* Around the floats, such a test tells a driver nothing, since its word is in the slice. */
static bool compares_with_word(const Slicer *s, Id condition) {
    Module *m = s->m;
    WordSet words = {0};
    return is_integer_comparison(opcode(m, condition)) &&
           (is_copy_of_words(m, s->table, operand(m, condition, 0), &words) ||
            is_copy_of_words(m, s->table, operand(m, condition, 1), &words));
}

/* As a nearest-neighbour resize does: behind a bounds check, the floats give an address. */
static bool only_picks_what_to_copy(const Slicer *s) {
    Module *m = s->m;
    for_each_block (m, block, s->function)
        for_each_inst (m, inst, block->label) {
            if (is_conditional(m, inst) && !compares_with_word(s, operand(m, inst, 0)))
                return false;
            if (note(s->marks, inst) & DERIVED && may_write(m, inst) &&
                !(opcode(m, inst) == SpvOpStore &&
                  is_foreign_load(m, s->regions, operand(m, inst, 1))))
                return false;
        }
    return !s->function->has_loops;
}

FloatSlice slice_floats(Module *m, Function *function, WordTable *table, const Regions *regions,
                        const IdList *operations) {
    Slicer s = {m, function, table, regions, open_notes(m), .first = NONE};
    for (uint32_t i = 0; i < operations->count; i++)
        push(m, &s.pending, operations->items[i]);
    complete_slice(&s);
    WordSet unconverted = s.words;

    s.follows_conversions = true;
    for (uint32_t i = 0; i < s.converted.count; i++)
        push(m, &s.pending, s.converted.items[i]);
    complete_slice(&s);
    if (!only_picks_what_to_copy(&s))
        return (FloatSlice){.words = s.words};
    return (FloatSlice){s.words, s.converted, words_without(s.words, unconverted)};
}
