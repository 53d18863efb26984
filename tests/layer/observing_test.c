/* Shaders that count their values, on lavapipe, with the validation layer below Hone. */
#include "gpu.h"
#include "sandbox.h"
#include "support/glsl.h"
#include "tuning/record.h"

#include <stdlib.h>
#include <string.h>

#define OBSERVED(name) cmocka_unit_test_setup_teardown(name, start_observing, stop_observing)
#define COMMAND(name) GPU_DEVICE_COMMAND(&gpu, name)

enum {
    WIDTH = 24
};

static Gpu gpu;
static GpuCompute compute;
static Spirv code;

static const char *const with_hone[] = {GPU_HONE_LAYER, NULL};

static int start_observing(void **state) {
    int status = sandbox_enter(state);
    log_everything();
    setenv(TUNE_FOLDER_VARIABLE, ".", true);
    setenv(TUNE_STEP_VARIABLE, "observe", true);
    return status;
}

static void close_device(void) {
    if (gpu.device)
        gpu_compute_destroy(&compute);
    gpu_close(&gpu);
    assert_int_equal(gpu.validation_errors, 0);
    gpu = (Gpu){0};
}

static int stop_observing(void **state) {
    close_device();
    spirv_free(&code);
    return sandbox_leave(state);
}

static void compile(const char *rest) {
    char *source = format("#version 450\n"
                          "layout(local_size_x = 64) in;\n"
                          "layout(binding = 1) buffer Out { uint dst[]; };\n"
                          "layout(binding = 2) uniform Sizes { uint width; };\n"
                          "layout(binding = 0) uniform Rare { uint rare; };\n"
                          "#define i gl_LocalInvocationIndex\n"
                          "void main() { dst[i] = 1000 / width; %s }\n",
                          rest);
    code = glsl_must_compile("a.comp", source, 3, DEBUG_INFO_NONE);
    free(source);
}

static bool open_device(const char *const *layers, const char *extension, void *features) {
    VkResult result = gpu_open(&gpu, &(GpuConfig){.layers = layers,
                                                  .validate = true,
                                                  .extensions = (const char *[]){extension, NULL},
                                                  .device_chain = features});
    if (result == VK_ERROR_EXTENSION_NOT_PRESENT)
        return false;
    assert_int_equal(result, VK_SUCCESS);
    compute = gpu_compute_create(&gpu);
    compute.uniforms.words[0] = WIDTH;
    return true;
}

static void add_width_counts(const RecordHeader *header, const Subject *subject, void *count) {
    (void)header;
    const Observation *seen = &subject->observation;
    assert_int_equal(seen->word_count, 1);
    for (uint32_t i = 0; i < seen->sample_count; i++) {
        assert_int_equal(sample_at(seen, i)->values[0], WIDTH);
        *(uint32_t *)count += sample_at(seen, i)->weight;
    }
}

/* Closes the device. One of the invocations has counted the width, and no other word. */
static void expect_observation(void) {
    assert_int_equal(compute.output.words[0], 1000 / WIDTH);
    close_device();
    Paths records = find_files((char *[]){".", NULL}, "*" RECORD_EXTENSION);
    uint32_t count = 0;
    for (size_t i = 0; i < records.count; i++) {
        OsBytes record;
        record.data = read_file(records.items[i], &record.size);
        assert_true(record_read(record, &(RecordHeader){0}, add_width_counts, &count));
        free(record.data);
    }
    paths_free(&records);
    assert_int_equal(count, 1);
}

/* The helper enables every feature, so this makes a second device beside its own. */
static void create_pipeline_with(const void *features) {
    compile("");
    assert_true(open_device(with_hone, NULL, NULL));
    SKIP_UNLESS(gpu.features12.vulkanMemoryModelDeviceScope, "the driver has no memory model");
    VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                     .queueCount = 1,
                                     .pQueuePriorities = &(float){1}};
    VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                               .pNext = features,
                               .queueCreateInfoCount = 1,
                               .pQueueCreateInfos = &queue};
    Gpu second = {.physical_device = gpu.physical_device};
    GPU_CHECK(vkCreateDevice(gpu.physical_device, &info, NULL, &second.device));
    GpuCompute layouts = gpu_compute_create(&second);
    VkPipeline pipeline;
    GPU_CHECK(gpu_compute_pipeline(&layouts, (GpuCode){code.words, code.count}, NULL, &pipeline));
    vkDestroyPipeline(second.device, pipeline, NULL);
    gpu_compute_destroy(&layouts);
    vkDestroyDevice(second.device, NULL);
    assert_int_equal(logged("not observed"), 0);
}

TEST(a_memory_model_without_device_scope) {
    create_pipeline_with(&(VkPhysicalDeviceVulkan12Features){
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
        .vulkanMemoryModel = VK_TRUE});
}

