/* Which rules see which operation, in which order, and under which pass's name. */
#include "rules/routes.h"

#include "core/checks.h"

enum {
    MAX_REWRITES = 32, /* invalid input can define a value in terms of itself */
    MAX_RULES = 4,
    CORE_ROWS = SpvOpCopyLogical + 1
};

/* The results that a rule is for. All but the first can live in a variable. */
typedef enum Results {
    ANYTHING,
    VALUES,
    VECTORS,
    AGGREGATES,
    INTEGERS,
    BOOLEANS,
    LOOSE_FLOATS
} Results;

typedef struct Route {
    Rule *rule;
    Pass pass;
    Results results;
} Route;

/* clang-format off */
#define AT_GLSL(name) (CORE_ROWS + GLSLstd450##name)
#define FOLD {fold_constants, PASS_FOLD, VALUES}
#define SHIFT(rule) {rule, PASS_SHIFTS, VALUES}
#define IDENTITY(rule) {rule, PASS_IDENTITIES, VALUES}
#define INTEGER(rule) {rule, PASS_IDENTITIES, INTEGERS}
#define BOOLEAN(rule) {rule, PASS_IDENTITIES, BOOLEANS}
#define COMPOSITE(results, rule) {rule, PASS_COMPOSITES, results}
#define CLAMP(results, rule) {rule, PASS_CLAMP, results}
#define LOOSELY(rule) {rule, PASS_FAST_MATH, LOOSE_FLOATS}
/* clang-format on */

static const Route for_any_other_operation[MAX_RULES] = {FOLD, LOOSELY(fold_loosely)};

static const Route routes[AT_GLSL(Count)][MAX_RULES] = {
    [SpvOpIAdd] = {FOLD, INTEGER(simplify_add)},
    [SpvOpISub] = {FOLD, INTEGER(simplify_subtract)},
    [SpvOpIMul] = {FOLD, INTEGER(simplify_multiply)},
    [SpvOpUDiv] = {FOLD, INTEGER(simplify_division)},
    [SpvOpSDiv] = {FOLD, INTEGER(simplify_division)},
    [SpvOpUMod] = {FOLD, INTEGER(simplify_remainder)},
    [SpvOpSMod] = {FOLD, INTEGER(simplify_remainder)},
    [SpvOpSRem] = {FOLD, INTEGER(simplify_remainder)},
    [SpvOpBitwiseAnd] = {FOLD, INTEGER(simplify_and_or)},
    [SpvOpBitwiseOr] = {FOLD, INTEGER(simplify_and_or)},
    [SpvOpBitwiseXor] = {FOLD, INTEGER(simplify_xor)},
    [SpvOpSNegate] = {FOLD, INTEGER(simplify_involution)},
    [SpvOpNot] = {FOLD, INTEGER(simplify_involution)},
    [SpvOpBitReverse] = {FOLD, INTEGER(simplify_involution)},
    [SpvOpIAddCarry] = {FOLD, IDENTITY(simplify_extended)},
    [SpvOpISubBorrow] = {FOLD, IDENTITY(simplify_extended)},
    [SpvOpUMulExtended] = {FOLD, IDENTITY(simplify_extended)},
    [SpvOpSMulExtended] = {FOLD, IDENTITY(simplify_extended)},
    [AT_GLSL(UMin)] = {FOLD, INTEGER(simplify_extreme), CLAMP(INTEGERS, recognize_integer_clamp)},
    [AT_GLSL(SMin)] = {FOLD, INTEGER(simplify_extreme), CLAMP(INTEGERS, recognize_integer_clamp)},
    [AT_GLSL(UMax)] = {FOLD, INTEGER(simplify_extreme), CLAMP(INTEGERS, recognize_integer_clamp)},
    [AT_GLSL(SMax)] = {FOLD, INTEGER(simplify_extreme), CLAMP(INTEGERS, recognize_integer_clamp)},
    [SpvOpShiftLeftLogical] = {SHIFT(fold_constants), SHIFT(simplify_shift)},
    [SpvOpShiftRightLogical] = {SHIFT(fold_constants), SHIFT(simplify_shift)},
    [SpvOpShiftRightArithmetic] = {SHIFT(fold_constants), SHIFT(simplify_shift)},
    [SpvOpLogicalNot] = {FOLD, BOOLEAN(simplify_not)},
    [SpvOpLogicalAnd] = {FOLD, BOOLEAN(simplify_connective)},
    [SpvOpLogicalOr] = {FOLD, BOOLEAN(simplify_connective)},
    [SpvOpLogicalEqual] = {FOLD, BOOLEAN(simplify_boolean_equality)},
    [SpvOpLogicalNotEqual] = {FOLD, BOOLEAN(simplify_boolean_equality)},
    [SpvOpIEqual] = {FOLD, BOOLEAN(simplify_comparison)},
    [SpvOpINotEqual] = {FOLD, BOOLEAN(simplify_comparison)},
    [SpvOpULessThan] = {FOLD, BOOLEAN(simplify_comparison)},
    [SpvOpSLessThan] = {FOLD, BOOLEAN(simplify_comparison)},
    [SpvOpULessThanEqual] = {FOLD, BOOLEAN(simplify_comparison)},
    [SpvOpSLessThanEqual] = {FOLD, BOOLEAN(simplify_comparison)},
    [SpvOpUGreaterThan] = {FOLD, BOOLEAN(simplify_comparison)},
    [SpvOpSGreaterThan] = {FOLD, BOOLEAN(simplify_comparison)},
    [SpvOpUGreaterThanEqual] = {FOLD, BOOLEAN(simplify_comparison)},
    [SpvOpSGreaterThanEqual] = {FOLD, BOOLEAN(simplify_comparison)},
    [SpvOpSelect] = {FOLD, IDENTITY(simplify_select), CLAMP(VALUES, recognize_clamp)},
    [SpvOpBitcast] = {FOLD, IDENTITY(simplify_bitcast)},
    [SpvOpUConvert] = {FOLD, IDENTITY(simplify_resize)},
    [SpvOpSConvert] = {FOLD, IDENTITY(simplify_resize)},
    [SpvOpFNegate] = {FOLD, IDENTITY(simplify_float_involution)},
    [SpvOpTranspose] = {FOLD, IDENTITY(simplify_float_involution)},
    [SpvOpCopyObject] = {{copied_value, PASS_IDENTITIES, ANYTHING}},
    [SpvOpAccessChain] = {{combine_access_chains, PASS_ACCESS_CHAINS, ANYTHING}},
    [SpvOpInBoundsAccessChain] = {{combine_access_chains, PASS_ACCESS_CHAINS, ANYTHING}},
    [SpvOpPtrAccessChain] = {{combine_access_chains, PASS_ACCESS_CHAINS, ANYTHING}},
    [SpvOpCompositeExtract] = {COMPOSITE(VALUES, simplify_extract)},
    [SpvOpCompositeConstruct] = {COMPOSITE(VECTORS, simplify_gather),
                                 COMPOSITE(AGGREGATES, simplify_construct)},
    [SpvOpCompositeInsert] = {COMPOSITE(VECTORS, simplify_gather),
                              COMPOSITE(AGGREGATES, simplify_insert)},
    [SpvOpVectorShuffle] = {COMPOSITE(VECTORS, simplify_gather)},
    [SpvOpVectorExtractDynamic] = {COMPOSITE(VALUES, fix_extracted_lane)},
    [SpvOpVectorInsertDynamic] = {COMPOSITE(VECTORS, fix_inserted_lane)},
    [SpvOpCopyLogical] = {COMPOSITE(AGGREGATES, simplify_logical_copy)},
    [SpvOpFAdd] = {FOLD, LOOSELY(fold_loosely), LOOSELY(add_loosely)},
    [SpvOpFSub] = {FOLD, LOOSELY(fold_loosely), LOOSELY(subtract_loosely)},
    [SpvOpFDiv] = {FOLD, LOOSELY(fold_loosely), LOOSELY(divide_loosely)},
    [SpvOpVectorTimesScalar] = {FOLD, LOOSELY(fold_loosely), LOOSELY(multiply_loosely)},
    [AT_GLSL(Pow)] = {FOLD, LOOSELY(fold_loosely), LOOSELY(raise_loosely)},
    [AT_GLSL(NClamp)] = {FOLD, LOOSELY(fold_loosely), LOOSELY(clamp_loosely)},
    [AT_GLSL(FMix)] = {FOLD, LOOSELY(fold_loosely), LOOSELY(mix_loosely)},
    [SpvOpFMul] = {FOLD, COMPOSITE(VECTORS, multiply_by_scalar), LOOSELY(fold_loosely),
                   LOOSELY(multiply_loosely)},
};

