#include "analysis/inference.h"

#include "analysis/induction.h"
#include "analysis/pointers.h"
#include "analysis/workgroup.h"

enum {
    MAX_SWEEPS = 5 /* each carries a loop's bounds into the loops inside it */
};

static uint32_t ranged_lanes(const Module *m, Id inst) {
    Shape shape = shape_of(m, inst);
    return shape.kind == KIND_INT || shape.kind == KIND_BOOL ? shape.lanes : 0;
}

/* An undefined value may be another at each use, and a variable starts with one unless it has an
 * initializer. */
static bool may_be_unstable(const Ranges *r, Id inst) {
    Module *m = r->m;
    uint32_t op = opcode(m, inst);
    if (op == SpvOpLoad)
        return is_own_memory(m, operand(m, inst, 0)) &&
               !is_constant(m, operand(m, base_of(m, operand(m, inst, 0)), 1));
    for (uint32_t i = 2; op == SpvOpVectorShuffle && i < operand_count(m, inst); i++)
        if (literal(m, inst, i) == NONE)
            return true;
    for_each_id_operand (m, i, inst)
        if (!is_stable(r, (Scalar){operand(m, inst, i), 0}))
            return true;
    return false;
}

/* Returns whether a loop carries an unstable value into a phi that is not marked yet. */
static bool mark_unstable_values(Ranges *r, bool marks_loop_phis) {
    bool again = false;
    for_each_block (r->m, block, r->function) {
        for_each_inst (r->m, inst, block->label)
            if (type_of(r->m, inst) &&
                (may_be_unstable(r, inst) ||
                 (marks_loop_phis && is_loop_header(block) && opcode(r->m, inst) == SpvOpPhi)))
                add_note_bits(r->places, inst, IS_UNSTABLE);
        const Block *header = loop_repeated_by(r->function, block);
        if (header)
            for_each_phi (r->m, phi, header->label)
                again |= !(note(r->places, phi) & IS_UNSTABLE) && may_be_unstable(r, phi);
    }
    return again;
}

static void make_table(Ranges *r) {
    Module *m = r->m;
    uint32_t count = 0;
    for_each_block (m, block, r->function) {
        for_each_inst (m, inst, block->label) {
            uint32_t lanes = ranged_lanes(m, inst), op = opcode(m, inst);
            if (!lanes)
                continue;
            add_note_bits(r->places, inst, (count + 1) << PLACE_SHIFT);
            count += lanes;
            for (uint32_t i = 0; is_integer_comparison(op) && i < 2 * lanes; i++)
                add_note_bits(r->places, argument_of(m, (Scalar){inst, i / 2}, i % 2).value,
                              IS_COMPARED);
        }
    }
    r->lanes = take_scratch(m, count * sizeof(Range));
    for_each_block (m, block, r->function)
        for_each_inst (m, inst, block->label)
            for (uint32_t lane = 0;
                 note(r->places, inst) >> PLACE_SHIFT && lane < ranged_lanes(m, inst); lane++)
                *range_in_table(r, (Scalar){inst, lane}) = any_value(shape_of(m, inst).width);
}

Range truth_given(const Ranges *r, const Fact *facts, Scalar condition) {
    Fact claim;
    return read_comparison(r->m, condition, &claim) ? truth_of(r, facts, &claim)
                                                    : range_given(r, NULL, condition);
}

/* Each arm counts only under the condition that picks it. */
static Range range_of_select(const Ranges *r, const Fact *facts, Scalar s) {
    Module *m = r->m;
    Scope scope = enter_scope(m);
    Scalar condition = argument_of(m, s, 0);
    Range truth = truth_given(r, facts, condition), arms[2];
    for (uint32_t arm = 0; arm < 2; arm++)
        arms[arm] = range_given(r, assume(m, facts, condition, arm), argument_of(m, s, 2 - arm));
    leave_scope(m, scope);
    return is_single(&truth) ? arms[truth.ones & 1] : either(&arms[0], &arms[1]);
}

static Range range_of_phi(const Ranges *r, const Block *block, Scalar s) {
    Range range = any_value(width_of(r->m, s));
    for (uint32_t i = 0; i < operand_count(r->m, s.value); i += 2) {
        const Block *from = block_of(r->m, r->function, operand(r->m, s.value, i + 1));
        Range incoming =
            range_given(r, facts_on_edge(r->conditions, from, block), argument_of(r->m, s, i));
        range = i ? either(&range, &incoming) : incoming;
    }
    return range;
}

