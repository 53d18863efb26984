#include "analysis/uniform_words.h"

enum {
    MAX_LANE_MOVES = 8
};

/* Steps back over an instruction that moves a lane without changing a bit of it. */
static bool step_to_source_lane(const Module *m, Id *value, uint32_t *lane) {
    Id source = operand(m, *value, 0);
    uint32_t op = opcode(m, *value), lanes = vector_length(m, type_of(m, source));
    if (op == SpvOpCompositeExtract && lanes) {
        *lane = literal(m, *value, 1);
    } else if (op == SpvOpVectorShuffle) {
        *lane = literal(m, *value, 2 + *lane);
        source = operand(m, *value, *lane >= lanes);
        *lane -= *lane >= lanes ? lanes : 0;
    } else if (op != SpvOpBitcast || shape_of(m, source).lanes != shape_of(m, *value).lanes) {
        return false;
    }
    *value = source;
    return true;
}

static bool enter_member(Module *m, Id *type, uint64_t *offset, uint32_t index) {
    Id outer = *type;
    if (index >= member_count(m, outer))
        return false;
    *type = member_type(m, outer, index);
    if (opcode(m, outer) == SpvOpTypeVector) {
        *offset += index * shape_of_type(m, outer).width / 8;
        return true;
    }
    if (opcode(m, outer) == SpvOpTypeStruct) {
        Id decoration = find_member_decoration(m, outer, index, SpvDecorationOffset);
        *offset += literal(m, decoration, 3);
        return decoration;
    }
    Id stride = find_decoration(m, outer, SpvDecorationArrayStride);
    *offset += (uint64_t)index * literal(m, stride, 2);
    return stride && *offset <= INT32_MAX;
}

/* An element of an array of descriptors is left out: it need not be bound. */
static bool find_block_address(Module *m, Id variable, HoneWordAddress *address) {
    *address = (HoneWordAddress){.set = HONE_PUSH_CONSTANTS};
    if (opcode(m, variable) != SpvOpVariable)
        return false;
    if (storage_class(m, variable) != SpvStorageClassUniform)
        return storage_class(m, variable) == SpvStorageClassPushConstant;
    Id set = find_decoration(m, variable, SpvDecorationDescriptorSet);
    Id binding = find_decoration(m, variable, SpvDecorationBinding);
    *address = (HoneWordAddress){literal(m, set, 2), literal(m, binding, 2), 0};
    return set && binding && address->set != HONE_PUSH_CONSTANTS && is_immutable(m, variable) &&
           !is_descriptor_array(m, variable);
}

bool find_place(Module *m, Id value, uint32_t lane, Place *place) {
    Shape shape = shape_of(m, value);
    for (int moves = 0; moves < MAX_LANE_MOVES && step_to_source_lane(m, &value, &lane);)
        moves++;
    Origin origin;
    if (lane >= shape_of(m, value).lanes || !find_origin(m, NULL, value, &origin) ||
        !find_block_address(m, origin.path.base, &place->address) ||
        (vector_length(m, type_of(m, value)) &&
         !extend_path(&origin.path, &(Id){lane | LITERAL_INDEX}, 1)))
        return false;
    place->path = origin.path;
    place->type = pointee_type(m, origin.path.base);
    uint64_t offset = 0;
    for (uint32_t i = 0; i < origin.path.count; i++)
        if (!enter_member(m, &place->type, &offset, index_value(m, origin.path.indices[i])))
            return false;
    place->address.offset = (uint32_t)offset;
    Shape stored = shape_of_type(m, place->type);
    return offset <= INT32_MAX && stored.lanes == 1 && stored.width == shape.width &&
           shape.width >= 8;
}

bool find_span(Module *m, Id load, Span *span) {
    Path path;
    if (opcode(m, load) != SpvOpLoad || !trace_path(m, operand(m, load, 0), &path) ||
        !find_block_address(m, path.base, &span->start))
        return false;
    Id type = pointee_type(m, path.base);
    uint64_t start = 0;
    uint32_t entered = 0;
    while (entered < path.count &&
           enter_member(m, &type, &start, constant_index(m, path.indices[entered])))
        entered++;
    uint64_t end = start;
    if (entered == path.count) {
        while (shape_of_type(m, type).lanes != 1 &&
               enter_member(m, &type, &end, member_count(m, type) - 1))
            spend(m, 1);
        end += shape_of_type(m, type).width / 8;
    }
    span->start.offset = (uint32_t)start;
    span->size = (uint32_t)(end - start);
    return end <= INT32_MAX;
}

/* The numbers of a table without places. */
static WordSet push_words_between(uint32_t first, uint32_t end) {
    return (WordSet){{low_bits(end) & ~low_bits(first)}};
}

WordSet words_between(const WordTable *table, HoneWordAddress start, uint32_t end) {
    WordSet words = {0};
    if (!table->places)
        return start.set == HONE_PUSH_CONSTANTS ? push_words_between(start.offset / 4, end / 4)
                                                : words;
    for (uint32_t i = 0; i < table->count; i++) {
        HoneWordAddress word = table->places[i].address;
        if (same_block(word, start) && word.offset >= start.offset && word.offset < end)
            include_word(&words, i);
    }
    return words;
}

static void include_push_words(const Module *m, const Place *place, WordSet *words) {
    Shape shape = shape_of_type(m, place->type);
    uint32_t offset = place->address.offset, end = offset + shape.width / 8u;
    if (place->address.set == HONE_PUSH_CONSTANTS && shape.kind == KIND_INT &&
        end <= HONE_MAX_PUSH_WORDS * 4)
        *words = words_in_either(*words, push_words_between(offset / 4, (end + 3) / 4));
}

/* NONE if the table has no such word, and does not take it. */
static uint32_t number_of_word(WordTable *table, const Place *place, Shape shape) {
    if (shape.width != 32)
        return NONE;
    for (uint32_t i = 0; i < table->count; i++)
        if (same_address(table->places[i].address, place->address))
            return i;
    bool is_float = shape.kind == KIND_FLOAT;
    if (table->count == HONE_MAX_UNIFORM_WORDS ||
        !(is_float ? table->takes_floats : table->takes_integers))
        return NONE;
    if (is_float)
        include_word(&table->floats, table->count);
    table->places[table->count] = *place;
    return table->count++;
}

bool is_copy_of_words(Module *m, WordTable *table, Id value, WordSet *words) {
    Shape shape = shape_of(m, value);
    Place places[MAX_LANES];
    for (uint32_t lane = 0; lane < shape.lanes; lane++)
        if (!find_place(m, value, lane, &places[lane]))
            return false;
    for (uint32_t lane = 0; lane < shape.lanes; lane++) {
        uint32_t number = table->places ? number_of_word(table, &places[lane], shape) : NONE;
        if (number != NONE)
            include_word(words, number);
        if (!table->places)
            include_push_words(m, &places[lane], words);
    }
    return shape.lanes;
}
