#include "analysis/ranges.h"

enum {
    MAX_FACTS_USED = 4 /* about one value */
};

static Range range_anywhere(const Ranges *r, Scalar s) {
    uint64_t bits;
    const Range *found = range_in_table(r, s);
    if (found)
        return *found;
    uint32_t width = width_of(r->m, s);
    return read_scalar(r->m, s, &bits) ? exactly(width, bits) : any_value(width);
}

/* The next fact about `s` among the latest ones. None from before its definition can be. */
static const Fact *next_fact_about(const Ranges *r, const Fact *facts, Scalar s) {
    if (!(note(r->places, s.value) & IS_COMPARED) || is_constant(r->m, s.value))
        return NULL;
    uint32_t defined_at =
        is_in_block(r->m, s.value) ? r->m->rows[parent_of(r->m, s.value)].position : 0;
    for_each_fact (fact, facts) {
        if (fact->source && fact->source->position < defined_at)
            break;
        if ((is_same_scalar(fact->left, s) || is_same_scalar(fact->right, s)) && is_sound(r, fact))
            return fact;
    }
    return NULL;
}

/* With `goes_on`, the other side of a fact is narrowed too: i < n, n <= 8. */
static Range narrowed_by(const Ranges *r, const Fact *facts, Scalar s, bool goes_on) {
    Range range = range_anywhere(r, s);
    const Fact *fact = facts;
    for (int used = 0; used < MAX_FACTS_USED && (fact = next_fact_about(r, fact, s)); used++) {
        bool is_left = is_same_scalar(fact->left, s);
        Scalar other = is_left ? fact->right : fact->left;
        Range bound = goes_on ? narrowed_by(r, facts, other, false) : range_anywhere(r, other);
        range = given(&range, fact->ordering, is_left, &bound);
        fact = fact->earlier;
    }
    return range;
}

Range range_given(const Ranges *r, const Fact *facts, Scalar s) {
    return narrowed_by(r, facts, s, true);
}

static bool implies(const Module *m, const Fact *fact, const Fact *claim) {
    Relation known = fact->ordering.relation, wanted = claim->ordering.relation;
    bool is_alike =
        is_same_scalar(fact->left, claim->left) && is_same_scalar(fact->right, claim->right);
    bool is_mirrored =
        is_same_scalar(fact->left, claim->right) && is_same_scalar(fact->right, claim->left);
    if (known == EQUAL)
        return (is_alike || is_mirrored) && (wanted == EQUAL || wanted == AT_MOST);
    if (wanted == UNEQUAL)
        return (is_alike || is_mirrored) && known != AT_MOST;
    if (known == UNEQUAL || wanted == EQUAL || fact->ordering.order != claim->ordering.order)
        return false;
    if (is_alike)
        return known == BELOW || wanted == AT_MOST;
    /* i < n gives i <= n - 1, which is how an index is clamped to a length. */
    uint64_t offset;
    return known == BELOW && wanted == AT_MOST && is_same_scalar(fact->left, claim->left) &&
           is_same_scalar(fact->right, without_offset(m, claim->right, &offset)) &&
           offset == low_bits(width_of(m, claim->right));
}

Range truth_of(const Ranges *r, const Fact *facts, const Fact *claim) {
    Range left = range_given(r, facts, claim->left), right = range_given(r, facts, claim->right);
    Fact denial = denial_of(claim);
    bool holds = always(&left, claim->ordering, &right);
    bool fails = always(&right, denial.ordering, &left);
    for (int used = 0; used < MAX_FACTS_USED && (facts = next_fact_about(r, facts, claim->left));
         used++) {
        holds |= implies(r->m, facts, claim);
        fails |= implies(r->m, facts, &denial);
        facts = facts->earlier;
    }
    return holds || fails ? exactly(1, holds) : any_value(1);
}
