#include "app.h"

#include "support/glsl.h"

#include <spirv/unified1/spirv.h>

enum {
    SALT_MARK = 0x5a170000
};

static const char sample_text[] = "OpCapability Shader\n"
                                  "OpMemoryModel Logical GLSL450\n"
                                  "OpEntryPoint GLCompute %main \"main\"\n"
                                  "OpEntryPoint Vertex %other \"main\"\n"
                                  "OpEntryPoint MeshEXT %other \"main\"\n"
                                  "OpEntryPoint Fragment %other \"main\"\n"
                                  "OpEntryPoint RayGenerationKHR %other \"main\"\n"
                                  "OpExecutionMode %main LocalSize 1 1 1\n"
                                  "OpDecorate %value SpecId 0\n"
                                  "OpDecorate %Block Block\n"
                                  "OpMemberDecorate %Block 0 Offset 0\n"
                                  "OpMemberDecorate %Block 1 Offset 4\n"
                                  "OpMemberDecorate %Block 2 Offset 16\n"
                                  "OpDecorate %buffer DescriptorSet 0\n"
                                  "OpDecorate %buffer Binding 0\n"
                                  "%void = OpTypeVoid\n"
                                  "%function = OpTypeFunction %void\n"
                                  "%uint = OpTypeInt 32 0\n"
                                  "%uvec4 = OpTypeVector %uint 4\n"
                                  "%Block = OpTypeStruct %uint %uint %uvec4\n"
                                  "%block_pointer = OpTypePointer StorageBuffer %Block\n"
                                  "%uint_pointer = OpTypePointer StorageBuffer %uint\n"
                                  "%uvec4_pointer = OpTypePointer StorageBuffer %uvec4\n"
                                  "%buffer = OpVariable %block_pointer StorageBuffer\n"
                                  "%salt = OpConstant %uint 0x5a170000\n"
                                  "%zero = OpConstant %uint 0\n"
                                  "%one = OpConstant %uint 1\n"
                                  "%two = OpConstant %uint 2\n"
                                  "%splat = OpConstantComposite %uvec4 %two %two %two %two\n"
                                  "%value = OpSpecConstant %uint 7\n"
                                  "%main = OpFunction %void None %function\n"
                                  "%main_start = OpLabel\n"
                                  "%shifted = OpShiftLeftLogical %uint %salt %zero\n"
                                  "%first = OpAccessChain %uint_pointer %buffer %zero\n"
                                  "OpStore %first %value\n"
                                  "%second = OpAccessChain %uint_pointer %buffer %one\n"
                                  "OpStore %second %shifted\n"
                                  "%third = OpAccessChain %uvec4_pointer %buffer %two\n"
                                  "OpStore %third %splat\n"
                                  "OpReturn\n"
                                  "OpFunctionEnd\n"
                                  "%other = OpFunction %void None %function\n"
                                  "%other_start = OpLabel\n"
                                  "%slot = OpAccessChain %uint_pointer %buffer %zero\n"
                                  "OpStore %slot %value\n"
                                  "OpReturn\n"
                                  "OpFunctionEnd\n";

static Spirv samples[32];
static size_t sample_count;

int app_setup(void **state) {
    memset(&mock, 0, sizeof mock);
    int status = sandbox_enter(state);
    log_everything();
    return status;
}

void ask_for_rewrites(void) {
    setenv("HONE_PASSES", "+shifts,+dead-code", true);
}

int app_teardown(void **state) {
    while (sample_count > 0)
        spirv_free(&samples[--sample_count]);
    if (mock.live_objects != 0)
        print_error("the driver has %d objects left\n", (int)mock.live_objects);
    return sandbox_leave(state) || mock.live_objects != 0;
}

static VkResult open_instance(App *app, AppConfig config) {
    VkLayerInstanceLink link = {.pfnNextGetInstanceProcAddr = mock_instance_proc_address};
    VkLayerInstanceCreateInfo loader = {.sType = VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO,
                                        .pNext = config.instance_chain,
                                        .u.pLayerInfo = &link};
    VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pNext = &loader};
    PFN_vkCreateInstance create =
        (PFN_vkCreateInstance)app->instance_proc_address(NULL, "vkCreateInstance");
    VkResult result = create(&info, config.instance_allocator, &app->instance);
    app->physical_device = (VkPhysicalDevice)app->instance;
    return result;
}

