#include "analysis/execution.h"

#include "analysis/counters.h"
#include "core/floats.h"

enum {
    MAX_OPERATIONS = 24, /* behind one value */
    MAX_TESTS = 4
};

typedef struct PhiState {
    uint64_t now[MAX_LANES], next[MAX_LANES];
    uint8_t known_now, known_next; /* masks of lanes */
} PhiState;

Execution start_execution(Module *m, Function *function, bool needs_exactness) {
    uint32_t phis = 0;
    for_each_block (m, block, function)
        for_each_phi (m, phi, block->label)
            phis++;
    return (Execution){m, function, open_notes(m), take_scratch(m, phis * sizeof(PhiState)),
                       .needs_exactness = needs_exactness};
}

static PhiState *state_of_phi(const Execution *e, Id phi) {
    return note(e->places, phi) ? &e->phis[note(e->places, phi) - 1] : NULL;
}

void forget_all_phis(Execution *e) {
    clear_notes(e->places);
    e->phi_count = 0;
}

void forget_phis(Execution *e, const Block *block) {
    for_each_phi (e->m, phi, block->label)
        if (state_of_phi(e, phi))
            state_of_phi(e, phi)->known_now = 0;
}

static bool scalar_now(Execution *e, Scalar s, uint32_t *fuel, uint64_t *bits);

static bool reduction_now(Execution *e, Scalar s, bool is_any, uint32_t *fuel, uint64_t *bits) {
    Id vector = operand(e->m, s.value, 0);
    *bits = !is_any;
    for (uint32_t lane = 0; lane < shape_of(e->m, vector).lanes && *bits != is_any; lane++)
        if (!scalar_now(e, scalar_of(e->m, vector, lane), fuel, bits))
            return false;
    return true;
}

static bool operation_now(Execution *e, Scalar s, uint32_t code, uint32_t *fuel, uint64_t *bits) {
    Module *m = e->m;
    uint32_t count = operand_count(m, s.value) - (code > GLSL(Bad) ? 2 : 0);
    uint64_t in[4] = {0};
    Shape from = shape_of(m, argument_of(m, s, 0).value), to = shape_of(m, s.value);
    if (count > 4 || !from.lanes || !to.lanes)
        return false;
    for (uint32_t i = 0; i < count; i++)
        if (!scalar_now(e, argument_of(m, s, i), fuel, &in[i]))
            return false;
    /* Vulkan leaves the remainder of a negative number undefined. */
    if (e->needs_exactness && (code == SpvOpSRem || code == SpvOpSMod) &&
        (in[0] | in[1]) >> (from.width - 1))
        return false;
    LaneOperation lane = {code, from.width, to.width, in[0], in[1], in[2], in[3], false};
    bool is_float = code != SpvOpSelect && (from.kind == KIND_FLOAT || to.kind == KIND_FLOAT);
    if (is_float && (e->needs_exactness || m->input.has_float_controls))
        return false;
    if (is_float)
        use_default_float_environment(m);
    return (is_float ? evaluate_float(&lane, bits) : evaluate_integer(&lane, bits)) &&
           answer(bits, *bits & low_bits(to.width));
}

static bool scalar_now(Execution *e, Scalar s, uint32_t *fuel, uint64_t *bits) {
    Module *m = e->m;
    /* Full precision is one of the things that RelaxedPrecision allows. */
    bool is_exact = e->needs_exactness || has_flag(m, s.value, FLAG_OTHER_DECORATION);
    uint32_t code = is_exact ? operation_of(m, s) : code_of(m, s.value);
    spend(m, 1);
    if (is_constant(m, s.value))
        return read_scalar(m, s, bits);
    if (code == SpvOpPhi) {
        const PhiState *state = state_of_phi(e, s.value);
        return state && state->known_now >> s.lane & 1 && answer(bits, state->now[s.lane]);
    }
    if (code == SpvOpLoad) {
        LocalId id = e->local_ids ? local_id_of(m, s) : LOCAL_ID_COUNT;
        return id < LOCAL_ID_COUNT && answer(bits, e->local_ids[id]);
    }
    if (!code || !*fuel)
        return false;
    --*fuel;
    if (code == SpvOpAny || code == SpvOpAll)
        return reduction_now(e, s, code == SpvOpAny, fuel, bits);
    return (code > GLSL(Bad) || code == SpvOpSelect || has_trait(m, s.value, TRAIT_LANEWISE)) &&
           operation_now(e, s, code, fuel, bits);
}

bool value_now(Execution *e, Id value, uint64_t *bits) {
    return scalar_now(e, scalar_of(e->m, value, 0), &(uint32_t){MAX_OPERATIONS}, bits);
}

void take_edge(Execution *e, const Block *from, const Block *to) {
    Module *m = e->m;
    for_each_phi (m, phi, to->label) {
        if (!note(e->places, phi)) {
            e->phis[e->phi_count].known_now = 0;
            set_note(e->places, phi, ++e->phi_count);
        }
        PhiState *state = &e->phis[note(e->places, phi) - 1];
        /* What a loop has once made unknown is not worth another try. */
        uint32_t wanted =
            from->position >= to->position ? state->known_now : (1u << shape_of(m, phi).lanes) - 1;
        Id value = wanted ? phi_value_from(m, phi, from->label) : 0;
        state->known_next = 0;
        for (uint32_t lane = 0; wanted >> lane; lane++)
            if (scalar_now(e, scalar_of(m, value, lane), &(uint32_t){MAX_OPERATIONS},
                           &state->next[lane]))
                state->known_next |= 1u << lane;
    }
    for_each_phi (m, phi, to->label) {
        PhiState *state = &e->phis[note(e->places, phi) - 1];
        memcpy(state->now, state->next, sizeof state->now);
        state->known_now = state->known_next;
    }
}

/* A WebGPU compiler's counter would be run to the limit for nothing. */
static bool outlasts(const Execution *e, Id branch, Id merge, uint32_t limit) {
    Module *m = e->m;
    bool leaves_if = breaks_out(m, operand(m, branch, 1), merge);
    return countdown_to(m, e->function, scalar_of(m, operand(m, branch, 0), 0), leaves_if).steps >
           limit;
}

uint32_t count_trips(Execution *e, const Block *header, uint32_t limit) {
    Module *m = e->m;
    const Function *function = e->function;
    const Block *preheader = preheader_of(function, header), *latch = latch_of(function, header);
    const Block *merge = &function->blocks[header->merge];
    if (!preheader || !latch->is_reachable)
        return 0;
    Id tests[MAX_TESTS]; /* branches out that every iteration passes */
    uint32_t test_count = 0;
    for_each_predecessor (function, source, merge) {
        const Block *test = source;
        if (source->predecessor_count == 1 && breaks_out(m, source->label, merge->label))
            test = &function->blocks[source->predecessors[0]];
        if (test_count < MAX_TESTS && test->loop == header->position &&
            opcode(m, terminator_of(m, test->label)) == SpvOpBranchConditional &&
            dominates(test, latch) &&
            !outlasts(e, terminator_of(m, test->label), merge->label, limit))
            tests[test_count++] = terminator_of(m, test->label);
    }
    forget_all_phis(e);
    for (uint32_t trips = 1; test_count && trips <= limit; trips++) {
        take_edge(e, trips == 1 ? preheader : latch, header);
        for (uint32_t i = test_count; i-- > 0;) {
            uint64_t condition;
            if (!value_now(e, operand(m, tests[i], 0), &condition))
                tests[i] = tests[--test_count];
            else if (breaks_out(m, operand(m, tests[i], condition ? 1 : 2), merge->label))
                return trips;
        }
    }
    return 0;
}
