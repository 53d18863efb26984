#include "pipeline.h"

#include "support/files.h"

#include <strings.h>

#define ATTRIBUTES 32
#define ATTACHMENTS 8
#define MAX_STATISTICS 64
/* Nothing is drawn, so one format of four whole words can stand for every input and output. */
#define FORMAT VK_FORMAT_R32G32B32A32_SFLOAT

void open_compiler(Gpu *gpu) {
    VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR feature = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR,
        .pipelineExecutableInfo = VK_TRUE};
    const char *const extensions[] = {VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME, NULL};
    if (gpu_open(gpu, &(GpuConfig){.extensions = extensions, .device_chain = &feature}) !=
        VK_SUCCESS)
        die("there is no driver that reports pipeline statistics");
}

static VkResult create_graphics(const Gpu *gpu, VkGraphicsPipelineCreateInfo info,
                                VkPrimitiveTopology topology, VkPipeline *pipeline) {
    VkVertexInputAttributeDescription attributes[ATTRIBUTES];
    for (uint32_t i = 0; i < ATTRIBUTES; i++)
        attributes[i] = (VkVertexInputAttributeDescription){i, 0, FORMAT, 16 * i};
    VkFormat formats[ATTACHMENTS];
    VkPipelineColorBlendAttachmentState blends[ATTACHMENTS];
    for (uint32_t i = 0; i < ATTACHMENTS; i++) {
        formats[i] = FORMAT;
        blends[i] = (VkPipelineColorBlendAttachmentState){.colorWriteMask = 0xF};
    }
    info.pNext =
        &(VkPipelineRenderingCreateInfo){.sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                         .colorAttachmentCount = ATTACHMENTS,
                                         .pColorAttachmentFormats = formats};
    info.pVertexInputState = &(VkPipelineVertexInputStateCreateInfo){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
        .vertexBindingDescriptionCount = 1,
        .pVertexBindingDescriptions = &(VkVertexInputBindingDescription){.stride = 16 * ATTRIBUTES},
        .vertexAttributeDescriptionCount = ATTRIBUTES,
        .pVertexAttributeDescriptions = attributes};
    info.pInputAssemblyState = &(VkPipelineInputAssemblyStateCreateInfo){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO, .topology = topology};
    info.pTessellationState = &(VkPipelineTessellationStateCreateInfo){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_STATE_CREATE_INFO,
        .patchControlPoints = 4};
    info.pViewportState = &(VkPipelineViewportStateCreateInfo){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
        .viewportCount = 1,
        .pViewports = &(VkViewport){.width = 64, .height = 64, .maxDepth = 1},
        .scissorCount = 1,
        .pScissors = &(VkRect2D){.extent = {64, 64}}};
    info.pRasterizationState = &(VkPipelineRasterizationStateCreateInfo){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
    info.pMultisampleState = &(VkPipelineMultisampleStateCreateInfo){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    info.pColorBlendState = &(VkPipelineColorBlendStateCreateInfo){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = ATTACHMENTS,
        .pAttachments = blends};
    return vkCreateGraphicsPipelines(gpu->device, VK_NULL_HANDLE, 1, &info, NULL, pipeline);
}

static VkResult create_pipeline(const Gpu *gpu, VkPipelineLayout layout, const Spirv *modules,
                                uint32_t count, VkPipeline *pipeline) {
    VkPipelineShaderStageCreateInfo stages[MAX_STAGES] = {{0}};
    VkPrimitiveTopology topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;
    for (uint32_t i = 0; i < count; i++) {
        EntryPoint entry = find_entry_point(modules[i]);
        stages[i] = (VkPipelineShaderStageCreateInfo){
            .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
            .stage = entry.stage,
            .pName = entry.name};
        GPU_CHECK(gpu_create_module(gpu, (GpuCode){modules[i].words, modules[i].count},
                                    &stages[i].module));
        if (entry.stage == VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT)
            topology = VK_PRIMITIVE_TOPOLOGY_PATCH_LIST;
        if (entry.stage == VK_SHADER_STAGE_GEOMETRY_BIT &&
            topology != VK_PRIMITIVE_TOPOLOGY_PATCH_LIST)
            topology = entry.topology;
    }
    const VkPipelineCreateFlags flags = VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR;
    VkComputePipelineCreateInfo compute = {.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                           .flags = flags,
                                           .stage = stages[0],
                                           .layout = layout};
    VkGraphicsPipelineCreateInfo graphics = {.sType =
                                                 VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                             .flags = flags,
                                             .stageCount = count,
                                             .pStages = stages,
                                             .layout = layout};
    VkResult result =
        stages[0].stage == VK_SHADER_STAGE_COMPUTE_BIT
            ? vkCreateComputePipelines(gpu->device, VK_NULL_HANDLE, 1, &compute, NULL, pipeline)
            : create_graphics(gpu, graphics, topology, pipeline);
    for (uint32_t i = 0; i < count; i++)
        vkDestroyShaderModule(gpu->device, stages[i].module, NULL);
    return result;
}

/* Each driver has its own names. */
static const char *const instruction_names[] = {"Instructions", "Instruction count", NULL};
static const char *const register_names[] = {"VGPRs", "Number of GPRs", "Registers used", "GPRs",
                                             NULL};
static const char *const cost_names[] = {"Inverse Throughput", "Static cycle count", "ALU", NULL};
static const char *const occupancy_names[] = {"Subgroups per SIMD", "Max warps/SM",
                                              "Max Waves Per Core", "Threads", NULL};

static bool is_any_of(const char *name, const char *const *names) {
    while (*names && strcasecmp(name, *names) != 0)
        names++;
    return *names;
}

static void add_statistic(Statistics *sum, const VkPipelineExecutableStatisticKHR *item) {
    if (is_any_of(item->name, instruction_names))
        sum->instructions += item->value.u64;
    else if (is_any_of(item->name, register_names))
        sum->registers += item->value.u64;
    else if (is_any_of(item->name, cost_names))
        sum->cost += item->value.u64;
    else if (is_any_of(item->name, occupancy_names))
        sum->occupancy += item->value.u64;
}

static Statistics read_statistics(const Gpu *gpu, VkPipeline pipeline) {
    VkPipelineInfoKHR whole = {.sType = VK_STRUCTURE_TYPE_PIPELINE_INFO_KHR, .pipeline = pipeline};
    uint32_t executables = 0;
    GPU_CHECK(GPU_DEVICE_COMMAND(gpu, GetPipelineExecutablePropertiesKHR)(gpu->device, &whole,
                                                                          &executables, NULL));
    Statistics sum = {0};
    VkPipelineExecutableInfoKHR part = {.sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR,
                                        .pipeline = pipeline};
    for (; part.executableIndex < executables; part.executableIndex++) {
        VkPipelineExecutableStatisticKHR items[MAX_STATISTICS];
        uint32_t count = MAX_STATISTICS;
        for (uint32_t i = 0; i < count; i++)
            items[i] = (VkPipelineExecutableStatisticKHR){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR};
        GPU_CHECK(GPU_DEVICE_COMMAND(gpu, GetPipelineExecutableStatisticsKHR)(gpu->device, &part,
                                                                              &count, items));
        for (uint32_t i = 0; i < count; i++)
            add_statistic(&sum, &items[i]);
    }
    if (!sum.cost)
        sum.cost = sum.instructions;
    return sum;
}

Statistics compile_pipeline(const Gpu *gpu, const Resources *resources, const Spirv *modules,
                            uint32_t count) {
    VkDescriptorSetLayout sets[MAX_SETS];
    for (uint32_t i = 0; i < MAX_SETS; i++)
        sets[i] = gpu_set_layout(gpu, resources->bindings[i], resources->binding_counts[i]);
    VkPushConstantRange push = {VK_SHADER_STAGE_ALL, 0,
                                gpu->properties.limits.maxPushConstantsSize};
    VkPipelineLayout layout = gpu_pipeline_layout(gpu, sets, MAX_SETS, push);

    Statistics statistics = {0};
    VkPipeline pipeline;
    if (create_pipeline(gpu, layout, modules, count, &pipeline) == VK_SUCCESS) {
        statistics = read_statistics(gpu, pipeline);
        vkDestroyPipeline(gpu->device, pipeline, NULL);
    }
    vkDestroyPipelineLayout(gpu->device, layout, NULL);
    for (uint32_t i = 0; i < MAX_SETS; i++)
        vkDestroyDescriptorSetLayout(gpu->device, sets[i], NULL);
    return statistics;
}
