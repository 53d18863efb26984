/* Module identifiers, pipeline keys and binaries, on the mock driver. */
#include "mock/app.h"

static const VkPhysicalDeviceShaderModuleIdentifierFeaturesEXT identifier_features = {
    .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_MODULE_IDENTIFIER_FEATURES_EXT,
    .shaderModuleIdentifier = VK_TRUE};

static MockPipeline *look_up(const App *app, VkComputePipelineCreateInfo info,
                             const VkShaderModuleIdentifierEXT *identifier) {
    VkPipelineShaderStageModuleIdentifierCreateInfoEXT stored = {
        VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_MODULE_IDENTIFIER_CREATE_INFO_EXT, NULL,
        identifier->identifierSize, identifier->identifier};
    info.stage.module = VK_NULL_HANDLE;
    info.stage.pNext = &stored;
    info.flags |= VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT;
    return create_compute(app, info);
}

static void expect_hit(const App *app, VkComputePipelineCreateInfo info,
                       const VkShaderModuleIdentifierEXT *identifier) {
    MockPipeline *pipeline = look_up(app, info, identifier);
    assert_non_null(pipeline);
    destroy_pipeline(app, pipeline);
}

static App open_with_identifiers(void) {
    return app_open((AppConfig){.device_chain = &identifier_features});
}

/* As vkd3d-proton does the first time: it stores the module's identifier, and compiles. */
static VkShaderModuleIdentifierEXT compile_and_store(Spirv code, uint32_t value) {
    App app = open_with_identifiers();
    VkShaderModuleIdentifierEXT identifier = {0};
    VkShaderModule module = create_module(&app, code);
    CALL(&app, GetShaderModuleIdentifierEXT, module, &identifier);
    Stage stage;
    destroy_pipeline(&app, create_compute(&app, compute_info(&stage, module, code, value)));
    CALL(&app, DestroyShaderModule, module, NULL);
    app_close(&app);
    return identifier;
}

static VkShaderModuleIdentifierEXT compile_without_hone(Spirv code, uint32_t value) {
    setenv("HONE_DISABLE", "1", true);
    VkShaderModuleIdentifierEXT identifier = compile_and_store(code, value);
    unsetenv("HONE_DISABLE");
    return identifier;
}

/* In a launch of its own. */
static bool hits(Spirv code, uint32_t value, const VkShaderModuleIdentifierEXT *identifier) {
    App app = open_with_identifiers();
    Stage stage;
    MockPipeline *pipeline =
        look_up(&app, compute_info(&stage, VK_NULL_HANDLE, code, value), identifier);
    bool is_found = pipeline;
    destroy_pipeline(&app, pipeline);
    app_close(&app);
    return is_found;
}

TEST(identifiers_are_the_same_with_hone_and_without) {
    Spirv code = sample_code(0);
    VkShaderModuleIdentifierEXT without = compile_without_hone(code, 41);
    VkShaderModuleIdentifierEXT with = compile_and_store(code, 42), of_info = {0};
    App app = open_with_identifiers();
    VkShaderModuleCreateInfo code_info = module_info(code);
    CALL(&app, GetShaderModuleCreateInfoIdentifierEXT, &code_info, &of_info);
    app_close(&app);
    assert_memory_equal(with.identifier, without.identifier, sizeof with.identifier);
    assert_memory_equal(of_info.identifier, without.identifier, sizeof with.identifier);
}

TEST(a_stored_identifier_finds_the_variant_in_the_next_launch) {
    Spirv code = sample_code(0);
    VkShaderModuleIdentifierEXT stored = compile_and_store(code, 42);
    App app = open_with_identifiers();
    Stage stage;
    expect_baked(&app, look_up(&app, compute_info(&stage, VK_NULL_HANDLE, code, 42), &stored), 42);
    assert_null(look_up(&app, compute_info(&stage, VK_NULL_HANDLE, code, 43), &stored));
    app_close(&app);
    assert_int_equal(mock.compilations, 1);
}

TEST(what_was_stored_without_hone_is_found_with_it) {
    Spirv code = sample_code(0);
    VkShaderModuleIdentifierEXT stored = compile_without_hone(code, 42);
    assert_true(hits(code, 42, &stored));
    assert_int_equal(logged("1 forwarded; identifier: 1"), 1);
    compile_and_store(code, 42);
    assert_true(hits(code, 42, &stored));
    assert_int_equal(mock.compilations, 1);
}

TEST(a_rewrite_that_gains_nothing_leaves_identifiers_good_without_hone) {
    Spirv code =
        glsl_code("plain.comp", "#version 450\nlayout(binding = 0) buffer B { uint data; };\n"
                                "void main() { data = data << 0; }");
    VkShaderModuleIdentifierEXT stored = compile_and_store(code, 42);
    assert_int_equal(logged(" rewritten: "), 1);
    setenv("HONE_DISABLE", "1", true);
    assert_true(hits(code, 42, &stored));
}