static VkResult open_device(App *app, AppConfig config) {
    VkLayerDeviceLink below = {0};
    VkLayerDeviceLink link = {&below, mock_instance_proc_address,
                              config.below ? config.below : mock_device_proc_address};
    VkLayerDeviceCreateInfo loader = {.sType = VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO,
                                      .pNext = config.device_chain,
                                      .u.pLayerInfo = &link};
    VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                               .pNext = &loader,
                               .queueCreateInfoCount = 1,
                               .pQueueCreateInfos =
                                   &(VkDeviceQueueCreateInfo){.queueCount = config.queue_count},
                               .enabledExtensionCount = config.extension != NULL,
                               .ppEnabledExtensionNames = &config.extension};
    PFN_vkCreateDevice create =
        (PFN_vkCreateDevice)app->instance_proc_address(NULL, "vkCreateDevice");
    return create(app->physical_device, &info, config.device_allocator, &app->device);
}

VkResult app_try_open(App *app, AppConfig config) {
    VkNegotiateLayerInterface interface = {.sType = LAYER_NEGOTIATE_INTERFACE_STRUCT,
                                           .loaderLayerInterfaceVersion = 2};
    VkResult result =
        (config.layer ? config.layer : vkNegotiateLoaderLayerInterfaceVersion)(&interface);
    *app = (App){.instance_proc_address = interface.pfnGetInstanceProcAddr,
                 .device_proc_address = interface.pfnGetDeviceProcAddr};
    if (result == VK_SUCCESS)
        result = open_instance(app, config);
    return result == VK_SUCCESS ? open_device(app, config) : result;
}

App app_open(AppConfig config) {
    App app;
    assert_int_equal(app_try_open(&app, config), VK_SUCCESS);
    return app;
}

void app_close(App *app) {
    if (app->device)
        CALL(app, DestroyDevice, NULL);
    if (app->instance)
        ((PFN_vkDestroyInstance)app->instance_proc_address(app->instance, "vkDestroyInstance"))(
            app->instance, NULL);
}

void set_salt(Spirv code, uint32_t salt) {
    spirv_find(code, SpvOpConstant)[3] = SALT_MARK + salt;
}

Spirv sample_code(uint32_t salt) {
    Message error;
    Spirv code = spirv_assemble(sample_text, 3, &error);
    if (!code.words || sample_count == COUNT_OF(samples))
        die("no sample: %s", code.words ? "too many" : error.text);
    set_salt(code, salt);
    return samples[sample_count++] = code;
}

Spirv glsl_code(const char *name, const char *source) {
    if (sample_count == COUNT_OF(samples))
        die("too many samples");
    return samples[sample_count++] = glsl_must_compile(name, source, 3, DEBUG_INFO_NONE);
}

Spirv faster_code(void) {
    return glsl_code("copy.comp",
                     "#version 450\n"
                     "layout(binding = 0) buffer B { uint data[256]; };\n"
                     "void main() { uint copy[256] = data; data[0] = copy[data[1]]; }");
}

VkShaderModuleCreateInfo module_info(Spirv code) {
    return (VkShaderModuleCreateInfo){.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                      .codeSize = code.count * sizeof *code.words,
                                      .pCode = code.words};
}

VkShaderModule create_module(const App *app, Spirv code) {
    VkShaderModuleCreateInfo info = module_info(code);
    VkShaderModule module = VK_NULL_HANDLE;
    CALL(app, CreateShaderModule, &info, NULL, &module);
    return module;
}

VkPipelineShaderStageCreateInfo stage_init(Stage *stage, VkShaderStageFlagBits bit,
                                           VkShaderModule module, Spirv code, uint32_t value) {
    *stage = (Stage){
        .info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                 .pNext = module ? NULL : &stage->chained_code,
                 .stage = bit,
                 .module = module,
                 .pName = "main",
                 .pSpecializationInfo = &stage->specialization},
        .specialization = {1, &stage->entry, sizeof stage->value, &stage->value},
        .entry = {.size = sizeof stage->value},
        .value = value,
        .chained_code = module_info(code),
    };
    return stage->info;
}

