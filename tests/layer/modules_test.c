/* Shader modules on the mock driver: settings, the log, dumps, replacement and `replicate`. */
#include "layer/base/hash.h"
#include "mock/app.h"
#include "os/files.h"
#include "support/glsl.h"

#include <errno.h>
#include <inttypes.h>
#include <spirv/unified1/spirv.h>
#include <stdio.h>

enum {
    OP_CONSTANT_COMPOSITE_REPLICATE = 4461
};

/* The result lasts until the next call. */
static const char *named_after(const char *before, Spirv code, const char *after) {
    static char text[128];
    snprintf(text, sizeof text, "%s%016" PRIx64 "%s", before,
             hash_bytes(code.words, code.count * sizeof *code.words, 0), after);
    return text;
}

/* What the driver gets for a module, in a pipeline that chooses no entry point and so has no
 * variant. It lasts until the next call. */
static Spirv received(AppConfig config, Spirv code) {
    static Spirv copy;
    mock_empty_cache();
    App app = app_open(config);
    VkShaderModule module = create_module(&app, code);
    assert_true(module && spirv_equal(MOCK_OBJECT(MockModule, module)->code, code));
    MockPipeline *pipeline =
        create_compute(&app, (VkComputePipelineCreateInfo){.stage.module = module});
    spirv_free(&copy);
    copy = spirv_copy(pipeline->stages->module.code.words, pipeline->stages->module.code.count);
    destroy_pipeline(&app, pipeline);
    CALL(&app, DestroyShaderModule, module, NULL);
    app_close(&app);
    return copy;
}

static bool is_rewritten(AppConfig config, Spirv code) {
    return !spirv_equal(received(config, code), code);
}

static bool file_holds(const char *path, Spirv code) {
    Spirv held = spirv_read(path);
    bool equal = spirv_equal(held, code);
    spirv_free(&held);
    return equal;
}

TEST(the_hash_stays) {
    assert_int_equal(hash_bytes("abc", 3, 0), 0x78af5f94892f3950);
    static const char zeros[5000];
    for (size_t size = 0; size < sizeof zeros; size++)
        assert_int_equal(digest_of(zeros, size).low, hash_bytes(zeros, size, 0));
}

TEST(a_module_is_rewritten_logged_and_dumped) {
    setenv("HONE_DUMP_DIR", "new/größe", true);
    setenv("HONE_LOG_FILE", "logs/log", true);
    setenv("HONE_SPECIALIZE", "false", true);
    Spirv code = sample_code(0), result = received((AppConfig){0}, code);
    assert_int_equal(spirv_count_opcode(result, SpvOpShiftLeftLogical), 0);
    assert_true(file_holds(named_after("new/größe/", code, ".in.spv"), code));
    assert_true(file_holds(named_after("new/größe/", code, ".out.spv"), result));
    assert_int_equal(count_in_file("logs/log", named_after("shader ", code, " rewritten: 17 -> ")),
                     1);
    assert_int_equal(count_in_file("logs/log", "summary: 1 shaders (1 rewritten, 0 unch"), 1);
}

static void rewrite_sample(void) {
    assert_true(is_rewritten((AppConfig){0}, sample_code(0)));
}

TEST(nothing_is_held_back_where_no_variant_can_follow) {
    Spirv code =
        glsl_must_compile("table.comp",
                          "#version 450\n"
                          "layout(constant_id = 0) const uint scale = 3;\n"
                          "layout(binding = 0) buffer B { uint data[]; };\n"
                          "void main() {\n"
                          "    uint t[16];\n"
                          "    for (int i = 0; i < 16; i++)\n"
                          "        t[i] = (data[i] * scale + data[i + 16]) ^ data[i + 32];\n"
                          "    data[0] = t[1] + t[15];\n"
                          "}\n",
                          3, DEBUG_INFO_NONE);
    setenv("HONE_SPECIALIZE", "false", true);
    assert_int_equal(spirv_count_opcode(received((AppConfig){0}, code), SpvOpLoopMerge), 0);
    unsetenv("HONE_SPECIALIZE");
    mock.vendor_id = 0x1AE0; /* SwiftShader */
    mock.device_id = 0xC0DE;
    assert_int_equal(spirv_count_opcode(received((AppConfig){0}, code), SpvOpLoopMerge), 0);
    spirv_free(&code);
}

