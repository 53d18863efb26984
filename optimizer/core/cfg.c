#include "core/cfg.h"

#include "core/constants.h"

enum {
    FINISHED = 1u << 30
};

static void push_unvisited(Module *m, const Function *function, IdList *stack, Id label) {
    if (opcode(m, label) != SpvOpLabel || parent_of(m, label) != function->id)
        malformed(m, "id %u is used as a block but is not one", label);
    if (!has_flag(m, label, FLAG_VISITED))
        push(m, stack, label);
}

/* Visiting a header's merge block first, then its continue target, makes them finish first, so
 * that the reverse of this order keeps constructs together. */
static IdList structured_postorder(Module *m, const Function *function, uint32_t *edges) {
    IdList stack = {0}, order = {0};
    push(m, &stack, function->entry);
    while (stack.count) {
        Id label = pop(&stack);
        if (label & FINISHED) {
            push(m, &order, label & ~FINISHED);
            continue;
        }
        if (has_flag(m, label, FLAG_VISITED))
            continue;
        set_flag(m, label, FLAG_VISITED);
        push(m, &stack, label | FINISHED);
        Id terminator = terminator_of(m, label), merge = merge_of(m, label);
        *edges += 1; /* room for the back edge that an emptied continue target gets */
        for_each_target (m, i, terminator) {
            push_unvisited(m, function, &stack, operand(m, terminator, i));
            *edges += 1;
        }
        if (opcode(m, merge) == SpvOpLoopMerge)
            push_unvisited(m, function, &stack, operand(m, merge, 1));
        if (merge)
            push_unvisited(m, function, &stack, operand(m, merge, 0));
    }
    return order;
}

static void empty_block(Module *m, Id label, Id loop_header) {
    Id terminator = terminator_of(m, label);
    while (next_of(m, label) != terminator)
        remove_inst(m, next_of(m, label));
    if (loop_header)
        rewrite(m, terminator, SpvOpBranch, OPERANDS(loop_header));
    else
        rewrite(m, terminator, SpvOpUnreachable, NO_OPERANDS);
}

typedef struct Reach {
    bool is_reachable, is_named;
    Id continued_loop;
} Reach;

/* Lists the blocks that are reachable or that a reachable header names. */
static void list_blocks(Module *m, Function *function, const IdList *postorder) {
    Reach *reach = scratch_array(m, Reach, postorder->count);
    for (uint32_t i = 0; i < postorder->count; i++) {
        m->rows[postorder->items[i]].position = i;
        m->rows[postorder->items[i]].flags &= ~(uint32_t)FLAG_VISITED;
    }
    reach[postorder->count - 1].is_reachable = true;
    function->block_count = 0;
    for (uint32_t i = postorder->count; i-- > 0;) {
        Id label = postorder->items[i];
        if (reach[i].is_reachable) {
            Id terminator = terminator_of(m, label), merge = merge_of(m, label);
            for_each_target (m, target, terminator)
                reach[m->rows[operand(m, terminator, target)].position].is_reachable = true;
            if (merge)
                reach[m->rows[operand(m, merge, 0)].position].is_named = true;
            if (opcode(m, merge) == SpvOpLoopMerge)
                reach[m->rows[operand(m, merge, 1)].position].continued_loop = label;
        } else if (reach[i].is_named || reach[i].continued_loop) {
            empty_block(m, label, reach[i].continued_loop);
        } else {
            continue;
        }
        function->blocks[function->block_count] = (Block){.label = label,
                                                          .position = function->block_count,
                                                          .merge = NONE,
                                                          .continue_target = NONE,
                                                          .dominated_count = 1,
                                                          .is_reachable = reach[i].is_reachable};
        function->block_count++;
    }
    for (uint32_t i = 0; i < function->block_count; i++)
        m->rows[function->blocks[i].label].position = i;
}

