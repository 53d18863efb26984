#include "core/stream.h"

#include <stdlib.h>

static int compare_capabilities(const void *a, const void *b) {
    uint32_t left = ((const Capability *)a)->value, right = ((const Capability *)b)->value;
    return (left > right) - (left < right);
}

static void check_capability(Module *m, uint32_t value) {
    const Capability *found = bsearch(&(Capability){.value = value}, capabilities, capability_count,
                                      sizeof *capabilities, compare_capabilities);
    if (value == SpvCapabilityKernel || value == SpvCapabilityAddresses)
        unsupported(m, "it is an OpenCL kernel, not a shader");
    if (!found)
        unsupported(m, "capability %u has not been reviewed", value);
    if (!found->is_reviewed)
        unsupported(m, "capability %s (%u) has not been reviewed", found->name, value);
}

static void check_extension(Module *m, Id inst) {
    spend(m, 16);
    for (const char *const *name = reviewed_extensions; *name; name++)
        if (string_equals(m, inst, 0, *name))
            return;
    /* The reason goes into logs, so it takes only what a name can hold. */
    char name[64] = "";
    for (size_t i = 0; i < sizeof name - 1 && string_byte(m, inst, 0, i); i++) {
        char letter = string_byte(m, inst, 0, i);
        name[i] = letter >= '0' && letter <= 'z' ? letter : '?';
    }
    unsupported(m, "extension %s has not been reviewed", name);
}

void check_reviewed(Module *m, Id inst) {
    if (opcode(m, inst) == SpvOpCapability && literal(m, inst, 0) != SpvCapabilityShader)
        check_capability(m, literal(m, inst, 0));
    else if (opcode(m, inst) == SpvOpExtension)
        check_extension(m, inst);
}

static void read_capability(Module *m, uint32_t capability) {
    switch (capability) {
    case SpvCapabilityLinkage:
        m->input.is_library = true;
        break;
    case SpvCapabilityInputAttachment:
        m->input.has_input_attachments = true;
        break;
    case SpvCapabilityMeshShadingEXT:
        m->input.has_meshes = true;
        break;
    case SpvCapabilityInt8:
        m->input.has_int8 = true;
        break;
    case SpvCapabilityInt16:
        m->input.has_int16 = true;
        break;
    case SpvCapabilityFloat16:
        m->input.has_float16 = true;
        break;
    case SpvCapabilityWorkgroupMemoryExplicitLayoutKHR:
        m->input.has_aliased_workgroups = true;
        break;
    case CAPABILITY_FLOAT_CONTROLS_2:
        m->input.has_float_controls = true;
        break;
    default:
        break;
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
        m->input.has_float_controls |= is_float_control(literal(m, inst, 1));
}
