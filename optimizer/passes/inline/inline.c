/* Inlines calls. The callee is cloned with its arguments in place of its parameters, so that only
 * the blocks they can reach are copied. With more than one return, the copy sits in a construct
 * that runs once, and each return becomes a break out of it. */
#include "passes/inline/inline.h"

#include "cloning/clone.h"
#include "cloning/returns.h"

enum {
    NESTING_TO_SPARE = 32
};

/* What is around a call. */
enum {
    IN_CONTINUE_CONSTRUCT = 1, /* which must always reach its back edge */
    CANNOT_SPLIT = 2,
    IS_NESTED = 4, /* it was cloned in this run */
    IN_LOOP = 8,
    DEPTH_SHIFT = 4, /* above the flags: how many constructs are around the block */
};

typedef struct Inliner {
    Module *m;
    Function *caller;
    Inlining *inlining;
    Notes *values; /* what stands for each of the callee's */
    InlineDepth depth;
    IdList blocks;      /* pairs of a label and its context */
    IdList all_labels;  /* those, and the second halves of split blocks */
    IdList moved_exits; /* pairs of a split block's label and the label that now ends it */
    IdList inlined;     /* the callee of each call that is gone */
} Inliner;

static void add_block(Inliner *in, Id label, uint32_t context) {
    push(in->m, &in->blocks, label);
    push(in->m, &in->blocks, context);
    push(in->m, &in->all_labels, label);
}

static uint32_t context_of(const Function *function, const Block *block) {
    bool is_stuck = is_loop_header(block) && (block->continue_target == block->position ||
                                              !can_move_branch_out_of_header(function, block));
    return (block->depth + is_loop_header(block)) << DEPTH_SHIFT |
           (block->in_continue_construct ? IN_CONTINUE_CONSTRUCT : 0) |
           (is_stuck ? CANNOT_SPLIT : 0) | (block->loop != NONE ? IN_LOOP : 0);
}

static bool is_straight(const Module *m, const Function *function) {
    return function->block_count == 1 && is_return(m, terminator_of(m, function->entry));
}

/* What a parameter says about memory is lost with it, unless its argument says the same. A physical
 * address may alias anything as it is. */
static bool would_lose_qualifier(Module *m, Id call, const Function *callee) {
    static const SpvDecoration qualifiers[] = {SpvDecorationCoherent, SpvDecorationVolatile,
                                               SpvDecorationRestrict, SpvDecorationAliased};
    uint32_t index = 1;
    for_each_inst (m, parameter, callee->id) {
        Id argument = base_of(m, operand(m, call, index++));
        if (!has_flag(m, parameter, FLAG_OTHER_DECORATION))
            continue;
        bool is_address = storage_class(m, parameter) == SpvStorageClassPhysicalStorageBuffer;
        for (size_t i = 0; i < sizeof qualifiers / sizeof *qualifiers - is_address; i++)
            if (find_decoration(m, parameter, qualifiers[i]) &&
                !find_decoration(m, argument, qualifiers[i]))
                return true;
    }
    return false;
}

/* But for any return from a loop. */
static bool is_wanted(Inliner *in, Id call, uint32_t context) {
    Module *m = in->m;
    Function *callee = callee_of(m, call);
    const Summary *summary = summary_of(m, in->inlining, callee);
    require_graph(m, callee);
    if (!callee->entry || (context & IS_NESTED && in->depth != INLINE_ALL_LEVELS) ||
        would_lose_qualifier(m, call, callee))
        return false;
    if (is_straight(m, callee))
        return (in->depth != INLINE_SMALL_LEAVES ||
                (summary->size <= SMALL_LEAF && !callee->callees.count)) &&
               should_inline(m, in->inlining, call, context & IN_LOOP);
    /* Specialization will copy the caller, and most of a dispatching function is then never
     * reached. */
    if (awaits_values(m) && in->caller->call_count > 1 && summary->size > SMALL_LEAF)
        return false;
    /* Its returns would need a phi. */
    bool is_void = opcode(m, type_of(m, call)) == SpvOpTypeVoid;
    if (in->depth == INLINE_SMALL_LEAVES || context & CANNOT_SPLIT ||
        (context & IN_CONTINUE_CONSTRUCT && summary->may_end_abruptly) ||
        (context >> DEPTH_SHIFT) + callee->depth + NESTING_TO_SPARE > HONE_MAX_NESTING ||
        !(is_void || type_has_flag(m, call, FLAG_STORABLE)))
        return false;
    return should_inline(m, in->inlining, call, context & IN_LOOP);
}

static bool returns_from_its_loop(const Inliner *in, Id call) {
    return summary_of(in->m, in->inlining, callee_of(in->m, call))->returns_from_loop;
}