VkComputePipelineCreateInfo compute_info(Stage *stage, VkShaderModule module, Spirv code,
                                         uint32_t value) {
    return (VkComputePipelineCreateInfo){
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = stage_init(stage, VK_SHADER_STAGE_COMPUTE_BIT, module, code, value)};
}

MockPipeline *create_compute(const App *app, VkComputePipelineCreateInfo info) {
    VkPipeline pipeline;
    CALL(app, CreateComputePipelines, VK_NULL_HANDLE, 1, &info, NULL, &pipeline);
    return MOCK_OBJECT(MockPipeline, pipeline);
}

MockPipeline *create_shader_object(const App *app, Spirv code, uint32_t value) {
    Stage stage;
    stage_init(&stage, VK_SHADER_STAGE_COMPUTE_BIT, VK_NULL_HANDLE, code, value);
    VkShaderCreateInfoEXT info = {.sType = VK_STRUCTURE_TYPE_SHADER_CREATE_INFO_EXT,
                                  .stage = stage.info.stage,
                                  .codeType = VK_SHADER_CODE_TYPE_SPIRV_EXT,
                                  .codeSize = stage.chained_code.codeSize,
                                  .pCode = code.words,
                                  .pName = "main",
                                  .pSpecializationInfo = &stage.specialization};
    VkShaderEXT shader;
    CALL(app, CreateShadersEXT, 1, &info, NULL, &shader);
    return MOCK_OBJECT(MockPipeline, shader);
}

MockPipeline *create_deferred(const App *app, VkShaderModule module, uint32_t value) {
    Stage stage;
    stage_init(&stage, VK_SHADER_STAGE_RAYGEN_BIT_KHR, module, (Spirv){0}, value);
    VkRayTracingPipelineCreateInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR,
        .stageCount = 1,
        .pStages = &stage.info};
    VkDeferredOperationKHR operation;
    CALL(app, CreateDeferredOperationKHR, NULL, &operation);
    VkPipeline pipeline = VK_NULL_HANDLE;
    if (CALL(app, CreateRayTracingPipelinesKHR, operation, VK_NULL_HANDLE, 1, &info, NULL,
             &pipeline) == VK_OPERATION_DEFERRED_KHR &&
        CALL(app, GetDeferredOperationResultKHR, operation) == VK_NOT_READY)
        CALL(app, DeferredOperationJoinKHR, operation);
    CALL(app, DestroyDeferredOperationKHR, operation, NULL);
    return MOCK_OBJECT(MockPipeline, pipeline);
}

void destroy_pipeline(const App *app, MockPipeline *pipeline) {
    CALL(app, DestroyPipeline, (VkPipeline)(uintptr_t)pipeline, NULL);
}

bool is_baked(const MockStage *stage, uint32_t value) {
    Spirv code = stage->module.code;
    bool has_value = false;
    for (const uint32_t *i = NULL; (i = spirv_next(code, i));)
        has_value |= spirv_opcode(i) == SpvOpConstant && i[3] == value;
    return has_value && spirv_count_opcode(code, SpvOpSpecConstant) == 0 &&
           spirv_count_opcode(code, SpvOpEntryPoint) == 1;
}

bool is_left_to_driver(const MockStage *stage, uint32_t value) {
    return stage->has_value && stage->value == value &&
           spirv_count_opcode(stage->module.code, SpvOpSpecConstant) == 1;
}

void expect_baked(const App *app, MockPipeline *pipeline, uint32_t value) {
    assert_true(pipeline && is_baked(pipeline->stages, value));
    destroy_pipeline(app, pipeline);
}

void expect_left_to_driver(const App *app, MockPipeline *pipeline, uint32_t value) {
    assert_true(pipeline && is_left_to_driver(pipeline->stages, value));
    destroy_pipeline(app, pipeline);
}

void expect_code(const App *app, MockPipeline *pipeline, Spirv code) {
    assert_true(pipeline && spirv_equal(pipeline->stages[0].module.code, code));
    destroy_pipeline(app, pipeline);
}
