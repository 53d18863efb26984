#include "analysis/linear.h"

typedef struct LinearSearch {
    const Loops *loops;
    const Loop *loop;
    Linear *linear;
    uint32_t nodes_left;
    bool has_counter;
} LinearSearch;

static bool is_fixed_in_loop(const LinearSearch *s, Scalar value) {
    return !is_inside_loop(s->loops, s->loop, value.value);
}

static uint32_t add_linear(LinearSearch *s, Scalar value);

static uint32_t add_node(LinearSearch *s, LinearNode node, Scalar left, Scalar right) {
    node.left = add_linear(s, left);
    node.right = node.left == NONE ? NONE : add_linear(s, right);
    if (node.right == NONE)
        return NONE;
    s->linear->nodes[s->linear->count] = node;
    return s->linear->count++;
}

static uint32_t add_counter(LinearSearch *s, Scalar phi) {
    Module *m = s->loops->m;
    Scalar start = scalar_of(m, phi_value_from(m, phi.value, s->loop->preheader->label), phi.lane);
    Scalar next = scalar_of(m, phi_value_from(m, phi.value, s->loop->latch->label), phi.lane);
    uint32_t code = operation_of(m, next);
    if (code != SpvOpIAdd && code != SpvOpISub)
        return NONE;
    uint32_t side = code == SpvOpIAdd && !is_same_scalar(argument_of(m, next, 0), phi);
    Scalar step = argument_of(m, next, !side);
    if (!is_same_scalar(argument_of(m, next, side), phi) || !is_fixed_in_loop(s, step))
        return NONE;
    s->has_counter = true;
    return add_node(s, (LinearNode){LINEAR_COUNTER, phi, .counts_down = code == SpvOpISub}, start,
                    step);
}

/* Returns the value's node, or NONE. */
static uint32_t add_linear(LinearSearch *s, Scalar value) {
    Module *m = s->loops->m;
    /* An undefined value may be another at each use. */
    if (!s->nodes_left || shape_of(m, value.value).kind != KIND_INT ||
        opcode(m, value.value) == SpvOpUndef)
        return NONE;
    s->nodes_left--;
    if (is_fixed_in_loop(s, value)) {
        s->linear->nodes[s->linear->count] = (LinearNode){LINEAR_FIXED, value, NONE, NONE, false};
        return s->linear->count++;
    }
    uint32_t code = operation_of(m, value);
    if (code == SpvOpPhi)
        return parent_of(m, value.value) == s->loop->header->label ? add_counter(s, value) : NONE;
    Scalar left = argument_of(m, value, 0), right = argument_of(m, value, 1);
    uint64_t count;
    if (code == SpvOpIAdd)
        return add_node(s, (LinearNode){LINEAR_SUM, .value = value}, left, right);
    if (code == SpvOpISub)
        return add_node(s, (LinearNode){LINEAR_DIFFERENCE, .value = value}, left, right);
    if (code == SpvOpIMul && is_fixed_in_loop(s, right))
        return add_node(s, (LinearNode){LINEAR_PRODUCT, .value = value}, left, right);
    if (code == SpvOpIMul && is_fixed_in_loop(s, left))
        return add_node(s, (LinearNode){LINEAR_PRODUCT, .value = value}, right, left);
    if (code == SpvOpShiftLeftLogical && read_scalar(m, right, &count) &&
        count < width_of(m, value) && width_of(m, right) == width_of(m, value))
        return add_node(s, (LinearNode){LINEAR_SHIFT, .value = value}, left, right);
    return NONE;
}

bool find_linear(const Loops *loops, const Loop *loop, Scalar value, Linear *linear) {
    LinearSearch search = {loops, loop, linear, MAX_LINEAR_NODES, false};
    linear->count = 0;
    return add_linear(&search, value) != NONE && search.has_counter;
}

bool is_likely_to_fall(const Module *m, const Linear *linear) {
    int directions[MAX_LINEAR_NODES] = {0};
    for (uint32_t i = 0; i < linear->count; i++) {
        const LinearNode *node = &linear->nodes[i];
        if (node->kind == LINEAR_FIXED)
            continue;
        Scalar right = linear->nodes[node->right].value;
        uint64_t bits;
        int sign =
            read_scalar(m, right, &bits) && sign_extend(bits, width_of(m, right)) < 0 ? -1 : 1;
        if (node->kind == LINEAR_COUNTER)
            directions[i] = node->counts_down ? -sign : sign;
        else if (node->kind == LINEAR_SUM)
            directions[i] = directions[node->left] + directions[node->right];
        else if (node->kind == LINEAR_DIFFERENCE)
            directions[i] = directions[node->left] - directions[node->right];
        else
            directions[i] = directions[node->left] * sign;
    }
    return directions[linear->count - 1] < 0;
}
