#include "analysis/scalars.h"

enum {
    MAX_MOVES = 16
};

static Scalar constructed_from(const Module *m, Scalar s) {
    for (uint32_t i = 0, lane = s.lane; i <= s.lane; i++) {
        Id part = operand(m, s.value, i);
        if (lane < shape_of(m, part).lanes)
            return (Scalar){part, lane};
        lane -= shape_of(m, part).lanes;
    }
    return s;
}

/* One step back; `s` itself if it is computed, not moved. */
static Scalar moved_from(const Module *m, Scalar s) {
    Id first = operand(m, s.value, 0);
    switch (operation_of(m, s)) {
    case SpvOpBitcast:
        return shape_of(m, first).lanes == shape_of(m, s.value).lanes ? (Scalar){first, s.lane} : s;
    case SpvOpCompositeExtract:
        return (Scalar){first, literal(m, s.value, 1)};
    case SpvOpCompositeInsert:
        return literal(m, s.value, 2) == s.lane ? (Scalar){first, 0}
                                                : (Scalar){operand(m, s.value, 1), s.lane};
    case SpvOpCompositeConstruct:
        return constructed_from(m, s);
    case SpvOpVectorShuffle: {
        uint32_t lane = literal(m, s.value, 2 + s.lane), length = shape_of(m, first).lanes;
        return lane < length ? (Scalar){first, lane}
                             : (Scalar){operand(m, s.value, 1), lane - length};
    }
    default:
        return s;
    }
}

Scalar source_of_move(const Module *m, Scalar s) {
    for (int moves = 0; moves < MAX_MOVES && may_be_move(m, s.value); moves++) {
        Scalar source = moved_from(m, s);
        if (source.value == s.value)
            break;
        Shape from = shape_of(m, source.value), to = shape_of(m, s.value);
        if (source.lane >= from.lanes || from.kind != to.kind || from.width != to.width)
            break;
        s = source;
    }
    return s;
}

bool read_scalar(const Module *m, Scalar s, uint64_t *bits) {
    return is_constant(m, s.value) && shape_of(m, s.value).kind != KIND_NONE &&
           answer(bits, lane_bits(m, s.value, s.lane));
}

Scalar without_offset(const Module *m, Scalar s, uint64_t *offset) {
    uint32_t code = operation_of(m, s);
    *offset = 0;
    if (code == SpvOpIAdd && read_scalar(m, argument_of(m, s, 0), offset))
        return argument_of(m, s, 1);
    if ((code != SpvOpIAdd && code != SpvOpISub) || !read_scalar(m, argument_of(m, s, 1), offset))
        return s;
    *offset = (code == SpvOpISub ? -*offset : *offset) & low_bits(width_of(m, s));
    return argument_of(m, s, 0);
}
