#include "analysis/effects.h"

static bool is_interpolation(uint32_t function) {
    return function >= GLSLstd450InterpolateAtCentroid && function <= GLSLstd450InterpolateAtOffset;
}

typedef enum TexelRead {
    TEXELS_NOT_READ, /* or read as a volatile or synchronized access */
    TEXELS_BY_OPERANDS,
    TEXELS_BY_CONTEXT /* other invocations, or the image's latest contents, have a say */
} TexelRead;

static TexelRead texel_read(const Module *m, Id inst) {
    uint32_t mask_at = 2;
    TexelRead read = TEXELS_BY_CONTEXT;
    switch (opcode(m, inst)) {
    case SpvOpImageSampleDrefExplicitLod:
    case SpvOpImageSampleProjDrefExplicitLod:
        mask_at = 3;
        /* fall through */
    case SpvOpImageSampleExplicitLod:
    case SpvOpImageSampleProjExplicitLod:
    case SpvOpImageFetch:
    case SpvOpImageSparseSampleExplicitLod:
    case SpvOpImageSparseFetch:
        read = TEXELS_BY_OPERANDS;
        break;
    case SpvOpImageSampleDrefImplicitLod:
    case SpvOpImageSampleProjDrefImplicitLod:
    case SpvOpImageGather:
    case SpvOpImageDrefGather:
        mask_at = 3;
        break;
    case SpvOpImageSampleImplicitLod:
    case SpvOpImageSampleProjImplicitLod:
    case SpvOpImageSparseSampleImplicitLod:
        break;
    case SpvOpImageRead:
        read = m->input.has_volatile ? TEXELS_NOT_READ : read;
        break;
    default:
        return TEXELS_NOT_READ;
    }
    uint32_t ordered = SpvImageOperandsMakeTexelVisibleMask | SpvImageOperandsNonPrivateTexelMask |
                       SpvImageOperandsVolatileTexelMask;
    return literal(m, inst, mask_at) & ordered ? TEXELS_NOT_READ : read;
}

bool has_pure_operands(const Module *m, Id inst) {
    uint32_t function = glsl_function(m, inst);
    if (!function)
        return texel_read(m, inst) == TEXELS_BY_OPERANDS;
    /* The exceptions take pointers. */
    return function < GLSLstd450Count && function != GLSLstd450Modf &&
           function != GLSLstd450Frexp && !is_interpolation(function);
}

bool has_harmless_operands(const Module *m, Id inst) {
    switch (opcode(m, inst)) {
    case SpvOpLoad:
        return is_plain_access(m, inst) && !has_flag(m, inst, FLAG_PINNED);
    case SpvOpExtInst:
        return is_pure(m, inst) || is_interpolation(glsl_function(m, inst));
    case SpvOpFunctionCall: {
        Id callee = operand(m, inst, 0);
        return opcode(m, callee) == SpvOpFunction && function_of(m, callee)->is_harmless;
    }
    default:
        return texel_read(m, inst) != TEXELS_NOT_READ;
    }
}

bool may_write(const Module *m, Id inst) {
    switch (opcode(m, inst)) {
    case SpvOpSelectionMerge:
    case SpvOpLoopMerge:
        return false;
    case SpvOpLoad:
        return !is_plain_access(m, inst);
    default:
        return !has_trait(m, inst, TRAIT_TERMINATOR) && !is_removable(m, inst);
    }
}

bool may_overwrite(Module *m, Id write, Id pointer) {
    if (opcode(m, write) == SpvOpStore && is_plain_access(m, write))
        return may_alias(m, operand(m, write, 0), pointer);
    /* A local variable can be written only by what is handed a pointer into it. */
    if (storage_class(m, pointer) != SpvStorageClassFunction)
        return true;
    for_each_id_operand (m, i, write)
        if (storage_class(m, operand(m, write, i)) == SpvStorageClassFunction)
            return true;
    return false;
}

/* These are always there to be read; a descriptor may be unbound, and an index out of range. */
static bool is_safe_load(const Module *m, Id load) {
    Id pointer = operand(m, load, 0), base = base_of(m, pointer);
    uint32_t storage = storage_class(m, pointer);
    if (!is_own_memory(m, pointer) && storage != SpvStorageClassInput &&
        storage != SpvStorageClassPushConstant)
        return false;
    return is_plain_access(m, load) && opcode(m, base) == SpvOpVariable &&
           (pointer == base || (operand(m, pointer, 0) == base &&
                                has_constant_indices(m, pointer, 1, pointee_type(m, base))));
}

bool can_speculate(const Module *m, Id inst) {
    if (has_flag(m, inst, FLAG_OTHER_DECORATION))
        return false;
    if (opcode(m, inst) == SpvOpLoad)
        return is_safe_load(m, inst);
    /* Even forming a pointer past the end of an in-bounds chain is undefined. */
    if (opcode(m, inst) == SpvOpInBoundsAccessChain)
        return has_constant_indices(m, inst, 1, pointee_type(m, operand(m, inst, 0)));
    if (opcode(m, inst) == SpvOpAccessChain)
        return !picks_descriptor(m, inst);
    /* So is a float converted to an integer that cannot hold it. */
    return has_trait(m, inst, TRAIT_TOTAL) && type_has_flag(m, inst, FLAG_PLAIN) &&
           opcode(m, inst) != SpvOpConvertFToS && opcode(m, inst) != SpvOpConvertFToU;
}

bool may_end_invocation(const Module *m, Id inst) {
    uint32_t op = opcode(m, inst);
    return op == SpvOpDemoteToHelperInvocationEXT || op == SpvOpReportIntersectionKHR ||
           op == SpvOpIgnoreIntersectionNV || op == SpvOpTerminateRayNV ||
           (op == SpvOpFunctionCall && !is_removable(m, inst)) ||
           (has_trait(m, inst, TRAIT_TERMINATOR) && first_target(m, inst) == NONE);
}

static bool is_effect(const Module *m, Id inst) {
    switch (opcode(m, inst)) {
    case SpvOpStore: {
        Id base = base_of(m, operand(m, inst, 0));
        return opcode(m, base) != SpvOpVariable || !is_in_block(m, base) ||
               !is_plain_access(m, inst);
    }
    case SpvOpReturn:
    case SpvOpReturnValue:
    case SpvOpUnreachable:
        return false;
    default:
        return has_trait(m, inst, TRAIT_TERMINATOR) ? first_target(m, inst) == NONE
                                                    : may_write(m, inst);
    }
}

bool has_effects(Module *m, Function *function) {
    for_each_block (m, block, function)
        for_each_inst (m, inst, block->label)
            if (is_effect(m, inst))
                return true;
    return false;
}