static inline bool gives(const Module *m, Id inst, Results results) {
    if (results == ANYTHING || !type_has_flag(m, inst, FLAG_STORABLE))
        return results == ANYTHING;
    if (results == VECTORS || results == AGGREGATES)
        return (results == VECTORS) == (vector_length(m, type_of(m, inst)) > 0);
    if (results == LOOSE_FLOATS)
        return may_approximate(m, inst) && shape_of(m, inst).kind == KIND_FLOAT;
    return results == VALUES ||
           shape_of(m, inst).kind == (results == INTEGERS ? KIND_INT : KIND_BOOL);
}

static const Route *routes_of(const Module *m, Id inst) {
    uint32_t code = code_of(m, inst);
    bool is_glsl = code > GLSL(Bad);
    const Route *route = routes[SpvOpNop];
    if (is_glsl)
        route = routes[code - GLSL(Bad) + CORE_ROWS];
    else if (code < CORE_ROWS)
        route = routes[code];
    if (!route->rule && (is_glsl || has_trait(m, inst, TRAIT_PURE)))
        return for_any_other_operation;
    return route;
}

static Id match_rules(Module *m, Id inst, const HoneGuard *guard) {
    bool may_be_known = (m->options->baked_push_words || guard) && gives(m, inst, VALUES);
    Id result = may_be_known ? known_words(m, inst, guard) : 0;
    const Route *route = routes_of(m, inst);
    for (uint32_t i = 0; !result && i < MAX_RULES && route[i].rule; i++) {
        if (is_enabled(m, route[i].pass) && gives(m, inst, route[i].results))
            result = route[i].rule(m, inst);
        if (result)
            record_fired(m, route[i].pass);
    }
    return result;
}

Id apply_rules(Module *m, Id inst, const HoneGuard *guard) {
    /* An unknown decoration may not fit another opcode, or may change what this one means. */
    if (!type_of(m, inst) || has_flag(m, inst, FLAG_OTHER_DECORATION))
        return inst;
    for (int i = 0; i < MAX_REWRITES; i++) {
        Id result = match_rules(m, inst, guard);
        if (!result)
            return inst;
        if (result != inst) {
            replace(m, inst, result);
            return result;
        }
    }
    report_cap(m, "MAX_REWRITES", inst);
    return inst;
}