TEST(nothing_is_printed_by_default) {
    unsetenv("HONE_LOG");
    run_in_child(rewrite_sample);
    assert_int_equal(count_in_file("stderr", "\n"), 0);
    assert_false(os_exists("log"));
}

static void rewrite_twice(void) {
    rewrite_sample();
    rewrite_sample();
}

TEST(a_warning_is_printed_once) {
    unsetenv("HONE_LOG");
    setenv("HONE_LEVEL", "two\nlines", true);
    run_in_child(rewrite_twice);
    assert_int_equal(count_in_file("stderr", "\n"), 1);
    assert_int_equal(count_in_file("stderr", "hone: warning: HONE_LEVEL: level cannot be"), 1);
}

TEST(the_summary_level_omits_shaders) {
    setenv("HONE_LOG", "summary", true);
    rewrite_sample();
    assert_int_equal(logged("hone: started: "), 1);
    assert_int_equal(logged("hone: summary: "), 1);
    assert_int_equal(logged("hone: store: "), 1);
    assert_int_equal(logged("\n"), 3);
}

TEST(the_module_is_rewritten_when_it_is_created) {
    App app = app_open((AppConfig){0});
    CALL(&app, DestroyShaderModule, create_module(&app, sample_code(0)), NULL);
    assert_int_equal(logged(" instructions, "), 1);
    assert_int_equal(logged("passes shifts; gains nothing\n"), 1);
    app_close(&app);
}

TEST(each_way_of_opting_out_leaves_the_code) {
    Spirv code = sample_code(0);
    const char *const ways[][2] = {
        {"HONE_LEVEL", "off"},
        {"HONE_DISABLE", "1"},
        {"HONE_SKIP_APPS", program_invocation_short_name},
        {"HONE_ONLY_APPS", "another, and another"},
        {"HONE_SKIP_SHADERS", named_after("0000000000000000,", code, "")},
    };
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        setenv(ways[i][0], ways[i][1], true);
        App app = app_open((AppConfig){0});
        Stage stage;
        expect_code(&app, create_compute(&app, compute_info(&stage, VK_NULL_HANDLE, code, 42)),
                    code);
        app_close(&app);
        assert_false(is_rewritten((AppConfig){0}, code));
        unsetenv(ways[i][0]);
    }
    assert_int_equal(logged(" skipped\n"), 2);
    assert_int_equal(logged("is in skip_apps"), 2);
    assert_int_equal(logged("is not in only_apps"), 2);
}

TEST(a_shader_that_comes_again_is_counted_once) {
    App app = app_open((AppConfig){0});
    for (int i = 0; i < 2; i++)
        CALL(&app, DestroyShaderModule, create_module(&app, sample_code(0)), NULL);
    app_close(&app);
    assert_int_equal(logged("summary: 1 shaders (1 rewritten"), 1);
}

TEST(passes_can_be_switched) {
    setenv("HONE_LEVEL", "off", true);
    setenv("HONE_PASSES", "+shifts,+dead-code", true);
    assert_int_equal(
        spirv_count_opcode(received((AppConfig){0}, sample_code(0)), SpvOpShiftLeftLogical), 0);
}

