/* A guard or an observation reads its words before the body runs. But a descriptor that the body
 * does not read may be stale, and a buffer may end after the last byte that it does read. So only
 * words that the body is sure to get to are readable.
 *
 * Many shaders are sure of little until they are past `if (index >= size) return`. Such tests have
 * no effect, so a copy of them can stand in front as a gate. */
#include "analysis/effects.h"
#include "analysis/execution.h"
#include "analysis/float_operations.h"
#include "cloning/clone.h"
#include "passes/guard/guard.h"

enum {
    MAX_LOOP_ROUNDS = 4
};

typedef struct BlockReads {
    WordSet words;          /* that its loads make readable */
    WordSet before_leaving; /* those of them that come before it may leave */
    uint32_t first_target;  /* where it goes in its loop's first iteration, or NONE */
    bool may_leave;         /* the invocation may end in it */
    bool only_returns;      /* perhaps through other blocks */
    WordSet on_exit;        /* what every path to its end has made readable */
} BlockReads;

/* A buffer is valid from its start, so a load vouches for all below it. But the program may be
 * writing there, and invocations that share a barrier must agree on a guard. */
static WordSet words_vouched_for(Module *m, const WordTable *table, Id inst, bool has_barrier) {
    Span span;
    if (!find_span(m, inst, &span))
        return (WordSet){0};
    spend(m, table->count / 8);
    uint32_t end = span.start.offset + span.size;
    if (!has_barrier)
        span.start.offset = 0;
    return end < 4 ? (WordSet){0} : words_between(table, span.start, end - 3);
}

static bool only_returns(const Module *m, const Block *block, const BlockReads *reads) {
    uint32_t op = opcode(m, next_of(m, block->label));
    return op == SpvOpReturn || (op == SpvOpBranch && reads[block->successors[0]].only_returns);
}

static void follow_first_iteration(Execution *e, const Block *header, BlockReads *reads) {
    Module *m = e->m;
    const Block *from = preheader_of(e->function, header), *block = header;
    forget_all_phis(e);
    while (from && block->loop == header->position && block->position > from->position) {
        take_edge(e, from, block);
        Id branch = terminator_of(m, block->label);
        uint32_t target = 0;
        uint64_t condition;
        if (opcode(m, branch) == SpvOpBranchConditional &&
            value_now(e, operand(m, branch, 0), &condition))
            target = condition ? 1 : 2;
        else if (opcode(m, branch) != SpvOpBranch)
            return;
        from = block;
        block = block_of(m, e->function, operand(m, branch, target));
        reads[from->position].first_target = block->position;
    }
}

static BlockReads *find_reads(Module *m, Function *function, const WordTable *table) {
    bool has_barrier = has_instruction(m, SpvOpControlBarrier);
    BlockReads *reads = scratch_array(m, BlockReads, function->block_count);
    /* Push constants are always there. */
    reads[0].words =
        words_between(table, (HoneWordAddress){.set = HONE_PUSH_CONSTANTS}, UINT32_MAX);
    for (uint32_t at = function->block_count; at-- > 0;) {
        BlockReads *it = &reads[at];
        for_each_inst (m, inst, function->blocks[at].label) {
            if (opcode(m, inst) == SpvOpLoad)
                it->words =
                    words_in_either(it->words, words_vouched_for(m, table, inst, has_barrier));
            if (!it->may_leave)
                it->before_leaving = it->words;
            it->may_leave |= may_end_invocation(m, inst);
        }
        it->first_target = NONE;
        it->only_returns = only_returns(m, &function->blocks[at], reads);
    }
    Execution execution = start_execution(m, function, true);
    for_each_block (m, block, function)
        if (is_loop_header(block))
            follow_first_iteration(&execution, block, reads);
    return reads;
}

static WordSet readable_on_entry(const Function *function, const BlockReads *reads,
                                 const Block *block, uint32_t gate) {
    WordSet words = block->position ? every_word() : (WordSet){0};
    for_each_predecessor (function, from, block) {
        const BlockReads *source = &reads[from->position];
        if (from->position >= block->position || (from->position < gate && block->position > gate))
            continue;
        /* An edge that the first iteration does not take comes after a whole one. */
        WordSet earlier = {0};
        if (source->first_target != NONE && source->first_target != block->position)
            earlier = reads[latch_of(function, &function->blocks[from->loop])->position].on_exit;
        words = words_in_both(words, words_in_either(source->on_exit, earlier));
    }
    return words;
}

