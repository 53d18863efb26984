#include "cloning/builder.h"

Builder builder_at(Module *m, Id before, uint32_t width) {
    return (Builder){m, before, declare(m, SpvOpTypeInt, 0, OPERANDS(width, 0))};
}

Id build_as(const Builder *b, Id type, Id number) {
    if (type_of(b->m, number) == type)
        return number;
    return emit(b->m, b->before, SpvOpBitcast, type, OPERANDS(number));
}

Id build_lane(const Builder *b, Scalar s) {
    Module *m = b->m;
    uint64_t bits;
    if (read_scalar(m, s, &bits))
        return build_number(b, bits);
    Id lane = s.value;
    if (vector_length(m, type_of(m, lane)))
        lane = emit(m, b->before, SpvOpCompositeExtract, shape_of(m, lane).scalar,
                    OPERANDS(lane, s.lane));
    return build_as(b, b->type, lane);
}

static Progression build_node(const Builder *b, const LinearNode *node, const Progression *done) {
    Id zero = build_number(b, 0);
    if (node->kind == LINEAR_FIXED)
        return (Progression){build_lane(b, node->value), zero};
    Progression x = done[node->left], y = done[node->right];
    if (node->kind == LINEAR_COUNTER)
        return (Progression){x.first,
                             node->counts_down ? build(b, SpvOpISub, zero, y.first) : y.first};
    uint32_t op = opcode(b->m, node->value.value);
    bool scales = node->kind == LINEAR_PRODUCT || node->kind == LINEAR_SHIFT;
    Id first = build(b, op, x.first, y.first);
    return (Progression){first, build(b, op, x.stride, scales ? y.first : y.stride)};
}

Progression build_progression(const Builder *b, const Linear *linear) {
    Progression done[MAX_LINEAR_NODES] = {0};
    for (uint32_t i = 0; i < linear->count; i++)
        done[i] = build_node(b, &linear->nodes[i], done);
    return done[linear->count - 1];
}

Id add_loop_counter(Module *m, const Loop *loop, Progression progression) {
    Id type = type_of(m, progression.first), header = loop->header->label;
    Id phi = emit(m, next_of(m, header), SpvOpPhi, type,
                  OPERANDS(progression.first, loop->preheader->label, 0, loop->latch->label));
    Id next = emit(m, end_of_body(m, loop->latch->label), SpvOpIAdd, type,
                   OPERANDS(phi, progression.stride));
    set_operand(m, phi, 2, next);
    return phi;
}