TEST(the_application_can_give_settings) {
    Spirv code = sample_code(0);
    const char *off = "off", *passes[] = {"-fold", "-inline"};
    VkBool32 no = VK_FALSE;
    uint64_t hash = 0xab;
    VkLayerSettingEXT settings[] = {
        {"VK_LAYER_HONE_optimizer", "level", VK_LAYER_SETTING_TYPE_STRING_EXT, 1, &off},
        {"VK_LAYER_HONE_optimizer", "passes", VK_LAYER_SETTING_TYPE_STRING_EXT, 2, passes},
        {"VK_LAYER_HONE_optimizer", "specialize", VK_LAYER_SETTING_TYPE_BOOL32_EXT, 1, &no},
        {"VK_LAYER_HONE_optimizer", "skip_shaders", VK_LAYER_SETTING_TYPE_UINT64_EXT, 1, &hash},
        {"VK_LAYER_KHRONOS_validation", "log", VK_LAYER_SETTING_TYPE_STRING_EXT, 1, &off},
    };
    VkLayerSettingsCreateInfoEXT info = {VK_STRUCTURE_TYPE_LAYER_SETTINGS_CREATE_INFO_EXT, NULL,
                                         COUNT_OF(settings), settings};
    assert_false(is_rewritten((AppConfig){.instance_chain = &info}, code));
    assert_int_equal(logged("level=off passes=-fold,-inline specialize=false "), 1);
    assert_int_equal(logged("skip_shaders=00000000000000ab"), 1);
    assert_int_equal(logged("warning"), 0);

    write_text("vk_layer_settings.txt", "hone_optimizer.level = safe");
    assert_true(is_rewritten((AppConfig){.instance_chain = &info}, code));
}

TEST(what_is_not_spirv_goes_through) {
    App app = app_open((AppConfig){0});
    Spirv code = sample_code(0);
    const char glsl[] = "#version 450\nvoid main() {}";
    const VkShaderModuleCreateInfo infos[] = {
        {.codeSize = strlen(glsl), .pCode = (const void *)glsl},
        {.codeSize = 24, .pCode = (const void *)glsl},
        {.codeSize = 4 * (code.count - 4), .pCode = code.words},
    };
    for (size_t i = 0; i < COUNT_OF(infos); i++) {
        VkShaderModule module;
        assert_int_equal(CALL(&app, CreateShaderModule, &infos[i], NULL, &module), VK_SUCCESS);
        assert_memory_equal(MOCK_OBJECT(MockModule, module)->code.words, infos[i].pCode,
                            infos[i].codeSize);
        CALL(&app, DestroyShaderModule, module, NULL);
    }
    CALL(&app, DestroyShaderModule, VK_NULL_HANDLE, NULL);
    app_close(&app);
    assert_int_equal(logged(" unchanged: "), 3);
}

TEST(a_replacement_is_used_as_it_is) {
    Spirv code = sample_code(0), replacement = sample_code(1);
    setenv("HONE_REPLACE_DIR", ".", true);
    spirv_write(named_after("", code, ".spv"), replacement);
    App app = app_open((AppConfig){0});
    expect_code(&app, create_shader_object(&app, code, 42), replacement);
    app_close(&app);
    setenv("HONE_LEVEL", "off", true);
    assert_true(spirv_equal(received((AppConfig){0}, code), replacement));
    assert_int_equal(logged(" replaced: "), 2);
}

TEST(a_broken_replacement_is_not_used) {
    Spirv code = sample_code(0);
    setenv("HONE_REPLACE_DIR", ".", true);
    setenv("HONE_LEVEL", "off", true);
    const size_t sizes[] = {0, 7, 4 * (code.count - 4)};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        write_file(named_after("", code, ".spv"), code.words, sizes[i]);
        assert_false(is_rewritten((AppConfig){0}, code));
    }
    assert_int_equal(logged(".spv is not used: "), 3);
}

TEST(only_needed_commands_are_hooked) {
    mock.missing_command = "vkCreateShadersEXT";
    App app = app_open((AppConfig){0});
    assert_null(app.device_proc_address(app.device, "vkCreateShadersEXT"));
    assert_true(app.device_proc_address(app.device, "vkCmdDraw") ==
                mock_device_proc_address(NULL, "vkCmdDraw"));
    app_close(&app);
}

static bool replicates(AppConfig config) {
    return spirv_count_opcode(received(config, sample_code(0)), OP_CONSTANT_COMPOSITE_REPLICATE) >
           0;
}