IdList callees_to_prepare(Module *m, Function *function, Inlining *inlining) {
    Inliner in = {m, function, inlining, .depth = INLINE_ONE_LEVEL};
    IdList callees = {0};
    for_each_block (m, block, function) {
        for_each_inst (m, call, block->label) {
            if (opcode(m, call) != SpvOpFunctionCall)
                continue;
            Summary *summary = summary_of(m, inlining, callee_of(m, call));
            if (summary->returns_from_loop && !summary->was_offered &&
                is_wanted(&in, call, context_of(function, block))) {
                summary->was_offered = true;
                push(m, &callees, callee_of(m, call)->id);
            }
        }
    }
    return callees;
}

static void bind_arguments(Inliner *in, Id call, const Function *callee) {
    Module *m = in->m;
    uint32_t index = 1;
    clear_notes(in->values);
    for_each_inst (m, parameter, callee->id) {
        Id argument = operand(m, call, index++);
        if (!argument)
            malformed(m, "a call lacks an argument");
        inherit_non_uniform(m, parameter, argument);
        set_note(in->values, parameter, argument);
    }
}

static bool may_pass_constants(const Module *m, Id call) {
    for (uint32_t i = 1; i < operand_count(m, call); i++) {
        Id argument = operand(m, call, i);
        if (is_constant(m, argument) ||
            (type_has_flag(m, argument, FLAG_STORABLE) && shape_of(m, argument).lanes != 1 &&
             opcode(m, argument) != SpvOpLoad && opcode(m, argument) != SpvOpFunctionParameter))
            return true;
    }
    return false;
}

static void give_result(Module *m, Id call, Id value) {
    if (opcode(m, type_of(m, call)) == SpvOpTypeVoid)
        remove_inst(m, call);
    else
        replace(m, call, value ? value : make_undef(m, type_of(m, call)));
}

/* Where a block goes next if it has no choice and starts no loop; or 0. */
static Id only_successor(const Module *m, Id label) {
    Id ending = terminator_of(m, label);
    uint32_t target = first_target(m, ending);
    bool has_choice = target == NONE || operand_count(m, ending) != target + 1;
    return has_choice || opcode(m, merge_of(m, label)) == SpvOpLoopMerge
               ? 0
               : operand(m, ending, target);
}

/* Whether the copy runs straight to a return: it had no branch that the arguments left open. */
static bool is_one_path(const Module *m, Id label) {
    while (only_successor(m, label))
        label = only_successor(m, label);
    return is_return(m, terminator_of(m, label));
}

static void splice_in_place(Module *m, Id call, Id label) {
    for (;; label = only_successor(m, label)) {
        for (Id end = end_of_body(m, label); next_of(m, label) != end;)
            move_before(m, call, next_of(m, label));
        if (!only_successor(m, label))
            break;
    }
    give_result(m, call, operand(m, terminator_of(m, label), 0));
}

/* Moves the call and all after it to a new block. The walk sets their parents as it passes. */
static Id split_at(Module *m, Function *function, Id call, Id label) {
    Id tail = make_block(m, function), before = previous_of(m, call),
       last = terminator_of(m, label);
    m->rows[before].next = label;
    m->rows[label].previous = before;
    m->rows[call].previous = m->rows[last].next = tail;
    m->rows[tail].next = call;
    m->rows[tail].previous = last;
    m->rows[call].parent = tail;
    if (opcode(m, merge_of(m, tail)) == SpvOpLoopMerge)
        move_before(m, label, merge_of(m, tail));
    return tail;
}

typedef struct Returns {
    IdList edges; /* pairs of a value and a label, as in a phi */
    bool are_nested, are_in_switch;
} Returns;

static Returns redirect_returns(Inliner *in, const Clone *clone, Id tail, uint32_t context) {
    Module *m = in->m;
    const Function *callee = clone->source;
    bool *is_in_switch = scratch_array(m, bool, callee->block_count);
    Returns returns = {0};
    for (uint32_t i = 0; i < callee->block_count; i++) {
        const Block *block = &callee->blocks[i];
        if (!clone->is_copied[i])
            continue;
        Id label = clone->labels[i], ending = terminator_of(m, label);
        uint32_t outer_depth = ((context >> DEPTH_SHIFT) + (callee->depth > 0)) << DEPTH_SHIFT;
        add_block(in, label,
                  outer_depth + ((context & (IN_CONTINUE_CONSTRUCT | IN_LOOP)) | IS_NESTED |
                                 context_of(callee, block)));
        is_in_switch[i] = opcode(m, ending) == SpvOpSwitch ||
                          (block->header != NONE && is_in_switch[block->header]);
        if (!is_return(m, ending))
            continue;
        push(m, &returns.edges, operand(m, ending, 0));
        push(m, &returns.edges, label);
        returns.are_nested |= block->header != NONE;
        returns.are_in_switch |= is_in_switch[i];
        rewrite(m, ending, SpvOpBranch, OPERANDS(tail));
    }
    return returns;
}

