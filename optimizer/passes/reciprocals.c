/* GPUs have no integer division, and a driver works out the divisor's reciprocal at each one. For a
 * divisor that a loop does not change, this does so once:
 *
 *     r = (2^32 - 1) / d                 before the loop
 *     q = (n * r) >> 32                  n / d, or one less
 *     q += n - q * d >= d
 *
 * A divisor of 0 acts as 1, and MIN / -1 wraps, which is what WebGPU's tests of a divisor ask for.
 */
#include "analysis/divisions.h"
#include "analysis/invariance.h"
#include "analysis/pressure.h"
#include "cloning/builder.h"
#include "passes/hoist/move.h"
#include "passes/passes.h"

enum {
    MAX_DIVISORS = 16 /* that are remembered, for their other divisions */
};

typedef struct Reciprocal {
    Scalar divisor;
    bool is_signed;
    const Loop *loop; /* before which these are computed */
    Id nonzero, size, value;
} Reciprocal;

typedef struct Dividing {
    Module *m;
    const Loops *loops;
    Invariance invariance;
    Pressure pressure;
    Reciprocal known[MAX_DIVISORS];
    uint32_t count;
    Notes *modulus_lanes;
    Id pair_type;
} Dividing;

static void compute_reciprocal(const Loops *loops, Reciprocal *r) {
    Module *m = loops->m;
    move_out_of_loop(loops, r->loop, r->divisor.value);
    Builder b = builder_at(m, before_loop(m, r->loop), 32);
    Id divisor = build_lane(&b, r->divisor);
    Id is_zero = build_test(&b, SpvOpIEqual, divisor, build_number(&b, 0));
    r->nonzero = build_select(&b, is_zero, build_number(&b, 1), divisor);
    r->size = r->is_signed ? build_call(&b, GLSLstd450SAbs, OPERANDS(r->nonzero)) : r->nonzero;
    r->value = build(&b, SpvOpUDiv, build_number(&b, UINT32_MAX), r->size);
}

static const Reciprocal *reciprocal_for(Dividing *d, const Loop *own, Scalar divisor,
                                        bool is_signed) {
    for (uint32_t i = 0; i < d->count && i < MAX_DIVISORS; i++) {
        const Reciprocal *r = &d->known[i];
        if (is_same_scalar(r->divisor, divisor) && r->is_signed == is_signed &&
            loop_at_depth(own, r->loop->depth) == r->loop)
            return r;
    }
    uint32_t registers =
        2 * (note(d->pressure.divergent, divisor.value) ? REGISTER : UNIFORM_REGISTER);
    for (uint32_t depth = least_depth(&d->invariance, divisor.value, own); depth < own->depth;
         depth++) {
        const Loop *loop = loop_at_depth(own, depth + 1);
        if (own->weight < FEWEST_DIVISIONS * loop->outer->weight ||
            !take_registers(&d->pressure, loop, registers))
            continue;
        Reciprocal *r = &d->known[d->count++ % MAX_DIVISORS];
        *r = (Reciprocal){divisor, is_signed, .loop = loop};
        compute_reciprocal(d->loops, r);
        return r;
    }
    return NULL;
}

static Id build_division(Dividing *d, const Builder *b, uint32_t op, Id n, const Reciprocal *r) {
    Module *m = d->m;
    if (!d->pair_type)
        d->pair_type = declare(m, SpvOpTypeStruct, 0, OPERANDS(b->type, b->type));
    Id size = r->is_signed ? build_call(b, GLSLstd450SAbs, OPERANDS(n)) : n;
    Id product = emit(m, b->before, SpvOpUMulExtended, d->pair_type, OPERANDS(size, r->value));
    Id estimate = emit(m, b->before, SpvOpCompositeExtract, b->type, OPERANDS(product, 1));
    Id rest = build(b, SpvOpISub, size, build(b, SpvOpIMul, estimate, r->size));
    Id is_short = build_test(b, SpvOpUGreaterThanEqual, rest, r->size);
    bool is_remainder = op == SpvOpUMod || op == SpvOpSRem;
    Id result;
    if (is_remainder)
        result = build_select(b, is_short, build(b, SpvOpISub, rest, r->size), rest);
    else
        result =
            build_select(b, is_short, build(b, SpvOpIAdd, estimate, build_number(b, 1)), estimate);
    if (!r->is_signed)
        return result;
    Id sign = is_remainder ? n : build(b, SpvOpBitwiseXor, n, r->nonzero);
    Id is_negative = build_test(b, SpvOpSLessThan, sign, build_number(b, 0));
    return build_select(b, is_negative, build(b, SpvOpISub, build_number(b, 0), result), result);
}

