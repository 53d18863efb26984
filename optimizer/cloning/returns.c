#include "cloning/returns.h"

#include "cloning/demote.h"
#include "core/constants.h"

typedef struct Hoisting {
    Module *m;
    Function *function;
    Id returning, result; /* variables; no result for a void function */
    Id *exits;            /* per loop header, its new merge block */
} Hoisting;

static bool returns_from_loop(const Module *m, const Block *block) {
    return block->loop != NONE && is_return(m, terminator_of(m, block->label));
}

bool has_return_in_loop(Module *m, Function *function) {
    for_each_block (m, block, function)
        if (returns_from_loop(m, block))
            return true;
    return false;
}

static void go_on_returning(Hoisting *h, Id label, uint32_t loop) {
    Module *m = h->m;
    if (loop != NONE) {
        emit(m, label, SpvOpBranch, 0, OPERANDS(h->exits[loop]));
    } else if (h->result) {
        Id value = emit(m, label, SpvOpLoad, pointee_type(m, h->result), OPERANDS(h->result));
        emit(m, label, SpvOpReturnValue, 0, OPERANDS(value));
    } else {
        emit(m, label, SpvOpReturn, 0, NO_OPERANDS);
    }
}

/* exit: if (returning) leave; else go to the old merge block. */
static void add_exit(Hoisting *h, const Block *header) {
    Module *m = h->m;
    Function *function = h->function;
    const Block *merge = &function->blocks[header->merge];
    Id exit = h->exits[header->position] = make_block(m, function), leave = exit;
    set_operand(m, merge_of(m, header->label), 0, exit);
    if (merge->is_reachable) {
        for_each_predecessor (function, source, merge)
            if (construct_contains(header, source))
                retarget(m, source->label, merge->label, exit);
        Id stay = make_block(m, function);
        leave = make_block(m, function);
        Id flag = emit(m, exit, SpvOpLoad, bool_type(m, 1), OPERANDS(h->returning));
        emit(m, exit, SpvOpSelectionMerge, 0, OPERANDS(stay, SpvSelectionControlMaskNone));
        emit(m, exit, SpvOpBranchConditional, 0, OPERANDS(flag, leave, stay));
        emit(m, stay, SpvOpBranch, 0, OPERANDS(merge->label));
    }
    go_on_returning(h, leave, outer_loop(function, header));
}

static void break_instead(Hoisting *h, const Block *block) {
    Module *m = h->m;
    Id terminator = terminator_of(m, block->label);
    emit(m, terminator, SpvOpStore, 0, OPERANDS(h->returning, make_bool(m, true)));
    if (h->result && opcode(m, terminator) == SpvOpReturnValue)
        emit(m, terminator, SpvOpStore, 0, OPERANDS(h->result, operand(m, terminator, 0)));
    rewrite(m, terminator, SpvOpBranch, OPERANDS(h->exits[block->loop]));
}

bool hoist_returns_out_of_loops(Module *m, Function *function) {
    Block *blocks = require_graph(m, function), *end = blocks + function->block_count;
    bool *holds_return = scratch_array(m, bool, function->block_count);
    for (const Block *block = blocks; block != end; block++)
        if (returns_from_loop(m, block))
            for (uint32_t loop = block->loop; loop != NONE && !holds_return[loop];
                 loop = outer_loop(function, &blocks[loop]))
                holds_return[loop] = true;

    Id result_type = type_of(m, function->id);
    bool is_void = opcode(m, result_type) == SpvOpTypeVoid;
    if ((!is_void && !can_demote(m, result_type)) ||
        !demote_loop_results(m, function, holds_return))
        return false;

    Hoisting h = {m, function, .exits = scratch_array(m, Id, function->block_count)};
    h.result = is_void ? 0 : make_carrier(m, function, result_type);
    h.returning = make_local(m, function, bool_type(m, 1));
    rewrite(m, h.returning, SpvOpVariable, OPERANDS(SpvStorageClassFunction, make_bool(m, false)));
    for (const Block *block = blocks; block != end; block++) {
        if (holds_return[block->position])
            add_exit(&h, block);
        else if (returns_from_loop(m, block))
            break_instead(&h, block);
    }
    return true;
}
