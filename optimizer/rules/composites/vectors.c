/* Constructs, inserts and shuffles of vectors all just move lanes. One rule finds where each lane
 * comes from, and writes the plainest single instruction that gathers them. */
#include "core/table.h"
#include "rules/rules.h"

enum {
    MAX_LANE_STEPS = 8
};

/* A lane is known as a scalar, as a lane of a vector that cannot be seen through, or as both. */
typedef struct Lane {
    Id scalar, vector;
    uint32_t index;
} Lane;

typedef struct Gather {
    Id inst;
    uint32_t count;
    Lane lanes[MAX_LANES];
} Gather;

static Lane scalar_lane(const Module *m, Id scalar) {
    if (opcode(m, scalar) == SpvOpCompositeExtract && operand_count(m, scalar) == 2 &&
        vector_length(m, type_of(m, operand(m, scalar, 0))))
        return (Lane){scalar, operand(m, scalar, 0), literal(m, scalar, 1)};
    return (Lane){.scalar = scalar};
}

static Lane construct_lane(const Module *m, Id construct, uint32_t index) {
    for (uint32_t i = 0; i < operand_count(m, construct) && i < MAX_LANES; i++) {
        Id part = operand(m, construct, i);
        uint32_t length = vector_length(m, type_of(m, part));
        if (!length && !index)
            return scalar_lane(m, part);
        if (index < length)
            return (Lane){0, part, index};
        index -= length ? length : 1;
    }
    return (Lane){0};
}

static Lane shuffle_lane(Module *m, Id shuffle, uint32_t index) {
    uint32_t lane = literal(m, shuffle, 2 + index);
    if (lane == NONE)
        return (Lane){.scalar = make_undef(m, member_type(m, type_of(m, shuffle), 0))};
    Id first = operand(m, shuffle, 0);
    uint32_t length = vector_length(m, type_of(m, first));
    return lane < length ? (Lane){0, first, lane}
                         : (Lane){0, operand(m, shuffle, 1), lane - length};
}

/* One step towards the lane's source. Returns whether there was one. */
static inline bool step_to_source(Module *m, Lane *lane) {
    Id vector = lane->vector;
    switch (opcode(m, vector)) {
    case SpvOpCompositeConstruct:
        *lane = construct_lane(m, vector, lane->index);
        return true;
    case SpvOpVectorShuffle:
        *lane = shuffle_lane(m, vector, lane->index);
        return true;
    case SpvOpCompositeInsert:
        if (literal(m, vector, 2) == lane->index)
            *lane = scalar_lane(m, operand(m, vector, 0));
        else
            lane->vector = operand(m, vector, 1);
        return true;
    case SpvOpConstantComposite:
    case SpvOpConstantNull:
    case OP_CONSTANT_REPLICATE:
    case SpvOpUndef:
        *lane = (Lane){.scalar = constant_member(m, vector, lane->index)};
        return true;
    default:
        return false;
    }
}

static bool trace_lanes(Module *m, Id vector, Gather *gather) {
    gather->inst = vector;
    gather->count = vector_length(m, type_of(m, vector));
    if (gather->count < 2 || gather->count > MAX_LANES)
        return false;
    for (uint32_t i = 0; i < gather->count; i++) {
        Lane lane = {0, vector, i};
        for (int steps = 0; steps < MAX_LANE_STEPS && !lane.scalar && step_to_source(m, &lane);)
            steps++;
        if (!lane.scalar && (!lane.vector || lane.vector == vector))
            return false;
        gather->lanes[i] = lane;
    }
    return true;
}

/* Whether the lanes from `start` on begin with all of one vector, in order. Returns its length. */
static uint32_t whole_vector_at(const Module *m, const Gather *g, uint32_t start) {
    Id vector = g->lanes[start].vector;
    uint32_t length = vector_length(m, type_of(m, vector));
    if (length > g->count - start)
        return 0;
    for (uint32_t i = 0; i < length; i++)
        if (g->lanes[start + i].vector != vector || g->lanes[start + i].index != i)
            return 0;
    return length;
}

typedef struct Form {
    uint32_t opcode, count, words[2 + MAX_LANES];
} Form;