static const Reciprocal *reciprocal_of_division(Dividing *d, Id inst) {
    Module *m = d->m;
    Shape shape = shape_of(m, inst);
    if (shape.lanes != 1 || shape.width != 32 || has_flag(m, inst, FLAG_DECORATED) ||
        is_loop_invariant(&d->invariance, inst))
        return NULL;
    Scalar divisor = divisor_of(m, inst).value;
    if ((!is_in_block(m, divisor.value) && opcode(m, divisor.value) != SpvOpFunctionParameter) ||
        note(d->modulus_lanes, divisor.value) >> divisor.lane & 1)
        return NULL;
    return reciprocal_for(d, loop_around(d->loops, inst), divisor,
                          is_signed_division(opcode(m, inst)));
}

/* Drivers differ on OpSMod of negative numbers, so it stays. They then divide anyway, and share
 * that with the quotient. */
static void find_moduli(Dividing *d, const IdList *divisions) {
    for (uint32_t i = 0; i < divisions->count; i++) {
        Scalar divisor = divisor_of(d->m, divisions->items[i]).value;
        if (opcode(d->m, divisions->items[i]) == SpvOpSMod)
            add_note_bits(d->modulus_lanes, divisor.value, 1u << divisor.lane);
    }
}

/* WebGPU takes a remainder as n - q * (its tested divisor). Where MIN / -1 was tested for, q * 1
 * and q * -1 are both MIN, so that test can go, unless the product promises not to wrap. */
static void untest_remainder(Module *m, const Notes *nonzero_divisors, Id product) {
    for (uint32_t side = 0; side < 2; side++) {
        Scalar quotient = scalar_of(m, operand(m, product, side), 0);
        Scalar factor = scalar_of(m, operand(m, product, !side), 0);
        if (note(nonzero_divisors, quotient.value) && shape_of(m, product).lanes == 1 &&
            is_same_scalar(factor, scalar_of(m, operand(m, quotient.value, 1), 0)))
            set_operand(m, product, !side, note(nonzero_divisors, quotient.value));
    }
}

bool divide_by_reciprocals(Module *m, Function *function, const Loops *loops) {
    IdList divisions = {0}, replacements = {0};
    if (is_enabled(m, PASS_RECIPROCALS))
        for_each_block (m, block, function)
            if (loops->around[block->position]->depth && block->is_reachable)
                for_each_inst (m, inst, block->label)
                    if (is_integer_division(opcode(m, inst)) &&
                        !is_constant(m, operand(m, inst, 1)))
                        push(m, &divisions, inst);
    if (!divisions.count)
        return false;
    Dividing d = {m, loops, .invariance = find_invariance(loops)};
    d.pressure = find_pressure(loops);
    d.modulus_lanes = open_notes(m);
    find_moduli(&d, &divisions);
    Notes *nonzero_divisors = open_notes(m);
    for (uint32_t i = 0; i < divisions.count; i++) {
        Id inst = divisions.items[i];
        const Reciprocal *r = reciprocal_of_division(&d, inst);
        if (!r)
            continue;
        Builder b = builder_at(m, inst, 32);
        Id n = build_as(&b, b.type, operand(m, inst, 0));
        push(m, &replacements, inst);
        push(m, &replacements,
             build_as(&b, type_of(m, inst), build_division(&d, &b, opcode(m, inst), n, r)));
        if (opcode(m, inst) == SpvOpSDiv)
            set_note(nonzero_divisors, inst, r->nonzero);
        m->outcome.savings.work += COST_OF_DIVISION / 2 * loop_around(loops, inst)->weight;
    }
    if (!replacements.count)
        return false;
    for_each_block (m, block, function)
        for_each_inst (m, inst, block->label)
            if (opcode(m, inst) == SpvOpIMul && !has_flag(m, inst, FLAG_OTHER_DECORATION))
                untest_remainder(m, nonzero_divisors, inst);
    for (uint32_t i = 0; i < replacements.count; i += 2)
        replace(m, replacements.items[i], replacements.items[i + 1]);
    record_fired(m, PASS_RECIPROCALS);
    return true;
}