TEST(an_identifier_does_not_hide_a_gain_or_what_was_asked_for) {
    Spirv faster = faster_code(), code = sample_code(0);
    VkShaderModuleIdentifierEXT stored = compile_without_hone(faster, 42);
    compile_and_store(faster, 41);
    assert_false(hits(faster, 42, &stored));
    assert_true(hits(faster, 41, &stored));

    stored = compile_without_hone(code, 42);
    setenv("HONE_LEVEL", "fast", true);
    assert_false(hits(code, 42, &stored));
    compile_and_store(code, 42);
    assert_true(hits(code, 42, &stored));
}

TEST(without_the_store_a_miss_costs_no_compiling) {
    setenv("HONE_CACHE_DIR", "off", true);
    Spirv code = sample_code(0);
    VkShaderModuleIdentifierEXT stored = compile_and_store(code, 42);
    assert_false(hits(code, 42, &stored));
    compile_and_store(code, 42);
    assert_int_equal(mock.compilations, 1);
}

/* DXVK compiles a library with no values, which it may free and find again by its identifier. Then
 * it compiles the same code with values. */
TEST(dxvk_finds_its_libraries_and_gets_variants) {
    Spirv code = sample_code(0);
    App app = open_with_identifiers();
    VkShaderModuleCreateInfo code_info = module_info(code);
    VkShaderModuleIdentifierEXT identifier = {0};
    CALL(&app, GetShaderModuleCreateInfoIdentifierEXT, &code_info, &identifier);
    Stage stage;
    VkComputePipelineCreateInfo optimized = compute_info(&stage, VK_NULL_HANDLE, code, 42);
    VkComputePipelineCreateInfo library = optimized;
    library.stage.pSpecializationInfo = NULL;
    destroy_pipeline(&app, create_compute(&app, library));
    expect_hit(&app, library, &identifier);
    expect_baked(&app, create_compute(&app, optimized), 42);
    app_close(&app);
}

static void expect_keys_to_match(void (*expect)(const App *, MockPipeline *, uint32_t)) {
    Spirv code = sample_code(0);
    App app = app_open((AppConfig){.extension = VK_KHR_PIPELINE_BINARY_EXTENSION_NAME});
    VkShaderModule modules[] = {create_module(&app, code), VK_NULL_HANDLE};
    for (size_t i = 0; i < COUNT_OF(modules); i++) {
        Stage stage;
        VkComputePipelineCreateInfo info = compute_info(&stage, modules[i], code, 42 + i);
        VkPipelineCreateInfoKHR wrapper = {VK_STRUCTURE_TYPE_PIPELINE_CREATE_INFO_KHR, &info};
        VkPipelineBinaryKeyKHR key = {0};
        assert_int_equal(CALL(&app, GetPipelineKeyKHR, &wrapper, &key), VK_SUCCESS);
        VkMemoryRequirements2 needs = {0};
        CALL(&app, GetPipelineIndirectMemoryRequirementsNV, &info, &needs);

        MockPipeline *pipeline = create_compute(&app, info);
        assert_memory_equal(key.key, &pipeline->key, sizeof pipeline->key);
        assert_int_equal(needs.memoryRequirements.size, pipeline->key);
        expect(&app, pipeline, 42 + i);

        VkPipelineBinaryCreateInfoKHR lookup = {.pPipelineCreateInfo = &wrapper};
        VkPipelineBinaryHandlesInfoKHR found = {0};
        CALL(&app, CreatePipelineBinariesKHR, &lookup, NULL, &found);
        assert_int_equal(found.pipelineBinaryCount, 1);
    }
    CALL(&app, DestroyShaderModule, modules[0], NULL);
    app_close(&app);
}

TEST(keys_and_binaries_see_what_creation_does) {
    expect_keys_to_match(expect_left_to_driver);
    ask_for_rewrites();
    expect_keys_to_match(expect_baked);
}

/* What an application compares before it trusts what it has stored. */
typedef struct Stamps {
    uint8_t of[3][VK_UUID_SIZE];
} Stamps;

static Stamps stamps_with(const char *variable, const char *value, const char *command) {
    setenv(variable, value, true);
    App app = app_open((AppConfig){0});
    unsetenv(variable);
    VkPhysicalDeviceShaderObjectPropertiesEXT objects = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_OBJECT_PROPERTIES_EXT};
    VkPhysicalDeviceShaderModuleIdentifierPropertiesEXT identifiers = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_MODULE_IDENTIFIER_PROPERTIES_EXT,
        .pNext = &objects};
    VkPhysicalDeviceProperties2 properties = {.pNext = &identifiers};
    ((PFN_vkGetPhysicalDeviceProperties2)app.instance_proc_address(app.instance, command))(
        app.physical_device, &properties);
    VkPipelineBinaryKeyKHR key = {0};
    CALL(&app, GetPipelineKeyKHR, NULL, &key);
    app_close(&app);

    Stamps stamps;
    memcpy(stamps.of[0], identifiers.shaderModuleIdentifierAlgorithmUUID, VK_UUID_SIZE);
    memcpy(stamps.of[1], objects.shaderBinaryUUID, VK_UUID_SIZE);
    memcpy(stamps.of[2], key.key, VK_UUID_SIZE);
    return stamps;
}