static bool as_construct(const Module *m, const Gather *g, Form *form) {
    *form = (Form){.opcode = SpvOpCompositeConstruct};
    for (uint32_t i = 0; i < g->count;) {
        uint32_t length = whole_vector_at(m, g, i);
        if (!length && !g->lanes[i].scalar)
            return false;
        form->words[form->count++] = length ? g->lanes[i].vector : g->lanes[i].scalar;
        i += length ? length : 1;
    }
    return true;
}

/* A vector with the gather's constant lanes in their places. */
static Id constant_lanes(Module *m, const Gather *g, Id filler) {
    Id scalars[MAX_LANES];
    for (uint32_t i = 0; i < g->count; i++)
        scalars[i] = is_constant(m, g->lanes[i].scalar) ? g->lanes[i].scalar : filler;
    return declare(m, SpvOpConstantComposite, type_of(m, g->inst), (Operands){scalars, g->count});
}

/* Constant lanes come from one more vector, and so do undefined ones. */
static bool as_shuffle(Module *m, const Gather *g, Form *form) {
    Id first = 0, second = 0, constant = 0;
    bool has_undefined = false;
    for (uint32_t i = 0; i < g->count; i++) {
        Lane lane = g->lanes[i];
        if (is_constant(m, lane.scalar))
            constant = lane.scalar;
        else if (lane.vector && (!first || first == lane.vector))
            first = lane.vector;
        else if (lane.vector && (!second || second == lane.vector))
            second = lane.vector;
        else if (opcode(m, lane.scalar) == SpvOpUndef)
            has_undefined = true;
        else
            return false;
    }
    if (!first || (second != 0) + (constant != 0) + has_undefined > 1)
        return false;
    if (constant)
        second = constant_lanes(m, g, constant);
    else if (has_undefined)
        second = make_undef(m, type_of(m, g->inst));
    *form = (Form){SpvOpVectorShuffle, 2 + g->count, {first, second ? second : first}};
    for (uint32_t i = 0; i < g->count; i++) {
        Lane lane = g->lanes[i];
        uint32_t offset = lane.vector == first ? 0 : vector_length(m, type_of(m, first));
        form->words[2 + i] = offset + (lane.vector ? lane.index : i);
    }
    return true;
}

static bool reads_an_extract(const Module *m, const Form *form) {
    for (uint32_t i = 0; i < form->count; i++)
        if (scalar_lane(m, form->words[i]).vector)
            return true;
    return false;
}

Id simplify_gather(Module *m, Id inst) {
    Gather g;
    if (!trace_lanes(m, inst, &g))
        return 0;
    if (whole_vector_at(m, &g, 0) == g.count)
        return g.lanes[0].vector == inst ? 0 : g.lanes[0].vector;
    uint32_t constants = 0;
    for (uint32_t i = 0; i < g.count; i++)
        constants += is_constant(m, g.lanes[i].scalar);
    if (constants == g.count)
        return constant_lanes(m, &g, 0);

    /* A shuffle is better only where it spares extracts. */
    Form form, shuffle;
    bool is_construct = as_construct(m, &g, &form);
    if ((!is_construct || reads_an_extract(m, &form)) && as_shuffle(m, &g, &shuffle))
        form = shuffle;
    else if (!is_construct)
        return 0;
    Contents contents = {form.opcode, type_of(m, inst), {form.words, form.count}};
    resolve_operands(m, inst);
    return has_contents(m, inst, contents) ? 0 : rewrite(m, inst, form.opcode, contents.operands);
}

/* v * vec(s, s, ...) = v * s */
Id multiply_by_scalar(Module *m, Id inst) {
    for (uint32_t side = 0; side < 2; side++) {
        Id splat = operand(m, inst, 1 - side);
        uint32_t count = operand_count(m, splat), same = 0;
        if (opcode(m, splat) != SpvOpCompositeConstruct ||
            count != vector_length(m, type_of(m, inst)))
            continue;
        Id scalar = operand(m, splat, 0);
        while (same < count && operand(m, splat, same) == scalar)
            same++;
        if (same == count)
            return rewrite(m, inst, SpvOpVectorTimesScalar,
                           OPERANDS(operand(m, inst, side), scalar));
    }
    return 0;
}

Id fix_inserted_lane(Module *m, Id inst) {
    uint32_t lane = constant_index(m, operand(m, inst, 2));
    if (lane >= vector_length(m, type_of(m, inst)))
        return 0;
    return rewrite(m, inst, SpvOpCompositeInsert,
                   OPERANDS(operand(m, inst, 1), operand(m, inst, 0), lane));
}
