/* Where shaders may not be observed, and when they are, on the mock driver. */
#include "mock/recorder.h"

#include "layer/tuning/addresses.h"
#include "tuning/record.h"

#include <spirv/unified1/spirv.h>
#include <stdlib.h>

static const VkPhysicalDeviceVulkan12Features addresses = {
    .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, .bufferDeviceAddress = VK_TRUE};

static void expect_obstacle(VkDeviceCreateInfo info, const char *expected) {
    const char *obstacle;
    assert_int_equal(stages_with_addresses(&info, &obstacle), 0);
    assert_string_equal(obstacle, expected);
}

static void expect_observing(VkDeviceCreateInfo info) {
    const char *obstacle;
    assert_int_equal(stages_with_addresses(&info, &obstacle), VK_SHADER_STAGE_COMPUTE_BIT);
}

TEST(a_group_of_devices_is_not_observed) {
    VkDeviceGroupDeviceCreateInfo group = {VK_STRUCTURE_TYPE_DEVICE_GROUP_DEVICE_CREATE_INFO,
                                           &addresses, 1, NULL};
    expect_observing((VkDeviceCreateInfo){.pNext = &group});
    group.physicalDeviceCount = 2;
    expect_obstacle((VkDeviceCreateInfo){.pNext = &group}, "the program uses a group of devices");
}

TEST(nor_is_a_device_with_a_protected_queue) {
    const VkDeviceQueueCreateInfo queues[] = {{0}, {.flags = VK_DEVICE_QUEUE_CREATE_PROTECTED_BIT}};
    VkDeviceCreateInfo info = {
        .pNext = &addresses, .queueCreateInfoCount = 1, .pQueueCreateInfos = queues};
    expect_observing(info);
    info.queueCreateInfoCount = 2;
    expect_obstacle(info, "the program has a protected queue");
}

TEST(or_with_a_memory_model_that_has_no_device_scope) {
    VkPhysicalDeviceVulkan12Features features = addresses;
    features.vulkanMemoryModel = VK_TRUE;
    expect_obstacle((VkDeviceCreateInfo){.pNext = &features},
                    "the device lacks vulkanMemoryModelDeviceScope");
    features.vulkanMemoryModelDeviceScope = VK_TRUE;
    expect_observing((VkDeviceCreateInfo){.pNext = &features});
}

static bool counts_values(VkPipeline pipeline) {
    Spirv code = MOCK_OBJECT(MockPipeline, pipeline)->stages[0].module.code;
    return spirv_count_opcode(code, SpvOpAtomicIAdd) > 0;
}

static VkPipeline create_graphics(VkPipelineCache cache, int salt) {
    char *source = format("#version 450\n"
                          "layout(binding = 0) uniform Sizes { int width; };\n"
                          "layout(location = 0) flat in int cell;\n"
                          "layout(location = 0) out int row;\n"
                          "void main() { row = cell / width + %d; }\n",
                          salt);
    Spirv code = glsl_code("a.frag", source);
    free(source);
    Stage stage;
    stage_init(&stage, VK_SHADER_STAGE_FRAGMENT_BIT, VK_NULL_HANDLE, code, 0);
    VkGraphicsPipelineCreateInfo info = {.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                         .stageCount = 1,
                                         .pStages = &stage.info};
    VkPipeline pipeline;
    assert_int_equal(CALL(&recorder.app, CreateGraphicsPipelines, cache, 1, &info, NULL, &pipeline),
                     VK_SUCCESS);
    return own(MOCK_OBJECT(MockPipeline, pipeline));
}

TEST(few_frames_are_observed_and_the_program_never_has_that_code) {
    setenv("HONE_ADAPTIVE", "true", true);
    mock.offers_addresses = true;
    recorder_open((AppConfig){0});
    VkPipeline pipeline = create_graphics(HANDLE_FROM_BITS(VkPipelineCache, 8), 1);
    assert_false(counts_values(pipeline));
    unsigned observed = 0;
    for (unsigned frame = 0; frame < 400; frame++) {
        render(begin(recorder.commands, 0), 0, pipeline);
        submit(end(recorder.commands));
        assert_true(frame > 2 || counts_values(mock_gpu.drawn));
        if (counts_values(mock_gpu.drawn)) {
            assert_true(MOCK_OBJECT(MockPipeline, mock_gpu.drawn)->cache == VK_NULL_HANDLE);
            observed++;
        }
    }
    assert_in_range(observed, 400 / 12, 400 / 6);
}

/* Those commands may be the only ones that are ever recorded for it. */
TEST(a_shader_that_appears_later_is_observed_in_its_first_commands) {
    setenv("HONE_ADAPTIVE", "true", true);
    mock.offers_addresses = true;
    recorder_open((AppConfig){0});
    for (int salt = 1; salt <= 3; salt++) {
        VkPipeline pipeline = create_graphics(VK_NULL_HANDLE, salt);
        for (unsigned frame = 0; frame < 20; frame++) {
            render(begin(recorder.commands, 0), 0, pipeline);
            submit(end(recorder.commands));
            assert_true(frame > 0 || counts_values(mock_gpu.drawn));
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_group_of_devices_is_not_observed),
        cmocka_unit_test(nor_is_a_device_with_a_protected_queue),
        cmocka_unit_test(or_with_a_memory_model_that_has_no_device_scope),
        RECORDING(few_frames_are_observed_and_the_program_never_has_that_code),
        RECORDING(a_shader_that_appears_later_is_observed_in_its_first_commands),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
