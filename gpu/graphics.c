#include "graphics.h"

static const VkFormat depth_format = VK_FORMAT_D16_UNORM;

GpuImage gpu_image_create(const Gpu *gpu, VkExtent2D size, VkFormat format,
                          VkImageUsageFlags usage) {
    bool is_depth = format == depth_format;
    VkImageCreateInfo info = {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                              .imageType = VK_IMAGE_TYPE_2D,
                              .format = format,
                              .extent = {size.width, size.height, 1},
                              .mipLevels = 1,
                              .arrayLayers = 1,
                              .samples = VK_SAMPLE_COUNT_1_BIT,
                              .usage = usage};
    GpuImage image;
    GPU_CHECK(vkCreateImage(gpu->device, &info, NULL, &image.handle));
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(gpu->device, image.handle, &needs);
    image.memory = gpu_allocate(gpu, &needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    GPU_CHECK(vkBindImageMemory(gpu->device, image.handle, image.memory, 0));
    VkImageAspectFlags aspect = is_depth ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
    VkImageViewCreateInfo view = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                  .image = image.handle,
                                  .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                  .format = format,
                                  .subresourceRange = {aspect, 0, 1, 0, 1}};
    GPU_CHECK(vkCreateImageView(gpu->device, &view, NULL, &image.view));
    return image;
}

void gpu_image_destroy(const Gpu *gpu, const GpuImage *image) {
    vkDestroyImageView(gpu->device, image->view, NULL);
    vkDestroyImage(gpu->device, image->handle, NULL);
    vkFreeMemory(gpu->device, image->memory, NULL);
}

static VkAttachmentDescription attachment(VkFormat format, VkImageLayout final_layout) {
    return (VkAttachmentDescription){.format = format,
                                     .samples = VK_SAMPLE_COUNT_1_BIT,
                                     .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                     .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                                     .stencilStoreOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
                                     .finalLayout = final_layout};
}

static VkSubpassDependency full_dependency(uint32_t from, uint32_t to) {
    return (VkSubpassDependency){.srcSubpass = from,
                                 .dstSubpass = to,
                                 .srcStageMask = VK_PIPELINE_STAGE_ALL_GRAPHICS_BIT,
                                 .dstStageMask = VK_PIPELINE_STAGE_ALL_GRAPHICS_BIT,
                                 .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                 .dstAccessMask =
                                     VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
}

static VkRenderPass create_render_pass(const Gpu *gpu, VkFormat format) {
    VkAttachmentReference color = {0, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
    VkAttachmentReference depth = {1, VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL};
    VkAttachmentDescription attachments[] = {attachment(format, VK_IMAGE_LAYOUT_GENERAL),
                                             attachment(depth_format, depth.layout)};
    VkSubpassDescription subpass = {
        .colorAttachmentCount = 1, .pColorAttachments = &color, .pDepthStencilAttachment = &depth};
    VkSubpassDependency dependencies[] = {full_dependency(VK_SUBPASS_EXTERNAL, 0),
                                          full_dependency(0, VK_SUBPASS_EXTERNAL)};
    VkRenderPassCreateInfo info = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                   .attachmentCount = 2,
                                   .pAttachments = attachments,
                                   .subpassCount = 1,
                                   .pSubpasses = &subpass,
                                   .dependencyCount = 2,
                                   .pDependencies = dependencies};
    VkRenderPass render_pass;
    GPU_CHECK(vkCreateRenderPass(gpu->device, &info, NULL, &render_pass));
    return render_pass;
}

GpuTarget gpu_target_create(const Gpu *gpu, VkExtent2D size, VkFormat format) {
    const VkImageUsageFlags depth_usage = VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
    const VkImageUsageFlags color_usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT |
                                          VK_IMAGE_USAGE_SAMPLED_BIT |
                                          VK_IMAGE_USAGE_TRANSFER_SRC_BIT;
    GpuTarget target = {.size = size,
                        .color = gpu_image_create(gpu, size, format, color_usage),
                        .depth = gpu_image_create(gpu, size, depth_format, depth_usage),
                        .render_pass = create_render_pass(gpu, format)};
    VkImageView views[] = {target.color.view, target.depth.view};
    VkFramebufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                    .renderPass = target.render_pass,
                                    .attachmentCount = 2,
                                    .pAttachments = views,
                                    .width = size.width,
                                    .height = size.height,
                                    .layers = 1};
    GPU_CHECK(vkCreateFramebuffer(gpu->device, &info, NULL, &target.framebuffer));
    return target;
}

