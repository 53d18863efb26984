/* Each value that the counter can have
 * is a constant start, a phi of such values, or one step on from such a value. So it is a start
 * that has been stepped some number of times, and the high word's distance from its goal bounds
 * that number. */
#include "analysis/counters.h"

enum {
    MAX_STATES = 32
};

typedef struct State {
    Scalar high, low;
} State;

typedef struct Counter {
    Module *m;
    const Function *function;
    uint64_t goal, direction; /* of the high word, which moves by 1 or by -1 */
    uint64_t distance;        /* from the nearest start */
    State states[MAX_STATES];
    uint32_t state_count;
    Id step;
} Counter;

static bool add_state(Counter *c, State state) {
    for (const State *seen = c->states; seen != c->states + c->state_count; seen++)
        if (is_same_scalar(seen->high, state.high) && is_same_scalar(seen->low, state.low))
            return true;
    if (c->state_count == MAX_STATES)
        return false;
    c->states[c->state_count++] = state;
    return true;
}

static bool fixes_value(const Module *m, const Fact *fact, Scalar *s, uint64_t *bits) {
    bool is_left = read_scalar(m, fact->right, bits);
    *s = is_left ? fact->left : fact->right;
    return fact->ordering.relation == EQUAL && (is_left || read_scalar(m, fact->left, bits));
}

/* Whether `carry` is 0, but for one value of the low word before the step, where it is `amount`. */
static bool is_carry(Counter *c, Scalar carry, uint64_t amount, Scalar low) {
    Module *m = c->m;
    uint64_t if_true, if_false, ignored;
    amount &= low_bits(width_of(m, carry));
    if (operation_of(m, carry) != SpvOpSelect ||
        !read_scalar(m, argument_of(m, carry, 1), &if_true) ||
        !read_scalar(m, argument_of(m, carry, 2), &if_false) || (if_true && if_false) ||
        (if_true | if_false) != amount)
        return false;
    Scalar tested;
    for_each_fact (fact, assume(m, NULL, argument_of(m, carry, 0), if_true))
        if (fixes_value(m, fact, &tested, &ignored) &&
            is_same_scalar(without_offset(m, tested, &ignored), low))
            return true;
    return false;
}

/* With one step in all, and an odd one, the low word takes every value between two carries. */
static bool add_state_before_step(Counter *c, State state) {
    Module *m = c->m;
    uint64_t step;
    Scalar low = without_offset(m, state.low, &step);
    uint32_t code = operation_of(m, state.high);
    if (c->step || !(step & 1))
        return false;
    c->step = state.low.value;
    for (uint32_t side = 0; side < (code == SpvOpIAdd ? 2 : code == SpvOpISub); side++)
        if (is_carry(c, argument_of(m, state.high, !side),
                     code == SpvOpISub ? -c->direction : c->direction, low))
            return add_state(c, (State){argument_of(m, state.high, side), low});
    return false;
}

static bool add_states_before(Counter *c, State state) {
    Module *m = c->m;
    uint64_t high, low;
    if (read_scalar(m, state.high, &high)) {
        uint64_t distance = (c->goal - high) * c->direction & low_bits(width_of(m, state.high));
        c->distance = distance < c->distance ? distance : c->distance;
        return read_scalar(m, state.low, &low);
    }
    if (operation_of(m, state.high) != SpvOpPhi)
        return add_state_before_step(c, state);
    Id label = parent_of(m, state.high.value);
    if (operation_of(m, state.low) != SpvOpPhi || parent_of(m, state.low.value) != label ||
        operand_count(m, state.high.value) > 2 * MAX_STATES)
        return false;
    for_each_predecessor (c->function, from, block_of(m, c->function, label)) {
        State incoming = {
            scalar_of(m, phi_value_from(m, state.high.value, from->label), state.high.lane),
            scalar_of(m, phi_value_from(m, state.low.value, from->label), state.low.lane)};
        if (from->is_reachable && !add_state(c, incoming))
            return false;
    }
    return true;
}

static Countdown count_down(Counter c, State tested) {
    add_state(&c, tested);
    for (uint32_t i = 0; i < c.state_count; i++)
        if (!add_states_before(&c, c.states[i]))
            return (Countdown){0};
    /* The first carry may come at once. */
    uint32_t width = width_of(c.m, tested.low);
    bool fits = c.step && c.distance && width < 64 && c.distance - 1 <= UINT64_MAX >> width;
    return (Countdown){fits ? (c.distance - 1) << width : 0, c.step};
}

/* The two comparisons that the condition is made of, as they are when it has this truth. */
static bool read_pair(const Module *m, Scalar condition, bool truth, Fact tests[2]) {
    uint32_t code = operation_of(m, condition);
    Id vector = operand(m, condition.value, 0);
    bool is_vector = code == (truth ? SpvOpAll : SpvOpAny) && shape_of(m, vector).lanes == 2;
    if (!is_vector && code != (truth ? SpvOpLogicalAnd : SpvOpLogicalOr))
        return false;
    for (uint32_t i = 0; i < 2; i++) {
        Scalar part = is_vector ? scalar_of(m, vector, i) : argument_of(m, condition, i);
        if (!read_comparison(m, part, &tests[i]))
            return false;
        tests[i] = truth ? tests[i] : denial_of(&tests[i]);
    }
    return true;
}

Countdown countdown_to(Module *m, const Function *function, Scalar condition, bool truth) {
    Fact tests[2];
    Scalar words[2];
    uint64_t goals[2];
    if (!read_pair(m, condition, truth, tests) ||
        !fixes_value(m, &tests[0], &words[0], &goals[0]) ||
        !fixes_value(m, &tests[1], &words[1], &goals[1]))
        return (Countdown){0};
    /* Either word may be the high one, and it may count either way. */
    for (int choice = 0; choice < 4; choice++) {
        int high = choice & 1;
        Counter c = {m, function, goals[high], choice & 2 ? 1 : UINT64_MAX, .distance = UINT64_MAX};
        Countdown countdown = count_down(c, (State){words[high], words[!high]});
        if (countdown.steps)
            return countdown;
    }
    return (Countdown){0};
}
