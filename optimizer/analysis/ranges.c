#include "analysis/ranges.h"

static Range range_anywhere(const Ranges *r, Scalar s) {
    uint64_t bits;
    const Range *found = range_in_table(r, s);
    if (found)
        return *found;
    uint32_t width = width_of(r->m, s);
    return read_scalar(r->m, s, &bits) ? exactly(width, bits) : any_value(width);
}

/* With `goes_on`, the other side of a fact is narrowed too: i < n, n <= 8. */
static Range narrowed_by(const Ranges *r, const Fact *facts, Scalar s, bool goes_on) {
    Range range = range_anywhere(r, s);
    if (!(note(r->places, s.value) & IS_COMPARED) || is_single(&range))
        return range;
    for_each_fact (fact, facts) {
        bool is_left = is_same_scalar(fact->left, s);
        if (!(is_left || is_same_scalar(fact->right, s)) || !is_sound(r, fact))
            continue;
        Scalar other = is_left ? fact->right : fact->left;
        Range bound = goes_on ? narrowed_by(r, facts, other, false) : range_anywhere(r, other);
        range = given(&range, fact->ordering, is_left, &bound);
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

bool follows_from(const Ranges *r, const Fact *facts, const Fact *claim) {
    Range left = range_given(r, facts, claim->left), right = range_given(r, facts, claim->right);
    if (always(&left, claim->ordering, &right))
        return true;
    for_each_fact (fact, note(r->places, claim->left.value) & IS_COMPARED ? facts : NULL)
        if (implies(r->m, fact, claim) && is_sound(r, fact))
            return true;
    return false;
}