/* For an invocation that gets to the block at `gate`. Each round sees into one more level of loops,
 * and is right by itself. */
static WordSet readable_behind(Module *m, Function *function, BlockReads *reads, uint32_t gate) {
    WordSet words = {0};
    for (uint32_t at = 0; at < function->block_count; at++)
        reads[at].on_exit = (WordSet){0};
    for (int round = 0; round < MAX_LOOP_ROUNDS; round++) {
        words = every_word();
        for_each_block (m, block, function) {
            BlockReads *it = &reads[block->position];
            WordSet on_entry = readable_on_entry(function, reads, block, gate);
            it->on_exit = words_in_either(on_entry, it->words);
            if (it->may_leave && block->position >= gate)
                words = words_in_both(words, words_in_either(on_entry, it->before_leaving));
        }
    }
    return words;
}

/* A float that is computed twice could round in two ways. */
static bool may_run_twice(Module *m, const Block *block) {
    for_each_inst (m, inst, block->label) {
        uint32_t op = opcode(m, inst);
        if (is_float_operation(m, inst) ||
            !(is_pure(m, inst) || (op == SpvOpLoad && is_plain_access(m, inst)) || op == SpvOpPhi ||
              op == SpvOpVariable || op == SpvOpSelectionMerge ||
              has_trait(m, inst, TRAIT_TERMINATOR)))
            return false;
    }
    return true;
}

Gate choose_gate(Module *m, Function *function, const WordTable *table, WordSet wanted) {
    Scope scope = enter_scope(m);
    BlockReads *reads = find_reads(m, function, table);
    Gate best = {0, readable_behind(m, function, reads, 0)};
    uint32_t furthest = 0; /* the last block with work that those before `at` branch to */
    for (uint32_t at = 1; at < function->block_count && at <= MAX_GATE_BLOCKS; at++) {
        const Block *before = &function->blocks[at - 1];
        WordSet missing = words_without(wanted, best.readable);
        if (!has_any_word(missing) || !may_run_twice(m, before))
            break;
        for_each_successor (function, successor, before)
            if (!reads[successor->position].only_returns && successor->position > furthest)
                furthest = successor->position;
        if (furthest != at)
            continue;
        WordSet readable = readable_behind(m, function, reads, at);
        if (has_any_word(words_in_both(readable, missing)))
            best = (Gate){at, readable};
    }
    leave_scope(m, scope);
    return best;
}

/* The copy still names blocks of the body: the gate's end, and those that only return. */
static void cut_from_body(Clone *clone, Id inst, Id passed) {
    Module *m = clone->m;
    for_each_id_operand (m, i, inst) {
        Id label = operand(m, inst, i);
        const Block *block =
            opcode(m, label) == SpvOpLabel ? find_block(m, clone->source, label) : NULL;
        if (!block)
            continue;
        if (!note(clone->values, label)) {
            Id stand_in = block->position == clone->end ? passed : make_block(m, clone->target);
            if (stand_in != passed)
                emit(m, stand_in, SpvOpReturn, 0, NO_OPERANDS);
            set_note(clone->values, label, stand_in);
        }
        set_operand(m, inst, i, note(clone->values, label));
    }
}

Id emit_gate(Module *m, Function *function, Gate gate, Id label) {
    if (!gate.end)
        return label;
    Scope scope = enter_scope(m);
    Clone clone = {m,
                   open_notes(m),
                   function,
                   function,
                   0,
                   gate.end,
                   .entry = make_block(m, function),
                   .has_nothing_to_fold = true};
    clone_blocks(&clone);
    Id passed = make_block(m, function);
    for (uint32_t at = 0; at < gate.end; at++) {
        if (!clone.is_copied[at])
            continue;
        cut_from_body(&clone, merge_of(m, clone.labels[at]), passed);
        cut_from_body(&clone, terminator_of(m, clone.labels[at]), passed);
    }
    emit(m, label, SpvOpBranch, 0, OPERANDS(clone.entry));
    leave_scope(m, scope);
    return passed;
}
