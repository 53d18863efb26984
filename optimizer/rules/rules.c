/* Which rules see which opcodes, and under which pass's name. */
#include "rules/rules.h"

#include "analysis/push_constants.h"

typedef Id Rule(Module *m, Id inst);

/* Invalid input can define a value in terms of itself. */
enum {
    MAX_REWRITES = 32
};

static inline Id try(Module *m, Pass pass, Rule *rule, Id inst) {
    Id result = is_enabled(m, pass) ? rule(m, inst) : 0;
    if (result)
        record_fired(m, pass);
    return result;
}

static inline Id try_both(Module *m, Pass first, Rule *first_rule, Pass second, Rule *second_rule,
                          Id inst) {
    Id result = try(m, first, first_rule, inst);
    return result ? result : try(m, second, second_rule, inst);
}

Id fold_constants(Module *m, Id inst) {
    Operation operation;
    Id first = operand(m, inst, opcode(m, inst) == SpvOpExtInst ? 2 : 0);
    if (!is_constant(m, first) || !describe_operation(m, inst, &operation))
        return 0;
    return evaluate(m, &operation);
}

static Id copied_value(Module *m, Id inst) {
    Id value = operand(m, inst, 0);
    /* A variable cannot carry NonUniform. */
    bool loses_decoration =
        has_flag(m, inst, FLAG_NON_UNIFORM) && opcode(m, value) == SpvOpVariable;
    m->handles_may_have_strayed |= type_has_flag(m, value, FLAG_HANDLE);
    return loses_decoration ? 0 : value;
}

static Id match_arithmetic(Module *m, Id inst) {
    uint32_t op = opcode(m, inst);
    if (op >= SpvOpShiftRightLogical && op <= SpvOpShiftLeftLogical)
        return try_both(m, PASS_SHIFTS, fold_constants, PASS_SHIFTS, simplify_shift, inst);
    Id result = try(m, PASS_FOLD, fold_constants, inst);
    if (result)
        return result;
    switch (op) {
    case SpvOpSelect:
        return try_both(m, PASS_IDENTITIES, simplify_select, PASS_CLAMP, recognize_clamp, inst);
    case SpvOpBitcast:
    case SpvOpUConvert:
    case SpvOpSConvert:
    case SpvOpFNegate:
    case SpvOpTranspose:
        return try(m, PASS_IDENTITIES, simplify_conversion, inst);
    case SpvOpIAddCarry:
    case SpvOpISubBorrow:
    case SpvOpUMulExtended:
    case SpvOpSMulExtended:
        return try(m, PASS_IDENTITIES, simplify_extended, inst);
    default:
        break;
    }
    Id scalar = type_of(m, inst);
    if (opcode(m, scalar) == SpvOpTypeVector)
        scalar = operand(m, scalar, 0);
    if (opcode(m, scalar) == SpvOpTypeInt)
        return try_both(m, PASS_IDENTITIES, simplify_integer, PASS_CLAMP, recognize_clamp, inst);
    if (opcode(m, scalar) == SpvOpTypeBool)
        return try(m, PASS_IDENTITIES, simplify_logic, inst);
    if (op == SpvOpFMul && scalar != type_of(m, inst))
        result = try(m, PASS_COMPOSITES, simplify_vector, inst);
    if (!result && may_approximate(m, inst))
        result = try(m, PASS_FAST_MATH, simplify_float_loosely, inst);
    return result;
}

static Id match(Module *m, Id inst) {
    uint32_t op = opcode(m, inst);
    if (op == SpvOpAccessChain || op == SpvOpInBoundsAccessChain || op == SpvOpPtrAccessChain)
        return try(m, PASS_ACCESS_CHAINS, combine_access_chains, inst);
    if (op == SpvOpCopyObject)
        return try(m, PASS_IDENTITIES, copied_value, inst);
    if (!type_has_flag(m, inst, FLAG_STORABLE))
        return 0;
    if ((op == SpvOpLoad || op == SpvOpCompositeExtract) && m->options->baked_push_words) {
        Id value = baked_push_constant(m, inst);
        if (value)
            return value;
    }
    switch (op) {
    case SpvOpLoad:
        return 0;
    case SpvOpCompositeExtract:
    case SpvOpVectorExtractDynamic:
        return try(m, PASS_COMPOSITES, simplify_extract, inst);
    case SpvOpCompositeConstruct:
    case SpvOpCompositeInsert:
    case SpvOpVectorShuffle:
    case SpvOpVectorInsertDynamic:
    case SpvOpCopyLogical:
    case OP_CONSTRUCT_REPLICATE:
        if (vector_length(m, type_of(m, inst)))
            return try(m, PASS_COMPOSITES, simplify_vector, inst);
        return try(m, PASS_COMPOSITES, simplify_aggregate, inst);
    default:
        return op == SpvOpExtInst || has_trait(m, inst, TRAIT_PURE) ? match_arithmetic(m, inst) : 0;
    }
}

Id apply_rules(Module *m, Id inst) {
    /* An unknown decoration may not fit another opcode, or may change what this one means. */
    if (!type_of(m, inst) || has_flag(m, inst, FLAG_OTHER_DECORATION))
        return inst;
    for (int i = 0; i < MAX_REWRITES; i++) {
        Id result = match(m, inst);
        if (!result)
            break;
        if (result != inst) {
            replace(m, inst, result);
            return result;
        }
    }
    return inst;
}
