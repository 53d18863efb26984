/* A loop that writes only some lanes of a vector carries only those round. Drivers see that much
 * in a variable, but some carry a phi whole. */
#include "passes/passes.h"

enum {
    MAX_LANE_WRITES = 32
};

/* The lanes of `value` that are still those of `phi`. */
static uint32_t kept_lanes(const Module *m, Id value, Id phi, uint32_t *steps_left) {
    if (value == phi)
        return UINT32_MAX;
    if (!*steps_left)
        return 0;
    --*steps_left;
    uint32_t kept = UINT32_MAX;
    switch (opcode(m, value)) {
    case SpvOpCompositeInsert:
        return kept_lanes(m, operand(m, value, 1), phi, steps_left) &
               ~(1u << literal(m, value, 2) % MAX_LANES);
    case SpvOpSelect:
    case SpvOpPhi:
        for (uint32_t is_phi = opcode(m, value) == SpvOpPhi, i = !is_phi;
             kept && i < operand_count(m, value); i += 1 + is_phi)
            kept &= kept_lanes(m, operand(m, value, i), phi, steps_left);
        return kept;
    default:
        return 0;
    }
}

static Id extract_at_end(Module *m, Id label, Id vector, uint32_t lane) {
    return emit(m, end_of_body(m, label), SpvOpCompositeExtract, shape_of(m, vector).scalar,
                OPERANDS(vector, lane));
}

static bool narrow_phi(Module *m, Id phi, Id entry, Id latch) {
    Shape shape = shape_of(m, phi);
    Id start = phi_value_from(m, phi, entry), next = phi_value_from(m, phi, latch);
    uint32_t kept = shape.lanes > 1 ? kept_lanes(m, next, phi, &(uint32_t){MAX_LANE_WRITES}) : 0;
    if (!(kept & low_bits(shape.lanes)) || !type_has_flag(m, phi, FLAG_PLAIN) ||
        type_of(m, start) != type_of(m, phi))
        return false;
    Id lanes[MAX_LANES];
    for (uint32_t i = 0; i < shape.lanes; i++) {
        lanes[i] = extract_at_end(m, entry, start, i);
        if (kept >> i & 1)
            continue;
        Id stepped = extract_at_end(m, latch, next, i);
        lanes[i] = emit(m, phi, SpvOpPhi, shape.scalar, OPERANDS(lanes[i], entry, stepped, latch));
        inherit_decorations(m, phi, lanes[i], FLAG_RELAXED);
    }
    replace(m, phi,
            emit(m, start_of_body(m, parent_of(m, phi)), SpvOpCompositeConstruct, type_of(m, phi),
                 (Operands){lanes, shape.lanes}));
    return true;
}

bool narrow_loop_phis(Module *m, Function *function) {
    if (!function->has_loops || !is_enabled(m, PASS_COMPONENTS))
        return false;
    bool changed = false;
    for_each_block (m, header, function)
        if (is_loop_header(header) && preheader_of(function, header) &&
            latch_of(function, header)->is_reachable)
            for_each_phi (m, phi, header->label)
                changed |= narrow_phi(m, phi, preheader_of(function, header)->label,
                                      latch_of(function, header)->label);
    if (changed)
        record_fired(m, PASS_COMPONENTS);
    return changed;
}