TEST(stored_things_go_stale_with_the_settings) {
    const char *core = "vkGetPhysicalDeviceProperties2", *khr = "vkGetPhysicalDeviceProperties2KHR";
    Stamps usual = stamps_with("HONE_LEVEL", "safe", core);
    Stamps same = stamps_with("HONE_DUMP_DIR", "dumps", khr);
    assert_memory_equal(&usual, &same, sizeof usual);

    Stamps bare = stamps_with("HONE_DISABLE", "1", core),
           off = stamps_with("HONE_LEVEL", "off", khr);
    assert_memory_equal(&bare, &off, sizeof bare);

    static const char *const changes[][2] = {
        {"HONE_LEVEL", "off"},        {"HONE_LEVEL", "fast"},
        {"HONE_PASSES", "-fold"},     {"HONE_REPLACE_DIR", "."},
        {"HONE_SPECIALIZE", "false"}, {"HONE_SKIP_SHADERS", "0123456789abcdef"},
    };
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        Stamps changed = stamps_with(changes[i][0], changes[i][1], core);
        /* vkd3d-proton would delete its cache. */
        assert_memory_equal(bare.of[0], changed.of[0], VK_UUID_SIZE);
        for (size_t k = 1; k < COUNT_OF(usual.of); k++)
            assert_memory_not_equal(usual.of[k], changed.of[k], VK_UUID_SIZE);
    }
}

TEST(an_identifier_finds_a_pipeline_that_disables_optimization) {
    Spirv code = sample_code(0);
    App app = app_open((AppConfig){.device_chain = &identifier_features});
    VkShaderModule modules[] = {create_module(&app, code), VK_NULL_HANDLE};
    VkShaderModuleIdentifierEXT identifier = {0};
    CALL(&app, GetShaderModuleIdentifierEXT, modules[0], &identifier);
    for (size_t i = 0; i < COUNT_OF(modules); i++) {
        Stage stage;
        VkComputePipelineCreateInfo info = compute_info(&stage, modules[i], code, 42 + i);
        info.flags = VK_PIPELINE_CREATE_DISABLE_OPTIMIZATION_BIT;
        destroy_pipeline(&app, create_compute(&app, info));
        expect_hit(&app, info, &identifier);
    }
    CALL(&app, DestroyShaderModule, modules[0], NULL);
    app_close(&app);
}

static uint64_t global_key(AppConfig config) {
    App app = app_open(config);
    VkPipelineBinaryKeyKHR key = {0};
    CALL(&app, GetPipelineKeyKHR, NULL, &key);
    app_close(&app);
    uint64_t bits;
    memcpy(&bits, key.key, sizeof bits);
    return bits;
}

TEST(stored_binaries_go_stale_with_the_device) {
    const VkPhysicalDeviceShaderReplicatedCompositesFeaturesEXT replicate = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_REPLICATED_COMPOSITES_FEATURES_EXT, NULL, VK_TRUE};
    uint64_t usual = global_key((AppConfig){0});
    assert_int_equal(usual, global_key((AppConfig){0}));
    assert_int_not_equal(
        usual,
        global_key((AppConfig){.device_chain = &replicate,
                               .extension = VK_EXT_SHADER_REPLICATED_COMPOSITES_EXTENSION_NAME}));
    mock.vendor_id = 0x1AE0;
    mock.device_id = 0xC0DE;
    assert_int_not_equal(usual, global_key((AppConfig){0}));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        MOCKED(identifiers_are_the_same_with_hone_and_without),
        MOCKED(a_stored_identifier_finds_the_variant_in_the_next_launch),
        MOCKED(what_was_stored_without_hone_is_found_with_it),
        MOCKED(a_rewrite_that_gains_nothing_leaves_identifiers_good_without_hone),
        MOCKED(an_identifier_does_not_hide_a_gain_or_what_was_asked_for),
        MOCKED(without_the_store_a_miss_costs_no_compiling),
        MOCKED(dxvk_finds_its_libraries_and_gets_variants),
        MOCKED(keys_and_binaries_see_what_creation_does),
        MOCKED(stored_things_go_stale_with_the_settings),
        MOCKED(an_identifier_finds_a_pipeline_that_disables_optimization),
        MOCKED(stored_binaries_go_stale_with_the_device),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
