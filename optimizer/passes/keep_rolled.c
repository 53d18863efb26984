/* Marks the loops DontUnroll whose unrolling takes lavapipe long to compile and gains it nothing.
 * It compiles an access to memory lane by lane, and a round of a rolled loop costs it about what
 * two such scalars do. So short rounds need the unrolling, and long ones only pay for it. Where
 * short rounds are many, a few at a time are joined into a long one. */
#include "analysis/cost.h"
#include "analysis/divergence.h"
#include "analysis/effects.h"
#include "analysis/pointers.h"
#include "cloning/rounds.h"
#include "passes/passes.h"

typedef struct RoundCost {
    uint64_t cost;
    bool accesses_lanes;
    bool indexes_local; /* only unrolling gets such an array out of memory */
} RoundCost;

static void charge_access(const Module *m, const Notes *divergent, Id access, RoundCost *round) {
    Id pointer = operand(m, access, 0);
    if (is_own_memory(m, pointer)) {
        round->indexes_local |= is_access_chain(m, pointer);
    } else if (note(divergent, pointer)) {
        round->cost += (uint64_t)scalar_count(m, pointee_type(m, pointer)) * COST_OF_MEMORY;
        round->accesses_lanes = true;
    }
}

static RoundCost cost_of_round(Module *m, const Notes *divergent, Notes *is_counted,
                               const Loop *loop) {
    RoundCost round = {0};
    clear_notes(is_counted);
    for_each_block_in (block, loop) {
        for_each_inst (m, inst, block->label) {
            if (opcode(m, inst) != SpvOpLoad && opcode(m, inst) != SpvOpStore) {
                round.cost += cost_of(m, inst);
            } else if (!note(is_counted, operand(m, inst, 0))) {
                set_note(is_counted, operand(m, inst, 0), true);
                charge_access(m, divergent, inst, &round);
            }
        }
    }
    return round;
}

/* Such as a blur's weights, which unrolling turns into constants. */
static bool has_function_of_counter(Module *m, const Notes *divergent, const Loop *loop) {
    Scope scope = enter_scope(m);
    Notes *would_fold = open_notes(m);
    for_each_phi (m, phi, loop->header->label)
        set_note(would_fold, phi,
                 !note(divergent, phi) &&
                     is_constant(m, phi_value_from(m, phi, loop->preheader->label)));
    bool has_function = false;
    for_each_block_in (block, loop) {
        for_each_inst (m, inst, block->label) {
            if (opcode(m, inst) == SpvOpPhi || !is_pure(m, inst))
                continue;
            bool folds = true;
            for_each_id_operand (m, i, inst)
                folds &= note(would_fold, id_operand(m, inst, i)) ||
                         !is_in_block(m, id_operand(m, inst, i));
            set_note(would_fold, inst, folds);
            has_function |= folds && cost_of(m, inst) >= COST_OF_FUNCTION;
        }
    }
    leave_scope(m, scope);
    return has_function;
}

/* As few as make a long round; or as many as may be joined. */
static uint32_t rounds_to_join(const Module *m, const Loop *loop, uint64_t cost) {
    uint32_t rounds = loop->trips - 1, count = 1;
    if (rounds > MOST_ROUNDS_UNROLLED || !has_straight_rounds(m, loop))
        return count;
    int64_t size = size_of_loop(m, loop);
    for (uint32_t more = 2; more <= rounds / FEWEST_JOINED_ROUNDS; more++)
        if (rounds % more == 0 && count * cost < LONG_ROUND &&
            (more - 1) * size <= m->budgets.versions)
            count = more;
    return count;
}

bool keep_loops_rolled(Module *m, Function *function, const Loops *loops) {
    if (!is_enabled(m, PASS_KEEP_ROLLED))
        return false;
    const Notes *divergent = find_divergent_values(m, function);
    Notes *is_counted = open_notes(m);
    bool has_marked = false;
    for_each_loop (loop, loops) {
        Id merge = merge_of(m, loop->header->label);
        /* With one round, the unrolled loop is the shorter. */
        if (loop->trips <= 2 || literal(m, merge, 2) != SpvLoopControlMaskNone)
            continue;
        RoundCost round = cost_of_round(m, divergent, is_counted, loop);
        uint32_t count = rounds_to_join(m, loop, round.cost);
        if (!round.accesses_lanes || round.indexes_local ||
            count * round.cost < CHEAPEST_ROLLED_ROUND ||
            has_function_of_counter(m, divergent, loop))
            continue;
        set_operand(m, merge, 2, SpvLoopControlDontUnrollMask);
        if (count > 1) {
            m->budgets.versions -= (count - 1) * size_of_loop(m, loop);
            join_rounds(m, loop, count);
        }
        has_marked = true;
    }
    if (has_marked)
        record_fired(m, PASS_KEEP_ROLLED);
    return has_marked;
}
