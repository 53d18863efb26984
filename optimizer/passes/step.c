/* A product that is linear in a loop's counter becomes a counter itself, with the sums that only it
 * feeds:
 *
 *     for (i = 0; ...; i++) a[base + i * stride]   =   for (k = base; ...; k += stride) a[k]
 *
 * Products by constants stay, since drivers learn alignment from them, and so do loops that a
 * driver may unroll. */
#include "analysis/cost.h"
#include "analysis/pressure.h"
#include "analysis/users.h"
#include "cloning/builder.h"
#include "passes/passes.h"

static bool is_steppable(const Loops *loops, const Loop *loop, Id inst, Linear *linear) {
    Module *m = loops->m;
    return shape_of(m, inst).lanes == 1 && loop_around(loops, inst) == loop &&
           opcode(m, inst) != SpvOpPhi && !has_flag(m, inst, FLAG_DECORATED) &&
           find_linear(loops, loop, scalar_of(m, inst, 0), linear);
}

static bool step_product(const Loop *loop, Pressure *pressure, const Notes *users, Id product) {
    const Loops *loops = pressure->loops;
    Module *m = loops->m;
    Linear linear, wider;
    if (!is_steppable(loops, loop, product, &linear) ||
        is_constant(m, linear.nodes[linear.nodes[linear.count - 1].right].value.value))
        return false;
    Id value = product;
    uint64_t cost = cost_of(m, product);
    for (int steps = 0; steps < MAX_LINEAR_NODES; steps++) {
        Id user = sole_user(users, value);
        if (user && !is_in_block(m, user))
            return false; /* it went with another product */
        if (!is_steppable(loops, loop, user, &wider))
            break;
        value = user;
        linear = wider;
        cost += cost_of(m, user);
    }
    /* One multiply-add that all invocations share costs what a step does. */
    if (cost <= COST_OF_PRODUCT + 1 && !note(pressure->divergent, product))
        return false;
    if (!take_registers(pressure, loop, registers_of(pressure, value)))
        return false;
    Builder b = builder_at(m, before_loop(m, loop), shape_of(m, value).width);
    Id counter = add_loop_counter(m, loop, build_progression(&b, &linear));
    b.before = value;
    replace(m, value, build_as(&b, type_of(m, value), counter));
    m->outcome.savings.work += (cost - 1) * loop->weight;
    return true;
}

bool step_linear_values(Module *m, Function *function, const Loops *loops) {
    if (!is_enabled(m, PASS_STEP))
        return false;
    IdList products = {0};
    for_each_block (m, block, function)
        if (loops->around[block->position]->depth && !loops->around[block->position]->trips)
            for_each_inst (m, inst, block->label)
                if (opcode(m, inst) == SpvOpIMul)
                    push(m, &products, inst);
    if (!products.count)
        return false;
    Pressure pressure = find_pressure(loops);
    Notes *users = find_sole_users(m, function);
    bool changed = false;
    for (uint32_t i = 0; i < products.count; i++) {
        Id product = products.items[i];
        if (is_in_block(m, product))
            changed |= step_product(loop_around(loops, product), &pressure, users, product);
    }
    if (changed)
        record_fired(m, PASS_STEP);
    return changed;
}
