/* Finds which lanes of each vector are read, walking backwards, and bypasses inserts, shuffles and
 * parts of constructs that only supply the others. */
#include "analysis/effects.h"
#include "passes/passes.h"

enum {
    ALL_LANES = (1 << MAX_LANES) - 1
};

static void demand(Notes *lanes_read, Id value, uint32_t lanes) {
    add_note_bits(lanes_read, value, lanes);
}

static void demand_operands(Module *m, Notes *lanes_read, Id inst, uint32_t lanes) {
    for_each_id_operand (m, i, inst)
        demand(lanes_read, id_operand(m, inst, i), lanes);
}

static uint32_t lane_bit(uint32_t lane) {
    return lane < MAX_LANES ? 1u << lane : ALL_LANES;
}

static void drop_operand(Module *m, Id inst, uint32_t index) {
    Id value = operand(m, inst, index);
    if (!is_in_block(m, value))
        return;
    Id undefined = make_undef(m, type_of(m, value));
    set_operand(m, inst, index, undefined);
    record_fired(m, PASS_COMPONENTS);
}

static void visit_insert(Module *m, Notes *lanes_read, Id insert, uint32_t lanes) {
    uint32_t written = lane_bit(literal(m, insert, 2));
    Id vector = operand(m, insert, 1);
    demand(lanes_read, vector, lanes & ~written);
    if (!(lanes & written)) {
        replace(m, insert, vector);
        record_fired(m, PASS_COMPONENTS);
        return;
    }
    demand(lanes_read, operand(m, insert, 0), ALL_LANES);
    if (lanes == written)
        drop_operand(m, insert, 1);
}

static void visit_shuffle(Module *m, Notes *lanes_read, Id shuffle, uint32_t lanes) {
    uint32_t first_length = vector_length(m, type_of(m, operand(m, shuffle, 0))), read[2] = {0};
    for (uint32_t i = 0; i < MAX_LANES && i + 2 < operand_count(m, shuffle); i++) {
        uint32_t lane = literal(m, shuffle, 2 + i);
        if (lanes >> i & 1 && lane != NONE)
            read[lane >= first_length] |=
                lane_bit(lane < first_length ? lane : lane - first_length);
    }
    bool has_one_source = operand(m, shuffle, 0) == operand(m, shuffle, 1);
    for (uint32_t side = 0; side < 2; side++) {
        if (read[side])
            demand(lanes_read, operand(m, shuffle, side), read[side]);
        else if (!has_one_source)
            drop_operand(m, shuffle, side);
    }
}

static void visit_construct(Module *m, Notes *lanes_read, Id construct, uint32_t lanes) {
    for (uint32_t i = 0; i < operand_count(m, construct); i++) {
        uint32_t length = shape_of(m, operand(m, construct, i)).lanes;
        uint32_t read = lanes & (uint32_t)low_bits(length);
        if (read)
            demand(lanes_read, operand(m, construct, i), length > 1 ? read : ALL_LANES);
        else
            drop_operand(m, construct, i);
        lanes >>= length;
    }
}

/* A lane that nothing reads may become undefined, so it must not be a divisor or the like. */
static bool passes_lanes_through(const Module *m, Id inst) {
    return has_trait(m, inst, TRAIT_LANEWISE) && has_trait(m, inst, TRAIT_TOTAL) &&
           opcode(m, inst) != SpvOpConvertFToS && opcode(m, inst) != SpvOpConvertFToU;
}

static void pass_demand_back(Module *m, Notes *lanes_read, Id inst) {
    uint32_t op = opcode(m, inst), lanes = note(lanes_read, inst);
    if (!lanes && is_pure(m, inst))
        return;
    uint32_t length = vector_length(m, type_of(m, inst));
    if (op == SpvOpCompositeExtract) {
        Id source = operand(m, inst, 0);
        bool is_lane = vector_length(m, type_of(m, source));
        demand(lanes_read, source, is_lane ? lane_bit(literal(m, inst, 1)) : ALL_LANES);
        return;
    }
    if (!length || length > MAX_LANES || !lanes || !type_has_flag(m, inst, FLAG_PLAIN)) {
        demand_operands(m, lanes_read, inst, ALL_LANES);
        return;
    }
    lanes &= (uint32_t)low_bits(length);
    if (op == SpvOpCompositeInsert)
        visit_insert(m, lanes_read, inst, lanes);
    else if (op == SpvOpVectorShuffle)
        visit_shuffle(m, lanes_read, inst, lanes);
    else if (op == SpvOpCompositeConstruct)
        visit_construct(m, lanes_read, inst, lanes);
    else
        demand_operands(m, lanes_read, inst,
                        op == SpvOpPhi || passes_lanes_through(m, inst) ? lanes : ALL_LANES);
}

/* It leaves unread operands behind, which only dead-code removal makes harmless and worth it. */
bool remove_dead_components(Module *m, Function *function) {
    if (!is_enabled(m, PASS_COMPONENTS) || !is_enabled(m, PASS_DEAD_CODE) ||
        !function->may_have_dead_lanes)
        return false;
    Notes *lanes_read = open_notes(m);
    for_each_block (m, block, function)
        if (is_loop_header(block))
            for_each_phi (m, phi, block->label)
                demand_operands(m, lanes_read, phi, ALL_LANES);
    for (uint32_t i = function->block_count; i-- > 0;)
        for_each_inst_reverse (m, inst, function->blocks[i].label)
            pass_demand_back(m, lanes_read, inst);
    return false;
}
