/* Removes constructs that no longer choose or repeat: a selection with one way in, and a loop that
 * never goes round. Such a construct must stay while something breaks out of it. */
#include "passes/passes.h"
#include "rules/rules.h"

/* Whether control gets from `header` to `target` only by running off the end of a block at the
 * construct's top level. Inner constructs that were dissolved no longer count. */
static bool is_reached_plainly(Module *m, const Function *function, const Block *header,
                               const Block *target) {
    const Block *only = NULL;
    for_each_predecessor (function, source, target) {
        if (!source->is_reachable || source->position >= target->position)
            continue;
        if (only)
            return false;
        only = source;
    }
    if (!only || only == header)
        return true;
    if (opcode(m, terminator_of(m, only->label)) != SpvOpBranch)
        return false;
    for (; only != header; only = &function->blocks[only->header]) {
        spend(m, 1);
        if (merge_of(m, only->label) || only->header == NONE)
            return false;
    }
    return true;
}

static void dissolve(Module *m, Function *function, const Block *header) {
    Id terminator = terminator_of(m, header->label);
    remove_inst(m, merge_of(m, header->label));
    if (opcode(m, terminator) == SpvOpSwitch)
        rewrite(m, terminator, SpvOpBranch, OPERANDS(operand(m, terminator, 1)));
    graph_changed(function);
    record_fired(m, PASS_BRANCHES);
}

/* A decided `if` that is still left early needs a branch that may follow its merge instruction. A
 * switch will do unless it would capture breaks out of another. */
static void restore_condition(Module *m, Function *function, const Block *header) {
    Id branch = terminator_of(m, header->label), target = operand(m, branch, 0);
    uint32_t outer = header->header;
    while (outer != header->loop &&
           opcode(m, terminator_of(m, function->blocks[outer].label)) != SpvOpSwitch)
        outer = function->blocks[outer].header;
    if (outer == header->loop)
        rewrite(m, branch, SpvOpSwitch, OPERANDS(make_uint(m, 0), target));
    else
        rewrite(m, branch, SpvOpBranchConditional,
                OPERANDS(make_bool(m, true), target, make_dead_end(m, function)));
}

/* do { ... } while (false): the continue construct becomes the end of the body. */
static bool cut_untaken_back_edge(Module *m, Function *function, const Block *header) {
    const Block *latch = latch_of(function, header);
    const Block *target = &function->blocks[header->continue_target];
    Id terminator = terminator_of(m, latch->label), exit = decided_target(m, terminator);
    if (!exit || exit == header->label ||
        (target != header &&
         (header->successor_count > 1 || !is_reached_plainly(m, function, header, target))))
        return false;
    take_only(m, terminator, exit);
    Id dead_end = make_dead_end(m, function);
    set_operand(m, merge_of(m, header->label), 1, dead_end);
    return true;
}

/* if (c) break; needs no construct: the header can branch out of the loop itself. */
static void thread_break(Module *m, Function *function, const Block *header) {
    Id terminator = terminator_of(m, header->label);
    if (header->header == NONE || header->header != header->loop || header->successor_count != 2 ||
        header->in_continue_construct || opcode(m, terminator) != SpvOpBranchConditional ||
        literal(m, merge_of(m, header->label), 1))
        return;
    const Block *after = &function->blocks[function->blocks[header->loop].merge];
    Id exit = after->label;
    /* A phi's copies would move out of the arm, and be made in every round. The loop's first test
     * usually passes on values as they are. */
    if (opcode(m, next_of(m, exit)) == SpvOpPhi && after->predecessor_count &&
        after->predecessors[0] < header->position)
        return;
    for_each_successor (function, arm, header) {
        Id branch = next_of(m, arm->label);
        if (arm->predecessor_count != 1 || arm->is_merge || arm->is_continue_target ||
            opcode(m, branch) != SpvOpBranch || operand(m, branch, 0) != exit ||
            !is_reached_plainly(m, function, header, &function->blocks[header->merge]))
            continue;
        const Block *other =
            &function->blocks[header->successors[0] + header->successors[1] - arm->position];
        if (other->label == exit)
            return;
        remove_inst(m, merge_of(m, header->label));
        retarget(m, header->label, arm->label, exit);
        redirect_uses(m, arm->label, header->label);
        /* The stale graph still lists the arm, which the loop must not take for a way out. */
        rewrite(m, branch, SpvOpUnreachable, NO_OPERANDS);
        graph_changed(function);
        record_fired(m, PASS_BLOCKS);
        return;
    }
}

static bool visit_header(Module *m, Function *function, const Block *header) {
    Id terminator = terminator_of(m, header->label);
    bool goes_one_way = opcode(m, terminator) == SpvOpBranch ||
                        (opcode(m, terminator) == SpvOpSwitch && operand_count(m, terminator) == 2);
    bool is_decided_if = opcode(m, terminator) == SpvOpBranch && !is_loop_header(header);
    if (is_loop_header(header) && function->blocks[header->continue_target].is_reachable)
        return is_enabled(m, PASS_BRANCHES) && cut_untaken_back_edge(m, function, header);
    if (!goes_one_way) {
        if (!is_loop_header(header) && is_enabled(m, PASS_BLOCKS))
            thread_break(m, function, header);
        return false;
    }
    if ((is_enabled(m, PASS_BRANCHES) || is_decided_if) &&
        is_reached_plainly(m, function, header, &function->blocks[header->merge]))
        dissolve(m, function, header);
    else if (is_decided_if)
        restore_condition(m, function, header);
    return false;
}

bool dissolve_constructs(Module *m, Function *function) {
    Block *blocks = require_graph(m, function);
    bool cut_an_edge = false;
    for (uint32_t i = function->block_count; i-- > 0;)
        if (blocks[i].merge != NONE)
            cut_an_edge |= visit_header(m, function, &blocks[i]);
    return cut_an_edge;
}