/* A break inside a switch leaves only the switch, unless it leaves a loop. */
static Id wrap(Module *m, Function *caller, Id body, Id tail, bool as_loop) {
    Id wrapper = make_block(m, caller);
    if (as_loop) {
        Id never = make_dead_end(m, caller);
        emit(m, wrapper, SpvOpLoopMerge, 0, OPERANDS(tail, never, SpvLoopControlMaskNone));
        emit(m, wrapper, SpvOpBranch, 0, OPERANDS(body));
    } else {
        emit(m, wrapper, SpvOpSelectionMerge, 0, OPERANDS(tail, SpvSelectionControlMaskNone));
        emit(m, wrapper, SpvOpSwitch, 0, OPERANDS(make_uint(m, 0), body));
    }
    return wrapper;
}

static Id splice_blocks(Inliner *in, Id call, Id label, const Clone *clone, uint32_t context) {
    Module *m = in->m;
    Id tail = split_at(m, in->caller, call, label), start = clone->entry;
    push(m, &in->all_labels, tail);
    Returns returns = redirect_returns(in, clone, tail, context);
    if (returns.are_nested)
        start = wrap(m, in->caller, start, tail, returns.are_in_switch);
    emit(m, label, SpvOpBranch, 0, OPERANDS(start));

    Id value = returns.edges.count ? returns.edges.items[0] : 0;
    if (returns.edges.count > 2 && opcode(m, type_of(m, call)) != SpvOpTypeVoid)
        value = emit(m, call, SpvOpPhi, type_of(m, call), list_operands(&returns.edges));
    give_result(m, call, value);
    return tail;
}

/* Returns the block that now holds what followed the call. */
static Id inline_call(Inliner *in, Id call, Id label, uint32_t context) {
    Module *m = in->m;
    Function *callee = callee_of(m, call);
    require_graph(m, callee);
    bool was_current = in->caller->graph_is_current;
    bind_arguments(in, call, callee);
    Clone clone = {m,
                   in->values,
                   callee,
                   in->caller,
                   0,
                   callee->block_count,
                   .entry = make_block(m, in->caller)};
    clone.has_nothing_to_fold = callee->is_simplified && !may_pass_constants(m, call);
    clone_blocks(&clone);
    if (callee->call_count > 1 || callee->is_root)
        m->budgets.inlining -= clone.instructions;
    bool has_calls = callee->callees.count;
    release_call(m, callee);
    record_fired(m, PASS_INLINE);
    push(m, &in->inlined, callee->id);
    /* Calls in the copy are found only if it is a block of its own. */
    bool goes_deeper = has_calls && in->depth == INLINE_ALL_LEVELS && !(context & CANNOT_SPLIT);
    if (!is_one_path(m, clone.entry) || goes_deeper)
        return splice_blocks(in, call, label, &clone, context);
    splice_in_place(m, call, clone.entry);
    in->caller->graph_is_current = was_current;
    return label;
}

static void inline_in_block(Inliner *in, Id label, uint32_t context) {
    Module *m = in->m;
    Id current = label;
    for (Id inst = next_of(m, label); inst != current; inst = next_of(m, inst)) {
        m->rows[inst].parent = current;
        if (opcode(m, inst) == SpvOpFunctionCall && !returns_from_its_loop(in, inst) &&
            is_wanted(in, inst, context))
            current = inline_call(in, inst, current, context);
    }
    if (current != label) {
        push(m, &in->moved_exits, label);
        push(m, &in->moved_exits, current);
    }
}

static void repair_phis(Inliner *in) {
    Module *m = in->m;
    clear_notes(in->values);
    for (uint32_t i = 0; i < in->moved_exits.count; i += 2)
        set_note(in->values, in->moved_exits.items[i], in->moved_exits.items[i + 1]);
    for (uint32_t i = 0; i < in->all_labels.count; i++)
        for_each_phi (m, phi, in->all_labels.items[i])
            for (uint32_t at = 1; at < operand_count(m, phi); at += 2)
                set_operand(m, phi, at, cloned_value(m, in->values, operand(m, phi, at)));
}

bool inline_calls(Module *m, Function *function, Inlining *inlining, InlineDepth depth) {
    Inliner in = {m, function, inlining, open_notes(m), .depth = depth};
    for_each_block (m, block, function)
        add_block(&in, block->label, context_of(function, block));
    for (uint32_t i = 0; i < in.blocks.count; i += 2)
        inline_in_block(&in, in.blocks.items[i], in.blocks.items[i + 1]);
    forget_released_calls(m, function, &in.inlined);
    if (in.moved_exits.count) {
        repair_phis(&in);
        dissolve_constructs(m, function);
        function->handles_may_have_strayed = true;
    }
    return in.inlined.count;
}
