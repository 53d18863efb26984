#include "rules/fold.h"

#include "core/floats.h"

bool describe_operation(const Module *m, Id inst, Operation *operation) {
    uint32_t code = code_of(m, inst), first = code > GLSL(Bad) ? 2 : 0;
    uint32_t count = operand_count(m, inst) - first;
    if (!count || count > MAX_ARGUMENTS || m->rows[inst].id_mask >> first != (1u << count) - 1 ||
        !(first || has_trait(m, inst, TRAIT_PURE)) || has_flag(m, inst, FLAG_OTHER_DECORATION))
        return false;
    *operation = (Operation){.code = code, .type = type_of(m, inst), .count = count};
    for (uint32_t i = 0; i < count; i++)
        operation->arguments[i] = operand(m, inst, first + i);
    return true;
}

static LaneOperation lane_of(const Operation *operation, const Lanes *in, uint32_t result_width,
                             uint32_t lane) {
    return (LaneOperation){operation->code,  in[0].shape.width,         result_width,
                           in[0].bits[lane], in[1].bits[lane],          in[2].bits[lane],
                           in[3].bits[lane], operation->may_approximate};
}

static Id evaluate_pair(Module *m, const Operation *operation, const Lanes *in) {
    Id member = member_type(m, operation->type, 0);
    Shape shape = shape_of_type(m, member);
    if (shape.kind != KIND_INT || member_count(m, operation->type) != 2)
        return 0;
    uint64_t low[MAX_LANES] = {0}, high[MAX_LANES] = {0};
    for (uint32_t i = 0; i < shape.lanes; i++) {
        LaneOperation lane = lane_of(operation, in, shape.width, i);
        evaluate_integer(&lane, &low[i]);
        high[i] = evaluate_overflow(&lane);
    }
    Id first = make_constant(m, member, low), second = make_constant(m, member, high);
    return declare(m, SpvOpConstantComposite, operation->type, OPERANDS(first, second));
}

static Id evaluate_bitcast(Module *m, Id type, const Lanes *in) {
    Shape from = in->shape, to = shape_of_type(m, type);
    if (from.width * from.lanes != to.width * to.lanes)
        return 0;
    uint64_t bits[MAX_LANES] = {0};
    for (uint32_t at = 0; at < (uint32_t)to.width * to.lanes; at += 8)
        bits[at / to.width] |= (in->bits[at / from.width] >> at % from.width & 0xFF)
                               << at % to.width;
    return make_constant(m, type, bits);
}

static Id evaluate_reduction(Module *m, const Operation *operation, const Lanes *in) {
    uint32_t true_lanes = 0;
    for (uint32_t i = 0; i < in->shape.lanes; i++)
        true_lanes += in->bits[i] != 0;
    return make_splat(m, operation->type,
                      operation->code == SpvOpAny ? true_lanes > 0 : true_lanes == in->shape.lanes);
}

static Id evaluate_lanes(Module *m, const Operation *operation, const Lanes *in, Shape shape) {
    bool is_float = operation->code != SpvOpSelect &&
                    (in[0].shape.kind == KIND_FLOAT || shape.kind == KIND_FLOAT);
    if (is_float) {
        if (m->input.has_float_controls)
            return 0;
        use_default_float_environment(m);
    }
    uint64_t bits[MAX_LANES] = {0};
    for (uint32_t i = 0; i < shape.lanes; i++) {
        LaneOperation lane = lane_of(operation, in, shape.width, i);
        if (!(is_float ? evaluate_float(&lane, &bits[i]) : evaluate_integer(&lane, &bits[i])))
            return 0;
    }
    return make_constant(m, operation->type, bits);
}

Id evaluate(Module *m, const Operation *operation) {
    Lanes in[MAX_ARGUMENTS] = {0};
    for (uint32_t i = 0; i < operation->count; i++)
        if (!read_lanes(m, operation->arguments[i], &in[i]))
            return 0;
    if (!operation->count || !has_flag(m, operation->type, FLAG_PLAIN))
        return 0;
    if (operation->code >= SpvOpIAddCarry && operation->code <= SpvOpSMulExtended)
        return evaluate_pair(m, operation, in);
    Shape shape = shape_of_type(m, operation->type);
    if (shape.kind == KIND_NONE)
        return 0;
    if (operation->code == SpvOpBitcast)
        return evaluate_bitcast(m, operation->type, in);
    if (operation->code == SpvOpAny || operation->code == SpvOpAll)
        return evaluate_reduction(m, operation, in);
    return evaluate_lanes(m, operation, in, shape);
}

Id fold_constants(Module *m, Id inst) {
    Operation operation;
    Id first = operand(m, inst, opcode(m, inst) == SpvOpExtInst ? 2 : 0);
    if (!is_constant(m, first) || !describe_operation(m, inst, &operation))
        return 0;
    return evaluate(m, &operation);
}