static void link_edges(Module *m, Function *function, uint32_t *storage) {
    Block *blocks = function->blocks, *end = blocks + function->block_count;
    uint32_t *last_source = scratch_array(m, uint32_t, function->block_count);
    for (Block *block = blocks; block != end; block++) {
        block->successors = storage;
        Id terminator = terminator_of(m, block->label);
        for_each_target (m, i, terminator) {
            Block *target = block_of(m, function, operand(m, terminator, i));
            if (last_source[target->position] == block->position + 1)
                continue;
            last_source[target->position] = block->position + 1;
            block->successors[block->successor_count++] = target->position;
            target->predecessor_count++;
        }
        storage += block->successor_count;
    }
    for (Block *block = blocks; block != end; block++) {
        block->predecessors = storage;
        storage += block->predecessor_count;
        block->predecessor_count = 0;
    }
    for (Block *block = blocks; block != end; block++)
        for_each_successor (function, target, block)
            target->predecessors[target->predecessor_count++] = block->position;
}

static void open_construct(Module *m, Function *function, Block *block, Id merge) {
    Block *merge_block = block_of(m, function, operand(m, merge, 0));
    uint32_t limit = block->header == NONE ? NONE : function->blocks[block->header].merge;
    if (merge_block->position <= block->position || merge_block->position >= limit)
        unsupported(m, "its control flow is not properly nested at block %u", block->label);
    block->merge = merge_block->position;
    merge_block->is_merge = true;
    if (opcode(m, merge) != SpvOpLoopMerge)
        return;
    Block *target = block_of(m, function, operand(m, merge, 1));
    if (!construct_contains(block, target))
        unsupported(m, "loop %u's continue target lies outside it", block->label);
    block->continue_target = target->position;
    block->loop = block->position;
    target->is_continue_target = function->has_loops = true;
}

static void check_back_edges(Module *m, const Block *block) {
    uint32_t back_edges = 0, count = block->predecessor_count;
    while (back_edges < count && block->predecessors[count - 1 - back_edges] >= block->position)
        back_edges++;
    bool is_regular = back_edges == is_loop_header(block);
    if (is_regular && back_edges) {
        uint32_t latch = block->predecessors[count - 1];
        is_regular = block->position && latch >= block->continue_target && latch < block->merge;
    }
    if (!is_regular)
        unsupported(m, "its control flow is not structured at block %u", block->label);
}

static void find_nesting(Module *m, Function *function) {
    Block *blocks = function->blocks;
    uint32_t open = NONE, depth = 0;
    function->has_loops = false;
    function->depth = 0;
    for (Block *block = blocks; block != blocks + function->block_count; block++) {
        if (open != NONE && blocks[open].merge == block->position) {
            open = blocks[open].header;
            depth--;
        }
        block->header = open;
        block->depth = depth;
        function->depth = depth > function->depth ? depth : function->depth;
        block->loop = open == NONE ? NONE : blocks[open].loop;
        if (open != NONE)
            block->in_continue_construct = blocks[open].in_continue_construct ||
                                           block->position >= blocks[open].continue_target;
        Id merge = merge_of(m, block->label);
        if (merge) {
            open_construct(m, function, block, merge);
            open = block->position;
            if (++depth > HONE_MAX_NESTING)
                fail(m, HONE_ERROR_LIMIT, "its control flow nests past the limit of %u levels",
                     HONE_MAX_NESTING);
        }
        check_back_edges(m, block);
    }
}

/* One pass suffices, since back edges lead to dominators. An emptied block counts as dominated by
 * the block before it. */
static void find_dominators(Module *m, Function *function) {
    Block *blocks = function->blocks;
    blocks[0].dominator = NONE;
    for (uint32_t i = 1; i < function->block_count; i++) {
        uint32_t common = NONE, steps = 0;
        /* Latest first: a chain of exits to one block is then climbed only once. */
        for (uint32_t p = blocks[i].predecessor_count; p-- > 0;) {
            uint32_t other = blocks[i].predecessors[p];
            if (other >= i)
                continue;
            for (common = common == NONE ? other : common; common != other; steps++) {
                if (common > other)
                    common = blocks[common].dominator;
                else
                    other = blocks[other].dominator;
            }
        }
        spend(m, steps / 4);
        blocks[i].dominator = common == NONE ? i - 1 : common;
    }
    for (uint32_t i = function->block_count; i-- > 1;)
        blocks[blocks[i].dominator].dominated_count += blocks[i].dominated_count;
    uint32_t *numbered = scratch_array(m, uint32_t, function->block_count);
    for (uint32_t i = 1; i < function->block_count; i++) {
        uint32_t parent = blocks[i].dominator;
        blocks[i].preorder = blocks[parent].preorder + 1 + numbered[parent];
        numbered[parent] += blocks[i].dominated_count;
    }
}

