#include "passes/hoist/move.h"

#include "analysis/cost.h"
#include "analysis/divisions.h"
#include "cloning/builder.h"

/* A branch may have been all that kept the divisor from being 0. */
static void check_divisor(Module *m, Id division) {
    uint32_t width = shape_of(m, division).width;
    Builder b = builder_at(m, division, width);
    Id given = operand(m, division, 1), divisor = build_as(&b, b.type, given);
    Id is_undefined = build_test(&b, SpvOpIEqual, divisor, build_number(&b, 0));
    if (is_signed_division(opcode(m, division))) {
        Id least = build_number(&b, (uint64_t)1 << (width - 1));
        Id is_least = build_test(&b, SpvOpIEqual, operand(m, division, 0), least);
        Id negates = build_test(&b, SpvOpIEqual, divisor, build_number(&b, UINT64_MAX));
        Id overflows = build_test(&b, SpvOpLogicalAnd, is_least, negates);
        is_undefined = build_test(&b, SpvOpLogicalOr, is_undefined, overflows);
    }
    Id checked = build_select(&b, is_undefined, build_number(&b, 1), divisor);
    set_operand(m, division, 1, build_as(&b, type_of(m, given), checked));
}

/* Images and samplers must be made in the block that uses them. */
static void bring_handles(Module *m, Id user) {
    for_each_id_operand (m, i, user) {
        Id handle = operand(m, user, i);
        if (!type_has_flag(m, handle, FLAG_HANDLE) || !is_in_block(m, handle))
            continue;
        Id copy = make_copy(m, handle);
        insert_before(m, user, copy);
        set_operand(m, user, i, copy);
        bring_handles(m, copy);
    }
}

/* The index of the first operand from `from` on that has to move too; or NONE. */
static uint32_t operand_inside(const Loops *loops, const Loop *loop, Id inst, uint32_t from) {
    Module *m = loops->m;
    for (uint32_t i = next_id_operand(m, inst, from); i != NONE;
         i = next_id_operand(m, inst, i + 1)) {
        spend(m, 1);
        Id value = id_operand(m, inst, i);
        if (is_inside_loop(loops, loop, value) && !type_has_flag(m, value, FLAG_HANDLE))
            return i;
    }
    return NONE;
}

static uint64_t move_instruction(const Loops *loops, const Loop *loop, Id inst) {
    Module *m = loops->m;
    const Block *block = block_holding(m, loops->function, inst);
    const Loop *own = loops->around[block->position];
    uint64_t saved = cost_of(m, inst) * (own->weight - loop->outer->weight);
    move_before(m, before_loop(m, loop), inst);
    bring_handles(m, inst);
    if (is_integer_division(opcode(m, inst)) && !divisor_of(m, inst).is_safe)
        check_divisor(m, inst);
    return dominates(block, own->latch) ? 0 : saved;
}

uint64_t move_out_of_loop(const Loops *loops, const Loop *loop, Id value) {
    Module *m = loops->m;
    Scope scope = enter_scope(m);
    IdList waiting = {0}; /* pairs of an instruction and the operand to go on from */
    uint64_t saved = 0;
    if (is_inside_loop(loops, loop, value)) {
        push(m, &waiting, value);
        push(m, &waiting, 0);
    }
    while (waiting.count) {
        uint32_t from = pop(&waiting);
        Id inst = waiting.items[waiting.count - 1];
        uint32_t index = operand_inside(loops, loop, inst, from);
        if (index == NONE) {
            saved += move_instruction(loops, loop, pop(&waiting));
            continue;
        }
        push(m, &waiting, index + 1);
        push(m, &waiting, id_operand(m, inst, index));
        push(m, &waiting, 0);
    }
    leave_scope(m, scope);
    return saved;
}