void gpu_target_destroy(const Gpu *gpu, const GpuTarget *target) {
    vkDestroyFramebuffer(gpu->device, target->framebuffer, NULL);
    vkDestroyRenderPass(gpu->device, target->render_pass, NULL);
    gpu_image_destroy(gpu, &target->color);
    gpu_image_destroy(gpu, &target->depth);
}

VkPipeline gpu_complete_pipeline(const Gpu *gpu, const GpuTarget *target,
                                 VkGraphicsPipelineCreateInfo info) {
    VkPipelineVertexInputStateCreateInfo input = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
    VkPipelineInputAssemblyStateCreateInfo assembly = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    VkPipelineViewportStateCreateInfo viewport = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
        .viewportCount = 1,
        .pViewports =
            &(VkViewport){0, 0, (float)target->size.width, (float)target->size.height, 0, 1},
        .scissorCount = 1,
        .pScissors = &(VkRect2D){.extent = target->size}};
    VkPipelineRasterizationStateCreateInfo rasterization = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
    VkPipelineMultisampleStateCreateInfo multisample = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    VkPipelineDepthStencilStateCreateInfo depth = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
        .depthTestEnable = VK_TRUE,
        .depthWriteEnable = VK_TRUE,
        .depthCompareOp = VK_COMPARE_OP_LESS};
    VkPipelineColorBlendStateCreateInfo blend = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = 1,
        .pAttachments = &(VkPipelineColorBlendAttachmentState){.colorWriteMask = 0xf}};
    info.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO;
    info.pVertexInputState = &input;
    info.pInputAssemblyState = &assembly;
    info.pViewportState = &viewport;
    info.pRasterizationState = &rasterization;
    info.pMultisampleState = &multisample;
    info.pDepthStencilState = &depth;
    info.pColorBlendState = &blend;
    info.renderPass = target->render_pass;
    VkPipeline pipeline;
    GPU_CHECK(vkCreateGraphicsPipelines(gpu->device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    return pipeline;
}

VkPipeline gpu_graphics_pipeline(const Gpu *gpu, const GpuTarget *target, VkPipelineLayout layout,
                                 GpuCode vertex, GpuCode fragment,
                                 const VkSpecializationInfo *specialization) {
    VkPipelineShaderStageCreateInfo stages[2];
    for (int i = 0; i < 2; i++) {
        stages[i] = (VkPipelineShaderStageCreateInfo){
            .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
            .stage = i ? VK_SHADER_STAGE_FRAGMENT_BIT : VK_SHADER_STAGE_VERTEX_BIT,
            .pName = "main",
            .pSpecializationInfo = specialization};
        GPU_CHECK(gpu_create_module(gpu, i ? fragment : vertex, &stages[i].module));
    }
    VkGraphicsPipelineCreateInfo info = {.stageCount = 2, .pStages = stages, .layout = layout};
    VkPipeline pipeline = gpu_complete_pipeline(gpu, target, info);
    for (int i = 0; i < 2; i++)
        vkDestroyShaderModule(gpu->device, stages[i].module, NULL);
    return pipeline;
}

void gpu_target_draw(const GpuTarget *target, VkCommandBuffer commands, VkPipeline pipeline,
                     uint32_t vertices, uint32_t instances) {
    VkClearValue clears[] = {{.color = {{0.02F, 0.03F, 0.05F, 1}}}, {.depthStencil = {1, 0}}};
    VkRenderPassBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                   .renderPass = target->render_pass,
                                   .framebuffer = target->framebuffer,
                                   .renderArea.extent = target->size,
                                   .clearValueCount = 2,
                                   .pClearValues = clears};
    vkCmdBeginRenderPass(commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    vkCmdDraw(commands, vertices, instances, 0, 0);
    vkCmdEndRenderPass(commands);
    gpu_barrier(commands);
}

void gpu_target_copy(const GpuTarget *target, VkCommandBuffer commands, const GpuBuffer *buffer) {
    VkBufferImageCopy region = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                .imageExtent = {target->size.width, target->size.height, 1}};
    vkCmdCopyImageToBuffer(commands, target->color.handle, VK_IMAGE_LAYOUT_GENERAL, buffer->handle,
                           1, &region);
}