TEST(the_same_in_a_struct_of_its_own) {
    create_pipeline_with(&(VkPhysicalDeviceVulkanMemoryModelFeatures){
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_MEMORY_MODEL_FEATURES,
        .vulkanMemoryModel = VK_TRUE});
}

static GpuBuffer addressed_buffer(VkBufferUsageFlags usage, VkDeviceAddress *address) {
    GpuBuffer buffer = {.size = GPU_WORDS * sizeof(uint32_t)};
    VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                               .size = buffer.size,
                               .usage = usage | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT};
    GPU_CHECK(vkCreateBuffer(gpu.device, &info, NULL, &buffer.handle));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(gpu.device, buffer.handle, &needs);
    /* Lavapipe has one type of memory. */
    VkMemoryAllocateFlagsInfo flags = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                       .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    VkMemoryAllocateInfo memory = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &flags, needs.size, 0};
    GPU_CHECK(vkAllocateMemory(gpu.device, &memory, NULL, &buffer.memory));
    GPU_CHECK(vkBindBufferMemory(gpu.device, buffer.handle, buffer.memory, 0));
    GPU_CHECK(vkMapMemory(gpu.device, buffer.memory, 0, VK_WHOLE_SIZE, 0, (void **)&buffer.words));
    memset(buffer.words, 0, buffer.size);
    *address = vkGetBufferDeviceAddress(
        gpu.device, &(VkBufferDeviceAddressInfo){VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, NULL,
                                                 buffer.handle});
    return buffer;
}

static void write_descriptor(const GpuBuffer *descriptors, uint32_t binding, VkDescriptorType type,
                             VkDeviceAddress address) {
    VkPhysicalDeviceDescriptorBufferPropertiesEXT sizes = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DESCRIPTOR_BUFFER_PROPERTIES_EXT};
    vkGetPhysicalDeviceProperties2(
        gpu.physical_device, &(VkPhysicalDeviceProperties2){
                                 VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &sizes});
    VkDescriptorAddressInfoEXT range = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_ADDRESS_INFO_EXT,
                                        .address = address,
                                        .range = descriptors->size};
    VkDescriptorGetInfoEXT info = {VK_STRUCTURE_TYPE_DESCRIPTOR_GET_INFO_EXT, NULL, type,
                                   .data.pUniformBuffer = &range};
    VkDeviceSize offset;
    COMMAND(GetDescriptorSetLayoutBindingOffsetEXT)
    (gpu.device, compute.set_layout, binding, &offset);
    size_t size = type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER ? sizes.uniformBufferDescriptorSize
                                                            : sizes.storageBufferDescriptorSize;
    COMMAND(GetDescriptorEXT)(gpu.device, &info, size, (char *)descriptors->words + offset);
}

static VkPipeline pipeline_for_descriptor_buffer(void) {
    VkDescriptorSetLayoutBinding bindings[] = {
        {0, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1, VK_SHADER_STAGE_ALL, NULL},
        {1, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_ALL, NULL},
        {2, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1, VK_SHADER_STAGE_ALL, NULL}};
    VkDescriptorSetLayoutCreateInfo set = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, NULL,
        VK_DESCRIPTOR_SET_LAYOUT_CREATE_DESCRIPTOR_BUFFER_BIT_EXT, COUNT_OF(bindings), bindings};
    vkDestroyPipelineLayout(gpu.device, compute.layout, NULL);
    vkDestroyDescriptorSetLayout(gpu.device, compute.set_layout, NULL);
    GPU_CHECK(vkCreateDescriptorSetLayout(gpu.device, &set, NULL, &compute.set_layout));
    compute.layout = gpu_pipeline_layout(&gpu, &compute.set_layout, 1,
                                         (VkPushConstantRange){VK_SHADER_STAGE_COMPUTE_BIT, 0, 4});
    VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .flags = VK_PIPELINE_CREATE_DESCRIPTOR_BUFFER_BIT_EXT,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .pName = "main"},
        .layout = compute.layout};
    GPU_CHECK(gpu_create_module(&gpu, (GpuCode){code.words, code.count}, &info.stage.module));
    VkPipeline pipeline;
    GPU_CHECK(vkCreateComputePipelines(gpu.device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    vkDestroyShaderModule(gpu.device, info.stage.module, NULL);
    return pipeline;
}

/* Lavapipe itself would run a shorter arm, with every lane off. */
TEST(a_stale_descriptor_is_not_read) {
    compile("if (dst[i + 64] == 7) for (uint k = 0; k < rare; k++) dst[k] += dst[k + 1] / rare;");
    VkPhysicalDeviceDescriptorBufferFeaturesEXT features = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DESCRIPTOR_BUFFER_FEATURES_EXT,
        .descriptorBuffer = VK_TRUE};
    SKIP_UNLESS(open_device(with_hone, "VK_EXT_descriptor_buffer", &features),
                "the driver has no descriptor buffers");
    VkPipeline pipeline = pipeline_for_descriptor_buffer();
    VkDescriptorBufferBindingInfoEXT binding = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_BUFFER_BINDING_INFO_EXT,
        .usage = VK_BUFFER_USAGE_RESOURCE_DESCRIPTOR_BUFFER_BIT_EXT};
    GpuBuffer descriptors = addressed_buffer(binding.usage, &binding.address);
    memset(descriptors.words, 0x5A, descriptors.size);
    VkDeviceAddress address;
    gpu_buffer_destroy(&gpu, &compute.output);
    compute.output = addressed_buffer(VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, &address);
    write_descriptor(&descriptors, 1, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, address);
    gpu_buffer_destroy(&gpu, &compute.uniforms);
    compute.uniforms = addressed_buffer(VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT, &address);
    compute.uniforms.words[0] = WIDTH;
    write_descriptor(&descriptors, 2, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, address);

    VkCommandBuffer commands = gpu_begin(&gpu);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    COMMAND(CmdBindDescriptorBuffersEXT)(commands, 1, &binding);
    PFN_vkCmdSetDescriptorBufferOffsetsEXT set_offsets = COMMAND(CmdSetDescriptorBufferOffsetsEXT);
    set_offsets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, compute.layout, 0, 1, &(uint32_t){0},
                &(VkDeviceSize){0});
    vkCmdDispatch(commands, 1, 1, 1);
    gpu_submit(&gpu);
    vkDestroyPipeline(gpu.device, pipeline, NULL);
    gpu_buffer_destroy(&gpu, &descriptors);
    expect_observation();
}

