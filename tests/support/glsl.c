#include "glsl.h"

#include "files.h"

#include <glslang/Include/glslang_c_interface.h>
#include <glslang/Public/resource_limits_c.h>
#include <glslang/build_info.h>
#include <string.h>

const char *glsl_cannot_make(DebugInfo debug_info) {
    return debug_info == DEBUG_INFO_NON_SEMANTIC && GLSLANG_VERSION_MAJOR <= 12
               ? "this glslang's -gVS crashes, or makes invalid modules"
               : NULL;
}

static glslang_stage_t stage_of(const char *name) {
    /* In the order of glslang_stage_t, whose later names differ between releases. */
    static const char *const endings[] = {".vert",  ".tesc",  ".tese", ".geom",  ".frag",
                                          ".comp",  ".rgen",  ".rint", ".rahit", ".rchit",
                                          ".rmiss", ".rcall", ".task", ".mesh"};
    const char *ending = strrchr(name, '.');
    for (size_t i = 0; ending && i < COUNT_OF(endings); i++)
        if (strcmp(ending, endings[i]) == 0)
            return (glslang_stage_t)i;
    die("%s does not end in the name of a shader stage", name);
}

static glslang_target_client_version_t vulkan_for(unsigned minor) {
    if (minor == 0)
        return GLSLANG_TARGET_VULKAN_1_0;
    if (minor < 5)
        return GLSLANG_TARGET_VULKAN_1_1;
    return minor == 5 ? GLSLANG_TARGET_VULKAN_1_2 : GLSLANG_TARGET_VULKAN_1_3;
}

static Spirv generate(glslang_program_t *program, const char *name, const glslang_input_t *input,
                      DebugInfo debug_info) {
    glslang_spv_options_t options = {
        .disable_optimizer = true,
        .generate_debug_info = debug_info != DEBUG_INFO_NONE,
        .emit_nonsemantic_shader_debug_info = debug_info == DEBUG_INFO_NON_SEMANTIC,
        .emit_nonsemantic_shader_debug_source = debug_info == DEBUG_INFO_NON_SEMANTIC};
    if (debug_info != DEBUG_INFO_NONE) {
        glslang_program_set_source_file(program, input->stage, name);
        glslang_program_add_source_text(program, input->stage, input->code, strlen(input->code));
    }
    glslang_program_SPIRV_generate_with_options(program, input->stage, &options);
    return spirv_copy(glslang_program_SPIRV_get_ptr(program),
                      glslang_program_SPIRV_get_size(program));
}

Spirv glsl_compile(const char *name, const char *source, unsigned minor, DebugInfo debug_info,
                   Message *error) {
    static bool initialized;
    if (!initialized)
        initialized = glslang_initialize_process();

    const glslang_input_t input = {
        .language = GLSLANG_SOURCE_GLSL,
        .stage = stage_of(name),
        .client = GLSLANG_CLIENT_VULKAN,
        .client_version = vulkan_for(minor),
        .target_language = GLSLANG_TARGET_SPV,
        .target_language_version = (glslang_target_language_version_t)(0x10000 | minor << 8),
        .code = source,
        .default_version = 450,
        .default_profile = GLSLANG_NO_PROFILE,
        .messages = GLSLANG_MSG_SPV_RULES_BIT | GLSLANG_MSG_VULKAN_RULES_BIT |
                    (debug_info == DEBUG_INFO_NONE ? 0 : GLSLANG_MSG_DEBUG_INFO_BIT),
        .resource = glslang_default_resource()};
    glslang_shader_t *shader = glslang_shader_create(&input);
    glslang_program_t *program = glslang_program_create();
    glslang_program_add_shader(program, shader);

    Spirv module = {0};
    if (!glslang_shader_preprocess(shader, &input) || !glslang_shader_parse(shader, &input))
        set_message(error, "%s", glslang_shader_get_info_log(shader));
    else if (!glslang_program_link(program, input.messages))
        set_message(error, "%s", glslang_program_get_info_log(program));
    else
        module = generate(program, name, &input, debug_info);
    glslang_program_delete(program);
    glslang_shader_delete(shader);
    return module;
}

Spirv glsl_must_compile(const char *name, const char *source, unsigned minor,
                        DebugInfo debug_info) {
    Message error;
    Spirv module = glsl_compile(name, source, minor, debug_info, &error);
    if (!module.words)
        die("%s: %s", name, error.text);
    return module;
}
