/* A function's control-flow graph: order, edges, nesting and dominators.
 *
 * Blocks are in structured order: every edge but a back edge leads forward, and a construct is the
 * run of blocks from its header up to its merge block.
 *
 * Building the graph also tidies the function, so that a pass which cuts an edge need only call
 * graph_changed. Blocks that nothing reaches are dropped, or emptied if a header still names them,
 * and each phi is left with exactly one value per predecessor. */
#ifndef HONE_CFG_H
#define HONE_CFG_H

#include "core/module.h"

/* Blocks name each other by position, or NONE. */
struct Block {
    Id label;
    uint32_t position;
    uint32_t *successors, *predecessors; /* without repeats; predecessors ascend */
    uint32_t successor_count, predecessor_count;

    uint32_t header;                 /* of the innermost construct around it, not its own */
    uint32_t loop;                   /* the innermost loop's header, which may be itself */
    uint32_t depth;                  /* how many constructs are around it */
    uint32_t merge, continue_target; /* if it is a header */

    uint32_t dominator;
    uint32_t preorder, dominated_count; /* in the dominator tree; the count includes itself */

    bool is_reachable, is_merge, is_continue_target, in_continue_construct;
};

INTERNAL void build_graph(Module *m, Function *function);

static inline Block *require_graph(Module *m, Function *function) {
    if (!function->graph_is_current)
        build_graph(m, function);
    return function->blocks;
}

/* The old graph stays readable until the next require_graph or for_each_block. */
static inline void graph_changed(Function *function) {
    function->graph_is_current = false;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments name variables */
#define for_each_block(m, block, function)                                                         \
    for (Block *block = require_graph(m, function),                                                \
               *block##_end = block + (function)->block_count;                                     \
         block != block##_end; block++)
#define for_each_successor(function, each, block)                                                  \
    for (Block * each, *each##_once = (function)->blocks; each##_once; each##_once = NULL)         \
        for (uint32_t each##_i = 0; each##_i < (block)->successor_count &&                         \
                                    (each = each##_once + (block)->successors[each##_i]);          \
             each##_i++)
#define for_each_predecessor(function, each, block)                                                \
    for (Block * each, *each##_once = (function)->blocks; each##_once; each##_once = NULL)         \
        for (uint32_t each##_i = 0; each##_i < (block)->predecessor_count &&                       \
                                    (each = each##_once + (block)->predecessors[each##_i]);        \
             each##_i++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* The label's block, or NULL if the graph has none. */
static inline Block *find_block(const Module *m, const Function *function, Id label) {
    uint32_t position = m->rows[label].position;
    bool is_listed = position < function->block_count && function->blocks[position].label == label;
    return is_listed ? &function->blocks[position] : NULL;
}

static inline Block *block_of(Module *m, const Function *function, Id label) {
    Block *block = find_block(m, function, label);
    if (!block)
        malformed(m, "an id is used where its definition does not reach");
    return block;
}

static inline Block *block_holding(Module *m, const Function *function, Id inst) {
    return block_of(m, function, parent_of(m, inst));
}

static inline bool dominates(const Block *a, const Block *b) {
    return b->preorder - a->preorder < a->dominated_count;
}

static inline bool is_loop_header(const Block *block) {
    return block->continue_target != NONE;
}

static inline bool construct_contains(const Block *header, const Block *block) {
    return block->position >= header->position && block->position < header->merge;
}

/* The block that branches back to a header, and the one that enters it; NULL if several do. */
static inline const Block *latch_of(const Function *function, const Block *header) {
    return &function->blocks[header->predecessors[header->predecessor_count - 1]];
}

static inline const Block *preheader_of(const Function *function, const Block *header) {
    return header->predecessor_count == 2 ? &function->blocks[header->predecessors[0]] : NULL;
}

/* The header that this block branches back to, or NULL. */
static inline const Block *loop_repeated_by(const Function *function, const Block *block) {
    for_each_successor (function, successor, block)
        if (successor->position <= block->position)
            return successor;
    return NULL;
}

static inline uint32_t outer_loop(const Function *function, const Block *header) {
    return header->header == NONE ? NONE : function->blocks[header->header].loop;
}

/* Whether `block` lies in every loop that `inner` does. */
static inline bool shares_loops_of(const Function *function, const Block *block,
                                   const Block *inner) {
    return inner->loop == NONE || construct_contains(&function->blocks[inner->loop], block);
}

static inline bool is_conditional(const Module *m, Id inst) {
    return opcode(m, inst) == SpvOpBranchConditional || opcode(m, inst) == SpvOpSwitch;
}

/* The index of a terminator's first operand that is a label. Ids after it are labels too. */
static inline uint32_t first_target(const Module *m, Id terminator) {
    if (opcode(m, terminator) == SpvOpBranch)
        return 0;
    return is_conditional(m, terminator) ? 1 : NONE;
}

static inline uint32_t next_target(const Module *m, Id terminator, uint32_t from) {
    return from == NONE ? NONE : next_id_operand(m, terminator, from);
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the argument names a variable */
#define for_each_target(m, index, terminator)                                                      \
    for (uint32_t index = next_target(m, terminator, first_target(m, terminator)); index != NONE;  \
         index = next_id_operand(m, terminator, index + 1))
/* NOLINTEND(bugprone-macro-parentheses) */

/* Whether going to `target` is going to `merge`, perhaps through an empty block. */
static inline bool breaks_out(const Module *m, Id target, Id merge) {
    Id first = next_of(m, target);
    return target == merge || (opcode(m, first) == SpvOpBranch && operand(m, first, 0) == merge);
}

/* The phi's value on the edge from `label`, or 0. */
INTERNAL Id phi_value_from(Module *m, Id phi, Id label);

/* Makes the block's terminator go to `to` wherever it went to `from`. */
INTERNAL void retarget(Module *m, Id label, Id from, Id to);

static inline bool is_live(const Function *function) {
    return function->is_root || function->call_count;
}

#endif
