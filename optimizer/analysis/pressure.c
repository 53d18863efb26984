/* A value lives from its definition to its last use in the order of the blocks, and to the end of
 * any loop that it is used in but comes from outside of. */
#include "analysis/pressure.h"

#include "analysis/divergence.h"
#include "analysis/pointers.h"

uint32_t registers_of(const Pressure *pressure, Id value) {
    const Module *m = pressure->loops->m;
    uint32_t scalars = 0;
    if (is_access_chain(m, value))
        scalars = note(pressure->divergent, value) ? 1 : 0;
    else if (type_has_flag(m, value, FLAG_STORABLE))
        scalars = scalar_count(m, type_of(m, value)) * (shape_of(m, value).width == 64 ? 2 : 1);
    scalars = scalars < MAX_ARRAY_SCALARS ? scalars : MAX_ARRAY_SCALARS;
    return scalars * (note(pressure->divergent, value) ? REGISTER : UNIFORM_REGISTER);
}

static Id without_bitcast(const Module *m, Id value) {
    return opcode(m, value) == SpvOpBitcast ? operand(m, value, 0) : value;
}

typedef struct Lifetimes {
    const Loops *loops;
    uint32_t *block_ends; /* times count instructions */
    Notes *last_uses;
} Lifetimes;

static void add_use(Lifetimes *l, Id value, const Block *block, uint32_t time) {
    if (!is_in_block(l->loops->m, value))
        return;
    const Loop *loop = l->loops->around[block->position];
    const Loop *shared = shared_loop(loop, loop_around(l->loops, value));
    if (shared != loop)
        time = l->block_ends[loop_at_depth(loop, shared->depth + 1)->header->merge - 1];
    if (time > note(l->last_uses, value))
        set_note(l->last_uses, value, time);
}

static void find_last_uses(Lifetimes *l) {
    Module *m = l->loops->m;
    Function *function = l->loops->function;
    uint32_t time = 0;
    for_each_block (m, block, function) {
        for_each_inst (m, inst, block->label) {
            time++;
            for_each_id_operand (m, i, inst) {
                Id value = without_bitcast(m, id_operand(m, inst, i));
                if (opcode(m, inst) != SpvOpPhi) {
                    add_use(l, value, block, time);
                } else if (i % 2 == 0) {
                    const Block *from = block_of(m, function, operand(m, inst, i + 1));
                    add_use(l, value, from, l->block_ends[from->position]);
                }
            }
        }
    }
}

static void find_peaks(Pressure *pressure) {
    const Loops *loops = pressure->loops;
    Module *m = loops->m;
    Scope scope = enter_scope(m);
    Lifetimes l = {loops, scratch_array(m, uint32_t, loops->function->block_count), open_notes(m)};
    uint32_t time = 0, live = 0;
    for_each_block (m, block, loops->function) {
        for_each_inst (m, inst, block->label)
            time++;
        l.block_ends[block->position] = time;
    }
    find_last_uses(&l);
    uint32_t *freed_at = scratch_array(m, uint32_t, time + 1);
    time = 0;
    for_each_block (m, block, loops->function) {
        uint32_t *peak = &pressure->peak[loops->around[block->position] - loops->items];
        for_each_inst (m, inst, block->label) {
            live -= freed_at[++time];
            if (note(l.last_uses, inst) > time) {
                live += registers_of(pressure, inst);
                freed_at[note(l.last_uses, inst)] += registers_of(pressure, inst);
            }
            *peak = live > *peak ? live : *peak;
        }
    }
    leave_scope(m, scope);
}

static void raise_outer_peak(Pressure *pressure, const Loop *loop) {
    const Loop *items = pressure->loops->items;
    uint32_t peak = pressure->peak[loop - items] + pressure->added[loop->outer - items];
    if (peak > pressure->peak[loop->outer - items])
        pressure->peak[loop->outer - items] = peak;
}

Pressure find_pressure(const Loops *loops) {
    Module *m = loops->m;
    Pressure pressure = {loops, find_divergent_values(m, loops->function), 0,
                         scratch_array(m, uint32_t, loops->count),
                         scratch_array(m, uint32_t, loops->count)};
    find_peaks(&pressure);
    for (uint32_t i = loops->count; i-- > 1;)
        raise_outer_peak(&pressure, &loops->items[i]);
    Function *function = loops->function;
    if (!function->register_limit)
        function->register_limit = register_limit(pressure.peak[0]);
    pressure.limit = function->register_limit;
    return pressure;
}

bool take_registers(Pressure *pressure, const Loop *loop, uint32_t registers) {
    const Loop *items = pressure->loops->items;
    uint32_t needed = pressure->peak[loop - items] + registers;
    for (const Loop *outer = loop->outer; outer; outer = outer->outer)
        needed += pressure->added[outer - items];
    if (registers && needed > pressure->limit)
        return false;
    pressure->added[loop - items] += registers;
    pressure->peak[loop - items] += registers;
    for (; loop->outer; loop = loop->outer)
        raise_outer_peak(pressure, loop);
    return true;
}
