/* Inlined returns are breaks out of a construct that runs once, which drivers compile with flags.
 * Where the breaks nest like the arms of ifs, they become those arms:
 *
 *     once { if (c) { a; break; } b; break; }    becomes    once { if (c) a; else b; break; }
 *
 * and with one break left, dissolve_constructs removes the construct. */
#include "passes/passes.h"

enum {
    MAX_EXITS = 12
};

/* A block that ends in a break, as it is after the joins made so far. */
typedef struct Exit {
    Id label;
    uint32_t header;
    const Block *block; /* the last of the original breaks that it stands for */
} Exit;

static bool ends_in(const Module *m, const Block *block, uint32_t op) {
    return opcode(m, terminator_of(m, block->label)) == op;
}

/* An `if` whose merge block is reached only from the ends of its arms. */
static bool is_plain_if(Module *m, const Function *function, const Block *header) {
    if (is_loop_header(header) || !ends_in(m, header, SpvOpBranchConditional))
        return false;
    for_each_predecessor (function, source, &function->blocks[header->merge])
        if (source != header &&
            (source->header != header->position || !ends_in(m, source, SpvOpBranch)))
            return false;
    return true;
}

/* Whether `first` ends one arm of an if, and `second` ends all that the other side leads to. */
static bool can_join(Module *m, const Function *function, const Block *once, Exit first,
                     Exit second) {
    const Block *header = &function->blocks[first.header];
    if (header == once || !is_plain_if(m, function, header))
        return false;
    const Block *rest = &function->blocks[header->merge];
    if (!rest->is_reachable)
        return second.header == first.header;
    return second.header == header->header && dominates(rest, second.block) &&
           (second.header == once->position ||
            is_plain_if(m, function, &function->blocks[second.header]));
}

static Id join(Module *m, Function *function, Id target, Exit first, Exit second) {
    Id label = make_block(m, function);
    for_each_phi (m, phi, target) {
        Id both = emit(m, label, SpvOpPhi, type_of(m, phi),
                       OPERANDS(phi_value_from(m, phi, first.label), first.label,
                                phi_value_from(m, phi, second.label), second.label));
        inherit_decorations(m, phi, both, FLAG_RELAXED);
        for (uint32_t i = 0; i < operand_count(m, phi); i += 2) {
            if (operand(m, phi, i + 1) == second.label) {
                set_operand(m, phi, i, both);
                set_operand(m, phi, i + 1, label);
            }
        }
    }
    emit(m, label, SpvOpBranch, 0, OPERANDS(target));
    retarget(m, first.label, target, label);
    retarget(m, second.label, target, label);
    set_operand(m, merge_of(m, function->blocks[first.header].label), 0, label);
    return label;
}

/* Joins neighbouring breaks, as a parser reduces. Returns whether one is left, at the top level. */
static bool reduce_exits(Module *m, Function *function, const Block *once, bool is_rehearsal) {
    const Block *target = &function->blocks[once->merge];
    Exit stack[MAX_EXITS];
    uint32_t count = 0;
    for_each_predecessor (function, source, target) {
        if (source == once || !construct_contains(once, source) ||
            !ends_in(m, source, SpvOpBranch) || merge_of(m, source->label))
            return false;
        stack[count++] = (Exit){source->label, source->header, source};
        for (; count > 1 && can_join(m, function, once, stack[count - 2], stack[count - 1]);
             count--) {
            Exit first = stack[count - 2], second = stack[count - 1];
            Id label = is_rehearsal ? 0 : join(m, function, target->label, first, second);
            stack[count - 2] = (Exit){label, function->blocks[first.header].header, second.block};
        }
    }
    return count == 1 && stack[0].header == once->position;
}

static bool runs_once(const Module *m, const Function *function, const Block *header) {
    if (is_loop_header(header))
        return ends_in(m, header, SpvOpBranch) &&
               !function->blocks[header->continue_target].is_reachable;
    return ends_in(m, header, SpvOpSwitch) && header->successor_count == 1;
}

bool nest_early_exits(Module *m, Function *function) {
    if (!is_enabled(m, PASS_BLOCKS) || !is_enabled(m, PASS_BRANCHES))
        return false;
    Block *blocks = require_graph(m, function);
    for (const Block *once = blocks; once != blocks + function->block_count; once++) {
        if (once->merge == NONE || !runs_once(m, function, once) ||
            function->depth + MAX_EXITS > HONE_MAX_NESTING)
            continue;
        uint32_t exits = blocks[once->merge].predecessor_count;
        if (exits > 1 && exits <= MAX_EXITS && reduce_exits(m, function, once, true)) {
            reduce_exits(m, function, once, false);
            record_fired(m, PASS_BLOCKS);
            once = &blocks[once->merge - 1]; /* the graph inside it is stale */
        }
    }
    return !function->graph_is_current;
}
