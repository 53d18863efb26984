#include "analysis/word_values.h"

#include "analysis/workgroup.h"
#include "core/annotations.h"

enum {
    MAX_TRIAL_OPERATIONS = 4096,
    MAX_TRIAL_DEPTH = 48,
    GROUP_COUNT = 65535 /* on each axis, which every device allows */
};

/* Spreads the invocations' numbers over the dispatch. */
static uint32_t position_on_axis(const Module *m, Trial trial, uint32_t axis) {
    uint64_t spread = (3 * (uint64_t)trial.invocation + axis) * 0x9E3779B97F4A7C15u;
    return (uint32_t)((spread >> 24) % ((uint64_t)GROUP_COUNT * m->input.workgroup_size[axis]));
}

static uint32_t local_position(const Module *m, Trial trial, uint32_t axis) {
    return position_on_axis(m, trial, axis) % m->input.workgroup_size[axis];
}

static bool id_in_trial(Module *m, Trial trial, Scalar s, uint64_t *bits) {
    Path path;
    const uint32_t *size = m->input.workgroup_size;
    if (!trial.invocation || !size[LOCAL_INDEX] || !trace_path(m, operand(m, s.value, 0), &path))
        return false;
    uint32_t axis = path.count ? constant_index(m, path.indices[0]) : s.lane;
    if (axis > LOCAL_Z)
        return false;
    switch (literal(m, find_decoration(m, path.base, SpvDecorationBuiltIn), 2)) {
    case SpvBuiltInNumWorkgroups:
        return answer(bits, GROUP_COUNT);
    case SpvBuiltInWorkgroupId:
        return answer(bits, position_on_axis(m, trial, axis) / size[axis]);
    case SpvBuiltInGlobalInvocationId:
        return answer(bits, position_on_axis(m, trial, axis));
    case SpvBuiltInLocalInvocationId:
        return answer(bits, local_position(m, trial, axis));
    case SpvBuiltInLocalInvocationIndex:
        *bits = 0;
        for (axis = LOCAL_INDEX; axis-- > 0;)
            *bits = *bits * size[axis] + local_position(m, trial, axis);
        return true;
    default:
        return false;
    }
}

static bool word_in_trial(Trial trial, const Place *place, uint64_t *bits) {
    if (!trial.words)
        return answer(bits, 1);
    const HoneWordValue *known = guarded_value(trial.words, place->address);
    return known && answer(bits, known->bits);
}

static bool run_trial(Module *m, Trial trial, Scalar s, uint32_t depth, uint32_t *fuel,
                      uint64_t *bits) {
    Shape shape = shape_of(m, s.value);
    uint32_t code = operation_of(m, s);
    Place place;
    if ((shape.kind != KIND_INT && shape.kind != KIND_BOOL) || !depth || !*fuel)
        return false;
    --*fuel;
    spend(m, 1);
    if (is_constant(m, s.value))
        return read_scalar(m, s, bits);
    if (shape.width == 32 && find_place(m, s.value, s.lane, &place))
        return word_in_trial(trial, &place, bits);
    if (code == SpvOpLoad)
        return id_in_trial(m, trial, s, bits);

    uint64_t in[4] = {0};
    uint32_t count = operand_count(m, s.value) - (code > GLSL(Bad) ? 2 : 0);
    if (!code || count > 4 ||
        !(code > GLSL(Bad) || code == SpvOpSelect || has_trait(m, s.value, TRAIT_LANEWISE)))
        return false;
    for (uint32_t i = 0; i < count; i++)
        if (!run_trial(m, trial, argument_of(m, s, i), depth - 1, fuel, &in[i]))
            return false;
    LaneOperation lane = {
        code, width_of(m, argument_of(m, s, 0)), shape.width, in[0], in[1], in[2], in[3], false};
    return evaluate_integer(&lane, bits) && answer(bits, *bits & low_bits(shape.width));
}

bool value_in_trial(Module *m, Trial trial, Scalar s, uint64_t *bits) {
    return run_trial(m, trial, s, MAX_TRIAL_DEPTH, &(uint32_t){MAX_TRIAL_OPERATIONS}, bits);
}
