#include "core/stream.h"

#include <stdlib.h>

static int compare_words(const void *a, const void *b) {
    uint32_t left = *(const uint32_t *)a, right = *(const uint32_t *)b;
    return (left > right) - (left < right);
}

static void read_capability(Module *m, uint32_t capability) {
    switch (capability) {
    case SpvCapabilityShader:
        break;
    case SpvCapabilityKernel:
    case SpvCapabilityAddresses:
        unsupported(m, "it is an OpenCL kernel, not a shader");
    case SpvCapabilityLinkage:
        m->is_library = true;
        break;
    case SpvCapabilityInputAttachment:
        m->has_input_attachments = true;
        break;
    case SpvCapabilityInt8:
        m->has_int8 = true;
        break;
    case SpvCapabilityInt16:
        m->has_int16 = true;
        break;
    case SpvCapabilityFloat16:
        m->has_float16 = true;
        break;
    case SpvCapabilityVariablePointers:
    case SpvCapabilityVariablePointersStorageBuffer:
        m->has_variable_pointers = true;
        break;
    case SpvCapabilityWorkgroupMemoryExplicitLayoutKHR:
        m->has_aliased_workgroups = true;
        break;
    default:
        /* An unknown capability could change the meaning of known instructions. */
        if (!bsearch(&capability, known_capabilities, known_capability_count, sizeof capability,
                     compare_words))
            unsupported(m, "capability %u is unknown to this build", capability);
        m->has_float_controls |= capability == CAPABILITY_FLOAT_CONTROLS_2;
    }
}

static void read_import(Module *m, Id import) {
    if (string_equals(m, import, 0, "GLSL.std.450")) {
        if (!m->glsl)
            m->glsl = import;
    } else if (!string_starts_with(m, import, 0, "NonSemantic.") &&
               !string_starts_with(m, import, 0, "SPV_AMD_")) {
        /* The operands of other sets are not all ids. */
        unsupported(m, "it imports an unknown instruction set");
    }
}

static bool is_float_control(uint32_t mode) {
    return mode == SpvExecutionModeDenormPreserve || mode == SpvExecutionModeDenormFlushToZero ||
           mode == SpvExecutionModeSignedZeroInfNanPreserve ||
           mode == SpvExecutionModeRoundingModeRTE || mode == SpvExecutionModeRoundingModeRTZ;
}

void read_module_facts(Module *m, Id inst) {
    if (opcode(m, inst) == SpvOpCapability)
        read_capability(m, literal(m, inst, 0));
    else if (opcode(m, inst) == SpvOpExtInstImport)
        read_import(m, inst);
    else if (opcode(m, inst) == SpvOpExecutionMode)
        m->has_float_controls |= is_float_control(literal(m, inst, 1));
}