static void check_entries(Module *m, const Function *function) {
    for (const Block *block = function->blocks; block != function->blocks + function->block_count;
         block++)
        if (block->header != NONE && !dominates(&function->blocks[block->header], block))
            unsupported(m, "its control flow enters a construct sideways at block %u",
                        block->label);
}

/* `expected[p] == phi` while predecessor p still lacks a value. */
static void repair_phi(Module *m, Function *function, const Block *block, Id phi, Id *expected) {
    spend(m, block->predecessor_count);
    for_each_predecessor (function, source, block)
        expected[source->position] = phi;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < operand_count(m, phi); i += 2) {
        const Block *source = find_block(m, function, operand(m, phi, i + 1));
        if (!source || expected[source->position] != phi)
            continue;
        expected[source->position] = 0;
        Id value = source->is_reachable ? operand(m, phi, i) : make_undef(m, type_of(m, phi));
        set_operand(m, phi, kept++, value);
        set_operand(m, phi, kept++, source->label);
    }
    truncate_operands(m, phi, kept);
    if (kept == block->predecessor_count * 2)
        return;

    IdList operands = copy_operands(m, phi, 0);
    for_each_predecessor (function, source, block) {
        if (expected[source->position] != phi)
            continue;
        if (source->is_reachable)
            malformed(m, "a phi in block %u lacks a value for a predecessor", block->label);
        push(m, &operands, make_undef(m, type_of(m, phi)));
        push(m, &operands, source->label);
    }
    rewrite(m, phi, SpvOpPhi, list_operands(&operands));
}

static void reserve_graph(Module *m, Function *function, size_t size) {
    if (function->blocks && size <= function->graph_capacity)
        return;
    size += function->blocks ? size / 2 : 0;
    function->blocks = arena_take(&m->memory, &m->memory.lasting, size);
    function->graph_capacity = (uint32_t)size;
}

/* Most shaders have no branch. */
static void build_graph_of_one_block(Module *m, Function *function) {
    reserve_graph(m, function, sizeof(Block));
    function->blocks[0] = (Block){.label = function->entry,
                                  .header = NONE,
                                  .loop = NONE,
                                  .merge = NONE,
                                  .continue_target = NONE,
                                  .dominator = NONE,
                                  .dominated_count = 1,
                                  .is_reachable = true};
    function->block_count = 1;
    function->depth = 0;
    function->has_loops = false;
    m->rows[function->entry].position = 0;
}

void build_graph(Module *m, Function *function) {
    function->graph_is_current = true;
    if (!function->entry) {
        reserve_graph(m, function, 0);
        return;
    }
    if (first_target(m, terminator_of(m, function->entry)) == NONE) {
        build_graph_of_one_block(m, function);
        return;
    }
    Scope scope = enter_scope(m);
    uint32_t edges = 0;
    IdList postorder = structured_postorder(m, function, &edges);
    spend(m, edges);
    reserve_graph(m, function, postorder.count * sizeof(Block) + 2 * edges * sizeof(uint32_t));
    list_blocks(m, function, &postorder);
    link_edges(m, function, (uint32_t *)(function->blocks + function->block_count));
    find_nesting(m, function);
    find_dominators(m, function);
    check_entries(m, function);
    Id *expected = scratch_array(m, Id, function->block_count);
    for (uint32_t i = 1; i < function->block_count; i++)
        for_each_phi (m, phi, function->blocks[i].label)
            repair_phi(m, function, &function->blocks[i], phi, expected);
    leave_scope(m, scope);
}

Id phi_value_from(Module *m, Id phi, Id label) {
    spend(m, operand_count(m, phi) / 8);
    for (uint32_t i = 0; i < operand_count(m, phi); i += 2)
        if (operand(m, phi, i + 1) == label)
            return operand(m, phi, i);
    return 0;
}

void retarget(Module *m, Id label, Id from, Id to) {
    Id terminator = terminator_of(m, label);
    spend(m, operand_count(m, terminator) / 8);
    for_each_target (m, i, terminator)
        if (operand(m, terminator, i) == from)
            set_operand(m, terminator, i, to);
}