static const VkPhysicalDeviceShaderReplicatedCompositesFeaturesEXT replicate_features[] = {
    {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_REPLICATED_COMPOSITES_FEATURES_EXT, NULL, VK_FALSE},
    {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_REPLICATED_COMPOSITES_FEATURES_EXT, NULL, VK_TRUE},
};

TEST(replicate_follows_the_application) {
    mock.offers_replicate = true;
    AppConfig enabled = {.device_chain = &replicate_features[true],
                         .extension = VK_EXT_SHADER_REPLICATED_COMPOSITES_EXTENSION_NAME};
    assert_false(replicates((AppConfig){0}));
    assert_false(mock.has_replicate);
    assert_true(replicates(enabled));
    setenv("HONE_PASSES", "-replicate", true);
    assert_false(replicates(enabled));
}

TEST(replicate_enables_its_feature) {
    mock.offers_replicate = true;
    setenv("HONE_PASSES", "+replicate", true);
    assert_true(replicates((AppConfig){0}));
    assert_true(mock.has_replicate && mock.has_properties2);

    VkPhysicalDeviceFeatures2 features = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                                          .pNext = (void *)&replicate_features[false]};
    assert_true(replicates((AppConfig){.device_chain = &features}));
    assert_true(mock.has_replicate);
}

TEST(replicate_says_why_not) {
    setenv("HONE_PASSES", "+replicate", true);
    assert_false(replicates((AppConfig){0}));
    assert_int_equal(logged("the driver does not offer it"), 1);

    mock.offers_replicate = true;
    VkBaseInStructure unknown = {VK_STRUCTURE_TYPE_MAX_ENUM, (void *)&replicate_features[false]};
    assert_false(replicates((AppConfig){.device_chain = &unknown}));
    assert_int_equal(logged("could not be copied"), 1);

    mock.refuses_replicate = true;
    assert_false(replicates((AppConfig){0}));
    assert_int_equal(logged("the driver refused to enable it"), 1);
}

TEST(the_first_of_two_chained_values_counts) {
    const char *off = "off", *safe = "safe";
    const VkLayerSettingEXT settings[] = {
        {"VK_LAYER_HONE_optimizer", "level", VK_LAYER_SETTING_TYPE_STRING_EXT, 1, &off},
        {"VK_LAYER_HONE_optimizer", "level", VK_LAYER_SETTING_TYPE_STRING_EXT, 1, &safe},
    };
    const VkStructureType type = VK_STRUCTURE_TYPE_LAYER_SETTINGS_CREATE_INFO_EXT;
    VkLayerSettingsCreateInfoEXT both = {type, NULL, 2, settings},
                                 second = {type, NULL, 1, settings + 1},
                                 first = {type, &second, 1, settings};
    assert_false(is_rewritten((AppConfig){.instance_chain = &both}, sample_code(0)));
    assert_false(is_rewritten((AppConfig){.instance_chain = &first}, sample_code(0)));
    assert_true(is_rewritten((AppConfig){.instance_chain = &second}, sample_code(0)));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        MOCKED(the_hash_stays),
        MOCKED(a_module_is_rewritten_logged_and_dumped),
        MOCKED(nothing_is_held_back_where_no_variant_can_follow),
        MOCKED(nothing_is_printed_by_default),
        MOCKED(a_warning_is_printed_once),
        MOCKED(the_summary_level_omits_shaders),
        MOCKED(the_module_is_rewritten_when_it_is_created),
        MOCKED(each_way_of_opting_out_leaves_the_code),
        MOCKED(a_shader_that_comes_again_is_counted_once),
        MOCKED(passes_can_be_switched),
        MOCKED(the_application_can_give_settings),
        MOCKED(what_is_not_spirv_goes_through),
        MOCKED(a_replacement_is_used_as_it_is),
        MOCKED(a_broken_replacement_is_not_used),
        MOCKED(only_needed_commands_are_hooked),
        MOCKED(replicate_follows_the_application),
        MOCKED(replicate_enables_its_feature),
        MOCKED(replicate_says_why_not),
        MOCKED(the_first_of_two_chained_values_counts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