static Range range_of_reduction(const Ranges *r, Scalar s, bool is_any) {
    Id vector = operand(r->m, s.value, 0);
    Range terms[2] = {exactly(1, !is_any)};
    for (uint32_t lane = 0; lane < shape_of(r->m, vector).lanes; lane++) {
        terms[1] = range_given(r, NULL, scalar_of(r->m, vector, lane));
        terms[0] = range_of_operation(is_any ? SpvOpLogicalOr : SpvOpLogicalAnd, 1, terms);
    }
    return terms[0];
}

static Range range_of_load(const Ranges *r, Scalar s, const Range *known) {
    const uint32_t *size = r->m->input.workgroup_size;
    LocalId id = size[LOCAL_INDEX] ? local_id_of(r->m, s) : LOCAL_ID_COUNT;
    return id < LOCAL_ID_COUNT ? within(known, UNSIGNED, 0, size[id] - 1) : *known;
}

/* a - b does not wrap where a test has shown that 0 <= b <= a. */
static Range narrow_difference(const Ranges *r, const Fact *facts, Scalar s, const Range *terms,
                               const Range *range) {
    for (Signedness order = UNSIGNED; facts && order <= (Signedness)is_natural(&terms[1]);
         order++) {
        Fact claim = {argument_of(r->m, s, 1), argument_of(r->m, s, 0),
                      .ordering = {AT_MOST, order}};
        if (truth_of(r, facts, &claim).ones)
            return within(range, UNSIGNED, 0,
                          terms[0].in[UNSIGNED].high - terms[1].in[UNSIGNED].low);
    }
    return *range;
}

static Range range_of_definition(const Ranges *r, const Block *block, Scalar s,
                                 const Range *known) {
    const Fact *facts = r->conditions[block->position].on_entry;
    uint32_t code = operation_of(r->m, s), count = ranged_arguments(code);
    if (count) {
        Range arguments[3];
        for (uint32_t i = 0; i < count; i++)
            arguments[i] = range_given(r, facts, argument_of(r->m, s, i));
        Range range = range_of_operation(code, known->width, arguments);
        return code == SpvOpISub ? narrow_difference(r, facts, s, arguments, &range) : range;
    }
    switch (code) {
    case SpvOpPhi:
        return is_loop_header(block) ? *known : range_of_phi(r, block, s);
    case SpvOpSelect:
        return range_of_select(r, facts, s);
    case SpvOpAny:
    case SpvOpAll:
        return range_of_reduction(r, s, code == SpvOpAny);
    case SpvOpLoad:
        return range_of_load(r, s, known);
    default:
        return known->width == 1 ? truth_given(r, facts, s) : *known;
    }
}

/* Returns whether the analysis of a loop narrowed a range. */
static bool sweep_blocks(Ranges *r, const Block *block, const Block *end) {
    Module *m = r->m;
    bool changed = false;
    for (; block != end; block++) {
        for_each_inst (m, inst, block->label) {
            Range *known;
            for (Scalar s = {inst, 0}; (known = range_in_table(r, s)); s.lane++) {
                Range found = range_of_definition(r, block, s, known);
                *known = found.width == known->width ? found : *known;
            }
        }
        const Block *header = loop_repeated_by(r->function, block);
        changed |= header && analyze_induction(r, header);
    }
    return changed;
}

/* Nothing flows back into a nest of loops from the code after it, so each is finished in turn. */
static void sweep_function(Ranges *r) {
    const Block *blocks = r->function->blocks;
    for (uint32_t at = 0, end; at < r->function->block_count; at = end) {
        end = is_loop_header(&blocks[at]) ? blocks[at].merge : at + 1;
        for (int sweeps = 1; sweep_blocks(r, &blocks[at], &blocks[end]) && sweeps < MAX_SWEEPS;)
            sweeps++;
    }
}

Ranges infer_ranges(Module *m, Function *function) {
    Ranges r = {m, function, find_conditions(m, function), .places = open_notes(m)};
    size_t size = function->block_count * sizeof(uint64_t);
    r.rounds = memset(take_scratch(m, size), 0xFF, size);
    make_table(&r);
    for (int sweeps = 1; mark_unstable_values(&r, sweeps == MAX_SWEEPS);)
        sweeps++;
    sweep_function(&r);
    return r;
}
