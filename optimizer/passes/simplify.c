/* The one forward walk. Each instruction in turn meets the rules, then load and store elimination,
 * then value numbering. A branch on a constant is cut as it is met, so that the blocks behind it
 * are skipped and later phis see only the edges that remain. */
#include "analysis/effects.h"
#include "analysis/unset.h"
#include "core/table.h"
#include "passes/memory.h"
#include "passes/passes.h"
#include "passes/value_numbering.h"
#include "rules/routes.h"

enum {
    MAX_PHI_WEB = 16
};

typedef struct Walk {
    Module *m;
    Function *function;
    bool *is_live;   /* per block */
    Id *only_target; /* per block, if its branch was decided */
    Numbering numbering;
    MemoryWalk memory;
    bool made_work;
} Walk;

static bool is_edge_live(Walk *w, Id from, const Block *to) {
    const Block *source = block_of(w->m, w->function, from);
    if (source->position >= to->position)
        return source->is_reachable;
    Id only = w->only_target[source->position];
    return w->is_live[source->position] && (!only || only == to->label);
}

/* The one value that reaches a phi, or 0. A filler may stand for a constant. */
static Id sole_value(Walk *w, Id phi, const Block *block) {
    Module *m = w->m;
    Id sole = 0, filler = 0;
    for (uint32_t i = 0; i < operand_count(m, phi); i += 2) {
        Id value = operand(m, phi, i);
        if (value == phi || value == sole || !is_edge_live(w, operand(m, phi, i + 1), block))
            continue;
        if (is_filler(m, value))
            filler = value;
        else if (sole)
            return 0;
        else
            sole = value;
    }
    if (!sole)
        return filler;
    return !filler || is_constant(m, sole) ? sole : 0;
}

/* The one value that enters a group of phis which otherwise only feed each other, or 0. */
static Id sole_value_of_web(Module *m, Id phi, const Block *header, const Function *function) {
    Id web[MAX_PHI_WEB] = {phi}, sole = 0;
    uint32_t count = 1;
    for (uint32_t at = 0; at < count; at++) {
        spend(m, operand_count(m, web[at]) / 2);
        for (uint32_t i = 0; i < operand_count(m, web[at]); i += 2) {
            Id value = operand(m, web[at], i);
            uint32_t seen = 0;
            while (seen < count && web[seen] != value)
                seen++;
            if (seen < count || value == sole)
                continue;
            const Block *block = find_block(m, function, parent_of(m, value));
            bool is_inner_phi =
                opcode(m, value) == SpvOpPhi && block && construct_contains(header, block);
            if (is_inner_phi && count < MAX_PHI_WEB)
                web[count++] = value;
            else if (!is_inner_phi && !sole)
                sole = value;
            else
                return 0;
        }
    }
    return sole;
}

static bool replace_phi(Module *m, Id phi, Id value) {
    if (!value)
        return false;
    replace(m, phi, value);
    record_fired(m, PASS_IDENTITIES);
    return true;
}

/* Whether it reads only some lanes of a vector that is computed lane by lane. */
static bool may_drop_lanes(const Module *m, Id inst) {
    uint32_t op = opcode(m, inst);
    if (op != SpvOpCompositeExtract && op != SpvOpVectorShuffle && op != SpvOpCompositeInsert)
        return false;
    Id source = operand(m, inst, op == SpvOpCompositeInsert);
    return op != SpvOpCompositeExtract
               ? opcode(m, source) != SpvOpLoad
               : has_trait(m, source, TRAIT_TOTAL) || opcode(m, source) == SpvOpPhi;
}

/* Whether the ranges of integers could decide it. */
static bool may_be_safety_check(const Module *m, Id inst) {
    uint32_t code = code_of(m, inst);
    return is_integer_comparison(code) || is_integer_division(code) ||
           code == SpvOpShiftRightArithmetic ||
           (code >= GLSL(UMin) && code <= GLSL(SClamp) && shape_of(m, inst).kind == KIND_INT);
}

static void simplify_instruction(Walk *w, Id inst, const Block *block) {
    Module *m = w->m;
    if (opcode(m, inst) == SpvOpPhi) {
        if (!is_enabled(m, PASS_IDENTITIES))
            return;
        if (shape_of(m, inst).kind == KIND_BOOL && settle_short_circuit(m, inst))
            record_fired(m, PASS_IDENTITIES);
        replace_phi(m, inst, sole_value(w, inst, block));
        return;
    }
    if (apply_rules(m, inst, NULL) != inst)
        return;
    if (!is_pure(m, inst)) {
        w->function->loads_arrays |= type_has_flag(m, inst, FLAG_HAS_ARRAY);
        if (!is_enabled(m, PASS_MEMORY))
            return;
        memory_visit(&w->memory, inst);
        if (opcode(m, inst) != SpvOpCompositeExtract || apply_rules(m, inst, NULL) != inst)
            return;
    }
    w->function->may_have_dead_lanes |= may_drop_lanes(m, inst);
    w->function->may_have_safety_checks |= may_be_safety_check(m, inst);
    if (is_enabled(m, PASS_VALUE_NUMBERING))
        number_value(&w->numbering, inst, block);
}

static void leave_block(Walk *w, const Block *block) {
    Module *m = w->m;
    Id terminator = terminator_of(m, block->label);
    Id target = is_enabled(m, PASS_BRANCHES) ? decided_target(m, terminator) : 0;
    /* A loop keeps its back edge here; dissolve_constructs deals with one that is never taken. */
    const Block *repeated = loop_repeated_by(w->function, block);
    if (target && operand_count(m, terminator) > 2 && (!repeated || repeated->label == target)) {
        take_only(m, terminator, target);
        w->only_target[block->position] = target;
        w->is_live[block_of(m, w->function, target)->position] = true;
        graph_changed(w->function);
        return;
    }
    for_each_successor (w->function, successor, block)
        w->is_live[successor->position] = true;
}

/* A header's phis were met before the values that come back round the loop. */
static void revisit_loop_phis(Walk *w) {
    Module *m = w->m;
    Function *function = w->function;
    for (Block *block = function->blocks; block != function->blocks + function->block_count;
         block++)
        if (is_loop_header(block) && w->is_live[block->position])
            for_each_phi (m, phi, block->label)
                w->made_work |= replace_phi(m, phi, sole_value_of_web(m, phi, block, function));
}

bool simplify(Module *m, Function *function) {
    require_graph(m, function);
    Walk w = {.m = m,
              .function = function,
              .is_live = scratch_array(m, bool, function->block_count),
              .only_target = scratch_array(m, Id, function->block_count),
              .numbering = {.m = m, .function = function},
              .memory = {m, function, .notes = open_notes(m)}};
    reserve_table(m, &m->memory.scratch, &w.numbering.values, function->value_count);
    w.is_live[0] = true;
    function->loads_arrays = function->may_have_dead_lanes = function->may_have_safety_checks =
        false;
    for_each_block (m, block, function) {
        if (!w.is_live[block->position])
            continue;
        memory_enter_block(&w.memory, block);
        for_each_inst (m, inst, block->label)
            simplify_instruction(&w, inst, block);
        leave_block(&w, block);
    }
    if (function->has_loops && is_enabled(m, PASS_IDENTITIES))
        revisit_loop_phis(&w);
    function->value_count = w.numbering.values.count;
    /* Cutting edges only adds to dominance, which lets more values be reused. */
    return w.made_work || !function->graph_is_current;
}
