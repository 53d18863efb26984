/* Integers wrap, so a sum or a product may be taken in any order. With the terms in the order of
 * the loops that change them, most of an address can leave the inner loop:
 *
 *     (row + x) + channel = (row + channel) + x */
#include "analysis/invariance.h"
#include "analysis/users.h"
#include "passes/passes.h"

enum {
    MAX_TERMS = 8
};

typedef struct Term {
    Id value;
    uint32_t depth;
    bool is_negated;
} Term;

typedef struct Regrouping {
    Module *m;
    Invariance invariance;
    const Notes *users;
    Id root;
    const Loop *loop;
    Term terms[MAX_TERMS];
    uint32_t count, splits;
    uint64_t cost; /* of the operations as they stand, once each has gone as far out as it can */
} Regrouping;

/* OpIAdd for a sum or difference, OpIMul for a product, or else 0. */
static uint32_t family_of(const Module *m, Id inst) {
    uint32_t op = opcode(m, inst) == SpvOpISub ? SpvOpIAdd : opcode(m, inst);
    bool is_exact = !has_flag(m, inst, FLAG_RELAXED | FLAG_OTHER_DECORATION);
    return (op == SpvOpIAdd || op == SpvOpIMul) && is_exact ? op : 0;
}

static bool changes_only_sign(const Module *m, Id inst) {
    Shape to = shape_of(m, inst), from = shape_of(m, operand(m, inst, 0));
    return opcode(m, inst) == SpvOpBitcast && !has_flag(m, inst, FLAG_DECORATED) &&
           to.kind == from.kind && to.width == from.width;
}

/* The operation that has this one for a part, and is its only user; or 0. */
static Id whole_of(const Regrouping *r, Id part) {
    Id user = sole_user(r->users, part);
    if (changes_only_sign(r->m, user))
        user = sole_user(r->users, user);
    return family_of(r->m, part) && family_of(r->m, user) == family_of(r->m, part) ? user : 0;
}

static uint64_t weight_at(const Regrouping *r, uint32_t depth) {
    return loop_at_depth(r->loop, depth)->weight;
}

/* Keeps the terms in the order of their depths. */
static void add_term(Regrouping *r, Term term) {
    uint32_t at = r->count++;
    for (; at && r->terms[at - 1].depth > term.depth; at--)
        r->terms[at] = r->terms[at - 1];
    r->terms[at] = term;
}

static void split_into_terms(Regrouping *r, Id inst, bool is_negated) {
    Module *m = r->m;
    r->splits++;
    r->cost += weight_at(r, least_depth(&r->invariance, inst, r->loop));
    for (uint32_t side = 0; side < 2; side++) {
        Id value = operand(m, inst, side);
        Id part = changes_only_sign(m, value) ? operand(m, value, 0) : value;
        bool negates = is_negated != (side && opcode(m, inst) == SpvOpISub);
        if (r->splits < MAX_TERMS - 1 && whole_of(r, part) == inst &&
            loop_around(r->invariance.loops, part) == r->loop)
            split_into_terms(r, part, negates);
        else
            add_term(r, (Term){value, least_depth(&r->invariance, value, r->loop), negates});
    }
}

/* A sum of negated terms stays negated until one comes that is not. One always does. */
static void combine_terms(Regrouping *r) {
    Module *m = r->m;
    Term sum = r->terms[0];
    for (uint32_t i = 1; i < r->count; i++) {
        Term term = r->terms[i];
        uint32_t op = sum.is_negated == term.is_negated ? family_of(m, r->root) : SpvOpISub;
        Operands operands = sum.is_negated && !term.is_negated ? OPERANDS(term.value, sum.value)
                                                               : OPERANDS(sum.value, term.value);
        if (i + 1 < r->count)
            sum.value = emit(m, r->root, op, type_of(m, r->root), operands);
        else
            sum.value = rewrite(m, r->root, op, operands);
        sum.is_negated &= term.is_negated;
        update_invariance(&r->invariance, sum.value);
    }
}

static bool regroup(Regrouping *r) {
    r->count = r->splits = 0;
    r->cost = 0;
    split_into_terms(r, r->root, false);
    uint64_t cost = 0;
    for (uint32_t i = 1; i < r->count; i++)
        cost += weight_at(r, r->terms[i].depth);
    if (cost >= r->cost)
        return false;
    combine_terms(r);
    return true;
}

bool regroup_by_loop(Module *m, Function *function, const Loops *loops) {
    if (!is_enabled(m, PASS_HOIST))
        return false;
    Regrouping r = {m, find_invariance(loops), .users = find_sole_users(m, function)};
    bool changed = false;
    for_each_block (m, block, function) {
        r.loop = loops->around[block->position];
        if (!r.loop->depth || !block->is_reachable || is_left_to_unrolling(r.loop, block))
            continue;
        for_each_inst (m, inst, block->label) {
            r.root = inst;
            if (family_of(m, inst) && !whole_of(&r, inst))
                changed |= regroup(&r);
        }
    }
    if (changed)
        record_fired(m, PASS_HOIST);
    return changed;
}
