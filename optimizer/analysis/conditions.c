#include "analysis/conditions.h"

enum {
    MAX_CONNECTIVES = 12 /* looked through in one condition */
};

bool read_comparison(const Module *m, Scalar comparison, Fact *fact) {
    static const struct {
        Ordering ordering;
        bool is_reversed;
    } meanings[] = {
        {{EQUAL, UNSIGNED}, false},   {{UNEQUAL, UNSIGNED}, false}, /* OpIEqual, OpINotEqual */
        {{BELOW, UNSIGNED}, true},    {{BELOW, SIGNED}, true},      /* greater */
        {{AT_MOST, UNSIGNED}, true},  {{AT_MOST, SIGNED}, true},    /* greater or equal */
        {{BELOW, UNSIGNED}, false},   {{BELOW, SIGNED}, false},     /* less */
        {{AT_MOST, UNSIGNED}, false}, {{AT_MOST, SIGNED}, false},   /* less or equal */
    };
    uint32_t index = operation_of(m, comparison) - SpvOpIEqual;
    if (index >= sizeof meanings / sizeof *meanings)
        return false;
    bool is_reversed = meanings[index].is_reversed;
    *fact = (Fact){argument_of(m, comparison, is_reversed),
                   argument_of(m, comparison, !is_reversed), .ordering = meanings[index].ordering};
    return true;
}

typedef struct Assumption {
    Module *m;
    const Fact *facts;
    const Block *source;
    uint32_t connectives_left;
} Assumption;

static void add_fact(Assumption *a, Fact fact) {
    Fact *kept = take_scratch(a->m, sizeof fact);
    *kept = fact;
    kept->earlier = a->facts;
    kept->source = a->source;
    a->facts = kept;
}

static void assume_parts(Assumption *a, Scalar condition, bool truth);

/* `x && y`, where y is too costly to compute always, is a phi of y and of x or false. */
static void assume_short_circuit(Assumption *a, Scalar phi, bool truth) {
    Module *m = a->m;
    /* A loop's phi would speak of the round before. */
    if (operand_count(m, phi.value) != 4 ||
        opcode(m, merge_of(m, parent_of(m, phi.value))) == SpvOpLoopMerge)
        return;
    for (uint32_t side = 0; side < 4; side += 2) {
        Id header = operand(m, phi.value, side + 1), join = parent_of(m, phi.value);
        Id branch = terminator_of(m, header), merge = merge_of(m, header);
        if (opcode(m, merge) != SpvOpSelectionMerge || operand(m, merge, 0) != join ||
            opcode(m, branch) != SpvOpBranchConditional ||
            operand(m, branch, 1) == operand(m, branch, 2))
            continue;
        Scalar test = scalar_of(m, operand(m, branch, 0), 0), skipped = argument_of(m, phi, side);
        bool skips_if = operand(m, branch, 1) == join;
        uint64_t if_skipped = skips_if;
        if ((is_same_scalar(skipped, test) || read_scalar(m, skipped, &if_skipped)) &&
            if_skipped != truth) {
            assume_parts(a, test, !skips_if);
            assume_parts(a, argument_of(m, phi, 2 - side), truth);
        }
    }
}

static void assume_parts(Assumption *a, Scalar condition, bool truth) {
    Module *m = a->m;
    uint32_t code = operation_of(m, condition);
    Fact fact;
    if (read_comparison(m, condition, &fact)) {
        add_fact(a, truth ? fact : denial_of(&fact));
        return;
    }
    if (!a->connectives_left)
        return;
    a->connectives_left--;
    if (code == SpvOpLogicalNot) {
        assume_parts(a, argument_of(m, condition, 0), !truth);
    } else if (code == (truth ? SpvOpLogicalAnd : SpvOpLogicalOr)) {
        assume_parts(a, argument_of(m, condition, 0), truth);
        assume_parts(a, argument_of(m, condition, 1), truth);
    } else if (code == (truth ? SpvOpAll : SpvOpAny)) {
        Id vector = operand(m, condition.value, 0);
        for (uint32_t lane = 0; lane < shape_of(m, vector).lanes; lane++)
            assume_parts(a, scalar_of(m, vector, lane), truth);
    } else if (code == SpvOpPhi) {
        assume_short_circuit(a, condition, truth);
    } else if (code == SpvOpSelect) {
        /* (c ? x : false) && its kin: one arm cannot have this truth. */
        for (uint32_t arm = 1; arm <= 2; arm++) {
            uint64_t bits;
            if (read_scalar(m, argument_of(m, condition, arm), &bits) && bits != truth) {
                assume_parts(a, argument_of(m, condition, 0), arm == 2);
                assume_parts(a, argument_of(m, condition, 3 - arm), truth);
            }
        }
    }
}

const Fact *assume(Module *m, const Fact *facts, Scalar condition, bool truth) {
    Assumption a = {m, facts, NULL, MAX_CONNECTIVES};
    assume_parts(&a, condition, truth);
    return a.facts;
}

Conditions *find_conditions(Module *m, Function *function) {
    Block *blocks = require_graph(m, function);
    Conditions *all = scratch_array(m, Conditions, function->block_count);
    for_each_block (m, block, function) {
        Conditions *own = &all[block->position];
        /* What held on entering a loop is about values from outside it, and so holds all along. */
        if (block->is_reachable && block->predecessor_count - is_loop_header(block) == 1)
            own->on_entry = facts_on_edge(all, &blocks[block->predecessors[0]], block);
        else if (block->is_reachable && block->position)
            own->on_entry = all[block->dominator].on_entry;
        own->on_exit[0] = own->on_exit[1] = own->on_entry;
        Id branch = terminator_of(m, block->label);
        if (opcode(m, branch) != SpvOpBranchConditional || block->successor_count != 2)
            continue;
        for (int side = 0; side < 2; side++) {
            Assumption a = {m, own->on_entry, block, MAX_CONNECTIVES};
            assume_parts(&a, scalar_of(m, operand(m, branch, 0), 0), !side);
            own->on_exit[side] = a.facts;
        }
    }
    return all;
}
