#include "analysis/readable.h"

#include "analysis/effects.h"
#include "analysis/execution.h"
#include "analysis/uniform_words.h"

enum {
    MAX_READABLE = 32, /* entries that are looked at */
    MAX_HANDLE_STEPS = 4
};

static Id descriptor_used_by(const Module *m, Id inst) {
    Id source = operand(m, inst, 0);
    uint32_t op = opcode(m, inst);
    if (type_has_flag(m, source, FLAG_HANDLE) && type_has_flag(m, inst, FLAG_PLAIN) &&
        op != SpvOpPhi) {
        for (int steps = 0; steps < MAX_HANDLE_STEPS && type_has_flag(m, source, FLAG_HANDLE);
             steps++)
            source = opcode(m, source) == SpvOpPhi ? 0 : operand(m, source, 0);
    } else if ((op == SpvOpLoad || op == SpvOpStore || op == SpvOpArrayLength) &&
               is_buffer_storage(storage_class(m, source))) {
        source = base_of(m, source);
    } else {
        return 0;
    }
    bool is_one = opcode(m, source) == SpvOpVariable && !is_in_block(m, source) &&
                  !is_descriptor_array(m, source);
    return is_one ? source : 0;
}

/* The farthest block that each construct branches to; NONE if the invocation may end in it. */
static uint32_t *find_farthest_exits(Module *m, Function *function, bool *may_end) {
    uint32_t *farthest = scratch_array(m, uint32_t, function->block_count);
    for (uint32_t at = function->block_count; at-- > 0;) {
        const Block *block = &function->blocks[at];
        if (!block->is_reachable)
            continue;
        for_each_inst (m, inst, block->label)
            may_end[at] |= inst != terminator_of(m, block->label) && may_end_invocation(m, inst);
        if (may_end[at] || !block->successor_count)
            farthest[at] = NONE;
        for_each_successor (function, successor, block)
            if (successor->position > farthest[at])
                farthest[at] = successor->position;
        if (block->header != NONE && farthest[at] > farthest[block->header])
            farthest[block->header] = farthest[at];
    }
    return farthest;
}

/* Where a block goes when it first runs, if that is sure. */
static const Block *first_successor(Execution *e, const Block *block) {
    Module *m = e->m;
    Id branch = terminator_of(m, block->label);
    if (opcode(m, branch) == SpvOpBranch)
        return block_of(m, e->function, operand(m, branch, 0));
    const Block *preheader = is_loop_header(block) ? preheader_of(e->function, block) : NULL;
    if (!preheader || opcode(m, branch) != SpvOpBranchConditional)
        return NULL;
    uint64_t condition;
    forget_all_phis(e);
    take_edge(e, preheader, block);
    if (!value_now(e, operand(m, branch, 0), &condition))
        return NULL;
    return block_of(m, e->function, operand(m, branch, condition ? 1 : 2));
}

/* For each block, the earliest of its dominators from which it is sure to be reached and run. */
static void find_certainty(Module *m, Function *function, const Block **sure_from) {
    Scope scope = enter_scope(m);
    bool *may_end = scratch_array(m, bool, function->block_count);
    const uint32_t *farthest = find_farthest_exits(m, function, may_end);
    Execution execution = start_execution(m, function, true);
    for_each_block (m, block, function) {
        uint32_t at = block->position;
        if (!sure_from[at] || may_end[at])
            sure_from[at] = block;
        if (may_end[at] || !block->is_reachable)
            continue;
        const Block *next = first_successor(&execution, block);
        if (next && next->position > at && next->dominator == at)
            sure_from[next->position] = sure_from[at];
        if (block->merge != NONE && farthest[at] == block->merge &&
            dominates(block, &function->blocks[block->merge]))
            sure_from[block->merge] = sure_from[at];
    }
    leave_scope(m, scope);
}

static const Readable *earliest_cover(const Readable *list, Id variable, uint32_t end) {
    const Readable *cover = NULL;
    for (int seen = 0; list && seen < MAX_READABLE; seen++, list = list->next)
        if (list->variable == variable && list->end >= end)
            cover = list;
    return cover;
}

static void add_readable(Module *m, Readable **list, Readable more) {
    Readable *entry = *list;
    for (int seen = 0; entry && entry->variable != more.variable; entry = entry->next)
        if (++seen == MAX_READABLE)
            return;
    if (!entry) {
        more.next = *list;
        entry = *list = memcpy(take_scratch(m, sizeof more), &more, sizeof more);
    }
    if (more.end > entry->end)
        entry->end = more.end;
}

/* Joins a block's own entries to its dominator's, without those that add nothing. */
static void inherit_readable(Readable **list, Readable *inherited) {
    while (*list) {
        if (earliest_cover(inherited, (*list)->variable, (*list)->end))
            *list = (*list)->next;
        else
            list = &(*list)->next;
    }
    *list = inherited;
}

Readable **find_readable(Module *m, Function *function) {
    Readable **lists = scratch_array(m, Readable *, function->block_count);
    const Block **sure_from = scratch_array(m, const Block *, function->block_count);
    find_certainty(m, function, sure_from);
    for_each_block (m, block, function) {
        const Block *from = sure_from[block->position];
        for_each_inst (m, inst, block->label) {
            Readable use = {descriptor_used_by(m, inst), 0, from, NULL};
            Span span;
            if (use.variable && find_span(m, inst, &span))
                use.end = span.start.offset + span.size;
            if (use.variable)
                add_readable(m, &lists[from->position], use);
        }
    }
    for_each_block (m, block, function)
        if (block->position && block->is_reachable)
            inherit_readable(&lists[block->position], lists[block->dominator]);
    return lists;
}

/* An aggregate may reach past its span, as a struct does whose members are out of order. */
static bool find_whole_span(Module *m, Id load, Span *span) {
    return shape_of(m, load).lanes && find_span(m, load, span) && span->size;
}

const Block *readable_from(Module *m, const Readable *list, Id inst) {
    Id variable = descriptor_used_by(m, inst);
    Span span = {0};
    /* After a varying index, only robust access keeps a load inside its buffer. */
    bool needs_bytes = opcode(m, inst) == SpvOpLoad && !m->options->has_robust_buffers;
    if (!variable || (needs_bytes && !find_whole_span(m, inst, &span)))
        return NULL;
    const Readable *cover = earliest_cover(list, variable, span.start.offset + span.size);
    return cover ? cover->from : NULL;
}
