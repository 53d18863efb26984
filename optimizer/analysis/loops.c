#include "analysis/loops.h"

#include "analysis/execution.h"

static uint32_t likely_rounds(uint32_t trips) {
    if (!trips)
        return GUESSED_ROUNDS;
    /* The last trip only fails the test. */
    uint32_t rounds = trips > 1 ? trips - 1 : 1;
    return rounds < MOST_COUNTED_ROUNDS ? rounds : MOST_COUNTED_ROUNDS;
}

static const Loop *add_loop(Loops *loops, Execution *execution, const Block *header,
                            const Loop *outer) {
    const Function *function = loops->function;
    const Block *preheader = preheader_of(function, header), *latch = latch_of(function, header);
    if (!preheader || !preheader->is_reachable || preheader->loop != outer_loop(function, header) ||
        !latch->is_reachable || outer->depth == MAX_LOOP_DEPTH)
        return outer;
    uint32_t trips = count_trips(execution, header, MAX_TRIPS);
    uint32_t control = literal(loops->m, merge_of(loops->m, header->label), 2);
    Loop *loop = &loops->items[loops->count++];
    *loop = (Loop){header,
                   preheader,
                   latch,
                   outer,
                   outer->depth + 1,
                   trips,
                   trips && !(control & SpvLoopControlDontUnrollMask),
                   outer->weight * likely_rounds(trips)};
    return loop;
}

Loops find_loops(Module *m, Function *function) {
    uint32_t headers = 0;
    for_each_block (m, block, function)
        headers += is_loop_header(block);
    Loops loops = {m, function, scratch_array(m, Loop, headers + 1), 1,
                   scratch_array(m, const Loop *, function->block_count)};
    loops.items[0].weight = 1;
    Scope scope = enter_scope(m);
    Execution execution = start_execution(m, function, true);
    for_each_block (m, block, function) {
        const Loop *loop = block->header == NONE ? loops.items : loops.around[block->header];
        if (is_loop_header(block))
            loop = add_loop(&loops, &execution, block, loop);
        loops.around[block->position] = loop;
    }
    leave_scope(m, scope);
    return loops;
}

int64_t size_of_loop(const Module *m, const Loop *loop) {
    int64_t size = 0;
    for_each_block_in (block, loop)
        for_each_inst (m, inst, block->label)
            size++;
    return size;
}
