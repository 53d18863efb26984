/* Steam's Fossilize layer, above Hone and below it. */
#include "mock/app.h"
#include "mock/fossilize.h"

#include <inttypes.h>
#include <stdio.h>

#include "layer/base/hash.h"

static const VkPhysicalDeviceShaderModuleIdentifierFeaturesEXT identifier_features = {
    .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_MODULE_IDENTIFIER_FEATURES_EXT,
    .shaderModuleIdentifier = VK_TRUE};

static const Recording *recording;

static App open_with_recorder_above(void) {
    App app = app_open((AppConfig){.device_chain = &identifier_features});
    recording = fossilize_start(app.device_proc_address);
    app.device_proc_address = fossilize_entry();
    return app;
}

static App open_with_recorder_below(void) {
    recording = fossilize_start(mock_device_proc_address);
    return app_open((AppConfig){.device_chain = &identifier_features, .below = fossilize_entry()});
}

static MockPipeline *create_from_module(const App *app, Spirv code, uint32_t value) {
    Stage stage;
    VkShaderModule module = create_module(app, code);
    MockPipeline *pipeline = create_compute(app, compute_info(&stage, module, code, value));
    CALL(app, DestroyShaderModule, module, NULL);
    return pipeline;
}

static void expect_only_the_original_recorded(Spirv code) {
    assert_int_equal(recording->module_count, 1);
    assert_int_equal(recording->pipeline_count, 1);
    assert_int_equal(recording->pipeline_sizes[0], code.count * sizeof *code.words);
}

TEST(above_hone_it_does_not_switch_off_baking) {
    Spirv code = sample_code(0);
    App app = open_with_recorder_above();
    expect_baked(&app, create_from_module(&app, code, 42), 42);
    expect_only_the_original_recorded(code);
    app_close(&app);
}

TEST(above_hone_it_does_not_switch_off_tuning) {
    Spirv code = glsl_code("tuned.comp", "#version 450\n"
                                         "layout(push_constant) uniform P { uint divisor; };\n"
                                         "layout(binding = 0) buffer B { uint data; };\n"
                                         "void main() { data /= divisor; }");
    char *file =
        format("hone-tuning 1\ndevice 0000:0000 mock\nshader %016" PRIx64 " safe\nwhen push+0=3\n",
               hash_bytes(code.words, code.count * sizeof *code.words, 0));
    write_text("tuning.txt", file);
    free(file);
    setenv("HONE_TUNING", "tuning.txt", true);
    App app = open_with_recorder_above();
    MockPipeline *pipeline = create_from_module(&app, code, 0);
    assert_true(pipeline->stages->module.code.count > code.count);
    destroy_pipeline(&app, pipeline);
    app_close(&app);
    assert_int_equal(logged("tuning: 1 applied"), 1);
}

TEST(below_hone_it_records_the_games_own_shaders) {
    const Spirv codes[] = {sample_code(0), faster_code()};
    for (size_t i = 0; i < COUNT_OF(codes); i++) {
        App app = open_with_recorder_below();
        expect_code(&app, create_from_module(&app, codes[i], 42), codes[i]);
        expect_only_the_original_recorded(codes[i]);
        app_close(&app);
    }
    assert_int_equal(logged("1 forwarded; recorded by Fossilize: 1"), 2);
}

TEST(below_hone_it_gets_the_original_beside_what_was_asked_for) {
    ask_for_rewrites();
    Spirv code = sample_code(0);
    App app = open_with_recorder_below();
    expect_baked(&app, create_from_module(&app, code, 42), 42);
    assert_int_equal(recording->pipeline_sizes[0], code.count * sizeof *code.words);
    app_close(&app);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        MOCKED(above_hone_it_does_not_switch_off_baking),
        MOCKED(above_hone_it_does_not_switch_off_tuning),
        MOCKED(below_hone_it_records_the_games_own_shaders),
        MOCKED(below_hone_it_gets_the_original_beside_what_was_asked_for),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
