/* A stage whose outputs may become a later stage's position or depth keeps all its floats. */
#include "mock/app.h"

#include <spirv/unified1/spirv.h>

static const char plain_fragment[] = "#version 450\nvoid main() {}";
static const char depth_fragment[] = "#version 450\nlayout(location = 0) in float z;\n"
                                     "void main() { gl_FragDepth = z; }";

/* Whether the vertex shader's whole rewrite, which is asked for, reaches the driver. */
static bool is_rewritten_whole(VkShaderStageFlagBits next, const char *source, bool is_library) {
    Spirv vertex = glsl_code(
        "first.vert", "#version 450\n"
                      "layout(location = 0) in vec4 point;\n"
                      "layout(location = 0) out float z;\n"
                      "void main() { gl_Position = point; float t = point.z * 0.9; z = t * 0.7; }");
    setenv("HONE_PASSES", "+ssa", true);
    App app = app_open((AppConfig){0});
    Stage stages[2];
    VkPipelineShaderStageCreateInfo infos[2] = {
        stage_init(&stages[0], VK_SHADER_STAGE_VERTEX_BIT, VK_NULL_HANDLE, vertex, 0)};
    if (source)
        infos[1] = stage_init(&stages[1], next, VK_NULL_HANDLE, glsl_code("next.frag", source), 0);
    VkGraphicsPipelineLibraryCreateInfoEXT library = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT,
        .flags = VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT};
    VkGraphicsPipelineCreateInfo info = {.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                         .pNext = is_library ? &library : NULL,
                                         .flags =
                                             is_library ? VK_PIPELINE_CREATE_LIBRARY_BIT_KHR : 0,
                                         .stageCount = source ? 2 : 1,
                                         .pStages = infos};
    VkPipeline handle;
    assert_int_equal(CALL(&app, CreateGraphicsPipelines, VK_NULL_HANDLE, 1, &info, NULL, &handle),
                     VK_SUCCESS);
    MockPipeline *pipeline = MOCK_OBJECT(MockPipeline, handle);
    size_t stores = spirv_count_opcode(pipeline->stages->module.code, SpvOpStore);
    destroy_pipeline(&app, pipeline);
    app_close(&app);
    return stores < spirv_count_opcode(vertex, SpvOpStore);
}

TEST(colors_may_be_rewritten) {
    assert_true(is_rewritten_whole(VK_SHADER_STAGE_FRAGMENT_BIT, plain_fragment, false));
    assert_true(is_rewritten_whole(0, NULL, false));
}

TEST(what_a_later_stage_may_place_by_is_not) {
    assert_false(is_rewritten_whole(VK_SHADER_STAGE_FRAGMENT_BIT, depth_fragment, false));
    assert_false(is_rewritten_whole(VK_SHADER_STAGE_GEOMETRY_BIT, plain_fragment, false));
    assert_false(
        is_rewritten_whole(VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT, plain_fragment, false));
}

TEST(it_still_gets_the_in_place_passes_from_a_module) {
    Spirv code = glsl_code(
        "first.vert", "#version 450\n"
                      "layout(location = 0) out float z;\n"
                      "void main() { float t = (gl_VertexIndex << 0) * 0.9; z = t * 0.7 * t; }");
    setenv("HONE_PASSES", "+ssa,+shifts", true);
    App app = app_open((AppConfig){0});
    VkShaderModule module = create_module(&app, code);
    Stage stages[2];
    VkPipelineShaderStageCreateInfo infos[] = {
        stage_init(&stages[0], VK_SHADER_STAGE_VERTEX_BIT, module, code, 0),
        stage_init(&stages[1], VK_SHADER_STAGE_FRAGMENT_BIT, VK_NULL_HANDLE,
                   glsl_code("next.frag", depth_fragment), 0)};
    VkGraphicsPipelineCreateInfo info = {.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                         .stageCount = 2,
                                         .pStages = infos};
    VkPipeline handle;
    assert_int_equal(CALL(&app, CreateGraphicsPipelines, VK_NULL_HANDLE, 1, &info, NULL, &handle),
                     VK_SUCCESS);
    MockPipeline *pipeline = MOCK_OBJECT(MockPipeline, handle);
    Spirv given = pipeline->stages->module.code;
    assert_int_equal(spirv_count_opcode(given, SpvOpShiftLeftLogical), 0);
    assert_int_equal(spirv_count_opcode(given, SpvOpStore), spirv_count_opcode(code, SpvOpStore));
    destroy_pipeline(&app, pipeline);
    CALL(&app, DestroyShaderModule, module, NULL);
    app_close(&app);
}

TEST(nor_is_a_library_whose_fragment_shader_is_not_known) {
    assert_false(is_rewritten_whole(0, NULL, true));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        MOCKED(colors_may_be_rewritten),
        MOCKED(what_a_later_stage_may_place_by_is_not),
        MOCKED(it_still_gets_the_in_place_passes_from_a_module),
        MOCKED(nor_is_a_library_whose_fragment_shader_is_not_known),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
