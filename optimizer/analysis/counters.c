/* The facts must say that the high word has a certain value. Each value that the counter can have
 * is a constant start, a phi of such values, or one step on from such a value. So it is a start
 * that has been stepped some number of times, and the high word's distance from its goal bounds
 * that number. */
#include "analysis/counters.h"

enum {
    MAX_STATES = 32
};

/* A counter of one word has it for both. */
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
    bool has_step;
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
    if (c->has_step || !(step & 1))
        return false;
    c->has_step = true;
    if (is_same_scalar(state.high, state.low))
        return step == (c->direction & low_bits(width_of(m, low))) &&
               add_state(c, (State){low, low});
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
    if (operation_of(m, state.low) != SpvOpPhi || parent_of(m, state.low.value) != label)
        return false;
    for_each_predecessor (c->function, from, block_of(m, c->function, label)) {
        State incoming = {
            scalar_of(m, phi_value_from(m, state.high.value, from->label), state.high.lane),
            scalar_of(m, phi_value_from(m, state.low.value, from->label), state.low.lane)};
        bool keeps_form =
            is_same_scalar(incoming.high, incoming.low) == is_same_scalar(state.high, state.low) ||
            is_constant(m, incoming.high.value);
        if (from->is_reachable && !(keeps_form && add_state(c, incoming)))
            return false;
    }
    return true;
}

static uint64_t steps_to_goal(Counter c, State tested) {
    add_state(&c, tested);
    for (uint32_t i = 0; i < c.state_count; i++)
        if (!add_states_before(&c, c.states[i]))
            return 0;
    if (!c.has_step || !c.distance || is_same_scalar(tested.high, tested.low))
        return c.has_step ? c.distance : 0;
    /* The first carry may come at once. */
    uint32_t width = width_of(c.m, tested.low);
    return width < 64 && c.distance - 1 <= UINT64_MAX >> width ? (c.distance - 1) << width : 0;
}

uint64_t steps_before(Module *m, const Function *function, const Fact *facts) {
    uint64_t most = 0, goal, ignored;
    State tested;
    for_each_fact (high, facts) {
        for_each_fact (low, fixes_value(m, high, &tested.high, &goal) ? facts : NULL) {
            for (int sign = -1; sign <= 1 && fixes_value(m, low, &tested.low, &ignored);
                 sign += 2) {
                Counter c = {m, function, goal, (uint64_t)sign, .distance = UINT64_MAX};
                uint64_t steps = steps_to_goal(c, tested);
                most = steps > most ? steps : most;
            }
        }
    }
    return most;
}
