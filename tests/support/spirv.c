#include "spirv.h"

#include "files.h"

#include <spirv-tools/libspirv.h>
#include <spirv/unified1/spirv.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void set_message(Message *message, const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    vsnprintf(message->text, sizeof message->text, pattern, arguments);
    va_end(arguments);
}

Spirv spirv_copy(const uint32_t *words, size_t count) {
    return (Spirv){memcpy(allocate(count, sizeof *words), words, count * sizeof *words), count};
}

Spirv spirv_read(const char *path) {
    size_t size;
    uint32_t *words = read_file(path, &size);
    return (Spirv){words, size / sizeof *words};
}

void spirv_write(const char *path, Spirv module) {
    write_file(path, module.words, module.count * sizeof *module.words);
}

void spirv_free(Spirv *module) {
    free(module->words);
    *module = (Spirv){0};
}

bool spirv_equal(Spirv a, Spirv b) {
    return a.count == b.count &&
           (a.count == 0 || memcmp(a.words, b.words, a.count * sizeof *a.words) == 0);
}

const uint32_t *spirv_next(Spirv module, const uint32_t *instruction) {
    size_t at = instruction ? (size_t)(instruction - module.words) + spirv_length(instruction)
                            : SPIRV_HEADER_WORDS;
    if (at >= module.count)
        return NULL;
    uint32_t length = spirv_length(&module.words[at]);
    return length > 0 && length <= module.count - at ? &module.words[at] : NULL;
}

uint32_t *spirv_find(Spirv module, uint32_t opcode) {
    for (const uint32_t *i = NULL; (i = spirv_next(module, i));)
        if (spirv_opcode(i) == opcode)
            return module.words + (i - module.words);
    die("the module has no opcode %u", opcode);
}

size_t spirv_count_opcode(Spirv module, uint32_t opcode) {
    size_t count = 0;
    for (const uint32_t *i = NULL; (i = spirv_next(module, i));)
        count += spirv_opcode(i) == opcode;
    return count;
}

size_t spirv_count_instructions(Spirv module) {
    size_t count = 0;
    for (const uint32_t *i = NULL; (i = spirv_next(module, i));) {
        uint32_t opcode = spirv_opcode(i);
        if (count > 0 ? opcode != SpvOpLine && opcode != SpvOpNoLine : opcode == SpvOpFunction)
            count++;
    }
    return count;
}

Spirv spirv_assemble(const char *text, unsigned minor, Message *error) {
    spv_context context = spvContextCreate(SPV_ENV_UNIVERSAL_1_6);
    spv_binary binary = NULL;
    spv_diagnostic diagnostic = NULL;
    Spirv module = {0};
    if (spvTextToBinary(context, text, strlen(text), &binary, &diagnostic) == SPV_SUCCESS) {
        module = spirv_copy(binary->code, binary->wordCount);
        module.words[1] = 0x10000 | minor << 8;
    } else {
        const char *line = text;
        for (size_t i = 0; i < diagnostic->position.line && strchr(line, '\n'); i++)
            line = strchr(line, '\n') + 1;
        set_message(error, "%s\n  %.*s", diagnostic->error, (int)strcspn(line, "\n"), line);
    }
    spvBinaryDestroy(binary);
    spvDiagnosticDestroy(diagnostic);
    spvContextDestroy(context);
    return module;
}

char *spirv_disassemble(Spirv module) {
    spv_context context = spvContextCreate(SPV_ENV_UNIVERSAL_1_6);
    spv_text text = NULL;
    spvBinaryToText(context, module.words, module.count,
                    SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES | SPV_BINARY_TO_TEXT_OPTION_NO_HEADER,
                    &text, NULL);
    char *result = text ? format("%s", text->str) : NULL;
    spvTextDestroy(text);
    spvContextDestroy(context);
    return result;
}

bool spirv_tools_know(const char *capability) {
    Message error;
    char *text = format("OpCapability %s", capability);
    Spirv module = spirv_assemble(text, 6, &error);
    bool known = module.words != NULL;
    spirv_free(&module);
    free(text);
    return known;
}

/* The oldest Vulkan that takes the module's version and has relaxed block layout. */
static spv_target_env vulkan_for(Spirv module) {
    switch (module.words[1] >> 8 & 0xFF) {
    case 4:
        return SPV_ENV_VULKAN_1_1_SPIRV_1_4;
    case 5:
        return SPV_ENV_VULKAN_1_2;
    case 6:
        return SPV_ENV_VULKAN_1_3;
    default:
        return SPV_ENV_VULKAN_1_1;
    }
}

static bool reaches(Spirv module, Validity validity, Message *error) {
    spv_context context = spvContextCreate(validity < VALID_OUTSIDE_VULKAN ? vulkan_for(module)
                                                                           : SPV_ENV_UNIVERSAL_1_6);
    spv_validator_options options = spvValidatorOptionsCreate();
    spvValidatorOptionsSetScalarBlockLayout(options, true);
    spvValidatorOptionsSetWorkgroupScalarBlockLayout(options, true);
    spvValidatorOptionsSetAllowLocalSizeId(options, true);
    spvValidatorOptionsSetSkipBlockLayout(options, validity >= VALID_BUT_FOR_LAYOUT);
    spvValidatorOptionsSetFriendlyNames(options, false);

    spv_diagnostic diagnostic = NULL;
    spv_const_binary_t binary = {module.words, module.count};
    spv_result_t result =
        validity == PARSABLE
            ? spvBinaryParse(context, NULL, module.words, module.count, NULL, NULL, &diagnostic)
            : spvValidateWithOptions(context, options, &binary, &diagnostic);
    if (result != SPV_SUCCESS)
        set_message(error, "%s", diagnostic ? diagnostic->error : "rejected");
    spvDiagnosticDestroy(diagnostic);
    spvValidatorOptionsDestroy(options);
    spvContextDestroy(context);
    return result == SPV_SUCCESS;
}

/* An older validator stops at a source language that is newer than itself. */
static Spirv without_source_language(Spirv module) {
    Spirv copy = spirv_copy(module.words, module.count);
    for (const uint32_t *i = NULL; (i = spirv_next(copy, i));)
        if (spirv_opcode(i) == SpvOpSource && spirv_length(i) > 1)
            copy.words[i + 1 - copy.words] = SpvSourceLanguageUnknown;
    return copy;
}

static Validity validity_down_to(Spirv module, Validity last, Message *error) {
    if (module.count < SPIRV_HEADER_WORDS) {
        set_message(error, "shorter than a header");
        return UNPARSABLE;
    }
    Spirv copy = without_source_language(module);
    Validity validity = VALID_FOR_VULKAN;
    while (validity <= last && !reaches(copy, validity, error))
        validity++;
    spirv_free(&copy);
    return validity;
}

Validity spirv_validity(Spirv module, Message *error) {
    return validity_down_to(module, PARSABLE, error);
}

bool spirv_is_valid(Spirv module) {
    Message ignored;
    return validity_down_to(module, VALID_FOR_VULKAN, &ignored) == VALID_FOR_VULKAN;
}