#ifdef VK_EXT_shader_object
/* Runs the code, and returns the shader's binary. */
static void *run_shader_object(VkShaderCodeTypeEXT type, const void *bytes, size_t *size) {
    VkShaderCreateInfoEXT info = {.sType = VK_STRUCTURE_TYPE_SHADER_CREATE_INFO_EXT,
                                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                                  .codeType = type,
                                  .codeSize = *size,
                                  .pCode = bytes,
                                  .pName = "main",
                                  .setLayoutCount = 1,
                                  .pSetLayouts = &compute.set_layout,
                                  .pushConstantRangeCount = 1};
    info.pPushConstantRanges = &(VkPushConstantRange){info.stage, 0, GPU_PUSH_BYTES};
    VkShaderEXT shader;
    GPU_CHECK(COMMAND(CreateShadersEXT)(gpu.device, 1, &info, NULL, &shader));
    VkCommandBuffer commands = gpu_begin(&gpu);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, compute.layout, 0, 1,
                            &compute.set, 0, NULL);
    COMMAND(CmdBindShadersEXT)(commands, 1, &info.stage, &shader);
    vkCmdDispatch(commands, 1, 1, 1);
    gpu_submit(&gpu);

    PFN_vkGetShaderBinaryDataEXT get_binary = COMMAND(GetShaderBinaryDataEXT);
    GPU_CHECK(get_binary(gpu.device, shader, size, NULL));
    void *binary = allocate(*size, 1);
    assert_int_equal(get_binary(gpu.device, shader, &(size_t){*size - 1}, binary), VK_INCOMPLETE);
    GPU_CHECK(get_binary(gpu.device, shader, size, binary));
    COMMAND(DestroyShaderEXT)(gpu.device, shader, NULL);
    return binary;
}
#endif

TEST(a_saved_binary_counts_nothing) {
#ifdef VK_EXT_shader_object
    compile("");
    VkPhysicalDeviceShaderObjectFeaturesEXT features = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_OBJECT_FEATURES_EXT, NULL, VK_TRUE};
    SKIP_UNLESS(open_device(with_hone, "VK_EXT_shader_object", &features),
                "the driver has no shader objects");
    size_t size = code.count * sizeof *code.words, plain_size = size;
    void *saved = run_shader_object(VK_SHADER_CODE_TYPE_SPIRV_EXT, code.words, &size);
    expect_observation();

    assert_true(open_device(NULL, "VK_EXT_shader_object", &features));
    free(run_shader_object(VK_SHADER_CODE_TYPE_SPIRV_EXT, code.words, &plain_size));
    assert_int_equal(size, plain_size);
    compute.output.words[0] = 0;
    free(run_shader_object(VK_SHADER_CODE_TYPE_BINARY_EXT, saved, &size));
    assert_int_equal(compute.output.words[0], 1000 / WIDTH);
    free(saved);
#else
    SKIP_UNLESS(false, "these Vulkan headers have no shader objects");
#endif
}

int main(void) {
    const struct CMUnitTest tests[] = {
        OBSERVED(a_memory_model_without_device_scope),
        OBSERVED(the_same_in_a_struct_of_its_own),
        OBSERVED(a_stale_descriptor_is_not_read),
        OBSERVED(a_saved_binary_counts_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
