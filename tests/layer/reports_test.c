/* Where shaders may not report, on the mock driver, and what is kept from its caches if they do. */
#include "mock/app.h"

#include "layer/tuning/reports.h"
#include "tuning/findings.h"

#include <stdlib.h>

static const VkPhysicalDeviceVulkan12Features addresses = {
    .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, .bufferDeviceAddress = VK_TRUE};

static void expect_obstacle(VkDeviceCreateInfo info, const char *expected) {
    const char *obstacle;
    assert_int_equal(reporting_stages(&info, &obstacle), 0);
    assert_string_equal(obstacle, expected);
}

static void expect_reports(VkDeviceCreateInfo info) {
    const char *obstacle;
    assert_int_equal(reporting_stages(&info, &obstacle), VK_SHADER_STAGE_COMPUTE_BIT);
}

TEST(a_group_of_devices_does_not_report) {
    VkDeviceGroupDeviceCreateInfo group = {VK_STRUCTURE_TYPE_DEVICE_GROUP_DEVICE_CREATE_INFO,
                                           &addresses, 1, NULL};
    expect_reports((VkDeviceCreateInfo){.pNext = &group});
    group.physicalDeviceCount = 2;
    expect_obstacle((VkDeviceCreateInfo){.pNext = &group}, "the program uses a group of devices");
}

TEST(nor_does_a_device_with_a_protected_queue) {
    const VkDeviceQueueCreateInfo queues[] = {{0}, {.flags = VK_DEVICE_QUEUE_CREATE_PROTECTED_BIT}};
    VkDeviceCreateInfo info = {
        .pNext = &addresses, .queueCreateInfoCount = 1, .pQueueCreateInfos = queues};
    expect_reports(info);
    info.queueCreateInfoCount = 2;
    expect_obstacle(info, "the program has a protected queue");
}

TEST(or_with_pipeline_binaries) {
    expect_obstacle(
        (VkDeviceCreateInfo){.pNext = &addresses,
                             .enabledExtensionCount = 1,
                             .ppEnabledExtensionNames = (const char *[]){"VK_KHR_pipeline_binary"}},
        "the program could store them as pipeline binaries");
}

TEST(or_with_a_memory_model_that_has_no_device_scope) {
    VkPhysicalDeviceVulkan12Features features = addresses;
    features.vulkanMemoryModel = VK_TRUE;
    expect_obstacle((VkDeviceCreateInfo){.pNext = &features},
                    "the device lacks vulkanMemoryModelDeviceScope");
    features.vulkanMemoryModelDeviceScope = VK_TRUE;
    expect_reports((VkDeviceCreateInfo){.pNext = &features});
}

static size_t pipelines_in_cache(void) {
    App app = app_open((AppConfig){.device_chain = &addresses});
    VkPipelineCache cache = HANDLE_FROM_BITS(VkPipelineCache, 8);
    Stage stage;
    VkComputePipelineCreateInfo compute = compute_info(&stage, VK_NULL_HANDLE, sample_code(0), 1);
    VkGraphicsPipelineCreateInfo graphics = {.sType =
                                                 VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO};
    VkPipeline pipelines[2];
    assert_int_equal(CALL(&app, CreateComputePipelines, cache, 1, &compute, NULL, &pipelines[0]),
                     0);
    assert_int_equal(CALL(&app, CreateGraphicsPipelines, cache, 1, &graphics, NULL, &pipelines[1]),
                     0);
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(pipelines); i++) {
        count += MOCK_OBJECT(MockPipeline, pipelines[i])->cache == cache;
        CALL(&app, DestroyPipeline, pipelines[i], NULL);
    }
    app_close(&app);
    return count;
}

TEST(an_observed_program_adds_nothing_to_its_pipeline_cache) {
    setenv(STUDY_FOLDER_VARIABLE, ".", true);
    assert_int_equal(pipelines_in_cache(), 2);
    setenv(STUDY_OBSERVES_VARIABLE, "1", true);
    assert_int_equal(pipelines_in_cache(), 0);
    unsetenv(STUDY_FOLDER_VARIABLE);
    unsetenv(STUDY_OBSERVES_VARIABLE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_group_of_devices_does_not_report),
        cmocka_unit_test(nor_does_a_device_with_a_protected_queue),
        cmocka_unit_test(or_with_pipeline_binaries),
        cmocka_unit_test(or_with_a_memory_model_that_has_no_device_scope),
        MOCKED(an_observed_program_adds_nothing_to_its_pipeline_cache),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
