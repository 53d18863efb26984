/* WebGPU's compilers give a loop a counter that ends it after 2^64 rounds, since a driver may
 * assume that loops end, and drop a bounds check on that ground. No run is that long, so the
 * counter never changes a result. It goes where the loop is proven to end without it. */
#include "analysis/counters.h"
#include "analysis/execution.h"
#include "passes/passes.h"

/* A century of rounds, at one a nanosecond. */
#define BEYOND_ANY_RUN ((uint64_t)1 << 62)

/* Whether the block leaves its loop when a counter that each round steps runs out, and which way
 * its branch goes then. */
static bool tests_counter(Module *m, const Function *function, const Block *block,
                          bool *leaves_if) {
    Id branch = terminator_of(m, block->label);
    if (block->loop == NONE || opcode(m, branch) != SpvOpBranchConditional)
        return false;
    const Block *header = &function->blocks[block->loop];
    Id merge = function->blocks[header->merge].label;
    *leaves_if = breaks_out(m, operand(m, branch, 1), merge);
    if (*leaves_if == breaks_out(m, operand(m, branch, 2), merge) ||
        !dominates(block, latch_of(function, header)))
        return false;
    Countdown countdown =
        countdown_to(m, function, scalar_of(m, operand(m, branch, 0), 0), *leaves_if);
    if (countdown.steps < BEYOND_ANY_RUN || !is_in_block(m, countdown.step))
        return false;
    const Block *stepped_in = block_holding(m, function, countdown.step);
    return stepped_in->loop == block->loop && dominates(stepped_in, latch_of(function, header));
}

bool has_loop_counters(Module *m, Function *function) {
    bool leaves_if;
    if (is_enabled(m, PASS_LOOP_GUARDS) && function->has_loops)
        for_each_block (m, block, function)
            if (tests_counter(m, function, block, &leaves_if))
                return true;
    return false;
}

bool remove_loop_counters(Module *m, Function *function, const Ranges *ranges) {
    if (!is_enabled(m, PASS_LOOP_GUARDS) || !function->has_loops)
        return false;
    IdList tests = {0};
    bool *has_counter = scratch_array(m, bool, function->block_count), leaves_if;
    for_each_block (m, block, function) {
        if (tests_counter(m, function, block, &leaves_if)) {
            push(m, &tests, block->position);
            push(m, &tests, leaves_if);
            has_counter[block->loop] = true;
        }
    }
    if (!tests.count)
        return false;

    /* An outer loop with no end of its own might be waiting for an inner one's counter. */
    bool *ends = scratch_array(m, bool, function->block_count);
    bool *is_safe_inside = scratch_array(m, bool, function->block_count);
    Execution execution = start_execution(m, function, true);
    for_each_block (m, header, function) {
        uint32_t at = header->position, outer = outer_loop(function, header);
        if (!is_loop_header(header) || (outer != NONE && !is_safe_inside[outer]))
            continue;
        /* A bound that no run reaches is just another counter. */
        ends[at] = ranges->rounds[at] < BEYOND_ANY_RUN ||
                   !latch_of(function, header)->is_reachable ||
                   count_trips(&execution, header, MAX_TRIPS);
        is_safe_inside[at] = ends[at] || has_counter[at];
    }
    bool changed = false;
    while (tests.count) {
        leaves_if = pop(&tests);
        const Block *block = &function->blocks[pop(&tests)];
        if (!ends[block->loop])
            continue;
        Id stays = make_bool(m, !leaves_if);
        set_operand(m, terminator_of(m, block->label), 0, stays);
        record_fired(m, PASS_LOOP_GUARDS);
        changed = true;
    }
    return changed;
}
