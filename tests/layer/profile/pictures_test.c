/* Reading frames adds a usage to a swapchain's images, which must leave a valid program valid. */
#include "../records.h"
#include "gpu.h"
#include "layer/profile/picture.h"
#include "tuning/record.h"

enum {
    SIDE = 16,
    MOST_IMAGES = 8
};

static const VkFormat pixel_format = VK_FORMAT_B8G8R8A8_UNORM;
static const VkImageUsageFlags drawn = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
static const VkImageUsageFlags readable = VK_IMAGE_USAGE_TRANSFER_SRC_BIT;

static VKAPI_ATTR VkBool32 VKAPI_CALL count_error(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                                  VkDebugUtilsMessageTypeFlagsEXT type,
                                                  const VkDebugUtilsMessengerCallbackDataEXT *data,
                                                  void *gpu) {
    (void)severity, (void)type;
    print_error("%s\n", data->pMessage);
    ((Gpu *)gpu)->validation_errors++;
    return VK_FALSE;
}

/* With the validation layer below Hone. False if there can be no window. */
static bool open_with_surface(Gpu *gpu, VkSurfaceKHR *surface) {
    const char *layers[] = {GPU_HONE_LAYER, "VK_LAYER_KHRONOS_validation"};
    const char *extensions[] = {"VK_KHR_surface", "VK_EXT_headless_surface", "VK_EXT_debug_utils"};
    VkApplicationInfo program = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                 .apiVersion = VK_API_VERSION_1_3};
    VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                 .pApplicationInfo = &program,
                                 .enabledLayerCount = COUNT_OF(layers),
                                 .ppEnabledLayerNames = layers,
                                 .enabledExtensionCount = COUNT_OF(extensions),
                                 .ppEnabledExtensionNames = extensions};
    VkResult result = vkCreateInstance(&info, NULL, &gpu->instance);
    if (result == VK_ERROR_EXTENSION_NOT_PRESENT)
        return false;
    GPU_CHECK(result);
    VkDebugUtilsMessengerCreateInfoEXT messenger = {
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
        .pfnUserCallback = count_error,
        .pUserData = gpu};
    GPU_CHECK(GPU_INSTANCE_COMMAND(gpu, CreateDebugUtilsMessengerEXT)(gpu->instance, &messenger,
                                                                      NULL, &gpu->messenger));
    VkHeadlessSurfaceCreateInfoEXT headless = {
        .sType = VK_STRUCTURE_TYPE_HEADLESS_SURFACE_CREATE_INFO_EXT};
    GPU_CHECK(GPU_INSTANCE_COMMAND(gpu, CreateHeadlessSurfaceEXT)(gpu->instance, &headless, NULL,
                                                                  surface));
    GPU_CHECK(vkEnumeratePhysicalDevices(gpu->instance, &(uint32_t){1}, &gpu->physical_device));
    GPU_CHECK(gpu_open_device(
        gpu, &(GpuConfig){.extensions = (const char *[]){"VK_KHR_swapchain", NULL}}));
    return true;
}

static VkSwapchainKHR create_swapchain(const Gpu *gpu, VkSurfaceKHR surface) {
    VkSurfaceCapabilitiesKHR limits;
    GPU_CHECK(vkGetPhysicalDeviceSurfaceCapabilitiesKHR(gpu->physical_device, surface, &limits));
    VkSwapchainCreateInfoKHR info = {.sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
                                     .surface = surface,
                                     .minImageCount = limits.minImageCount,
                                     .imageFormat = pixel_format,
                                     .imageExtent = {SIDE, SIDE},
                                     .imageArrayLayers = 1,
                                     .imageUsage = drawn,
                                     .preTransform = limits.currentTransform,
                                     .compositeAlpha = VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR,
                                     .presentMode = VK_PRESENT_MODE_FIFO_KHR};
    VkSwapchainKHR swapchain;
    GPU_CHECK(vkCreateSwapchainKHR(gpu->device, &info, NULL, &swapchain));
    return swapchain;
}

static VkImage alias_of(const Gpu *gpu, VkSwapchainKHR swapchain, uint32_t index) {
    VkImageSwapchainCreateInfoKHR owner = {VK_STRUCTURE_TYPE_IMAGE_SWAPCHAIN_CREATE_INFO_KHR, NULL,
                                           swapchain};
    VkImageCreateInfo info = {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                              .pNext = &owner,
                              .imageType = VK_IMAGE_TYPE_2D,
                              .format = pixel_format,
                              .extent = {SIDE, SIDE, 1},
                              .mipLevels = 1,
                              .arrayLayers = 1,
                              .samples = VK_SAMPLE_COUNT_1_BIT,
                              .usage = drawn};
    VkImage image;
    GPU_CHECK(vkCreateImage(gpu->device, &info, NULL, &image));
    VkBindImageMemorySwapchainInfoKHR memory = {
        VK_STRUCTURE_TYPE_BIND_IMAGE_MEMORY_SWAPCHAIN_INFO_KHR, NULL, swapchain, index};
    VkBindImageMemoryInfo bind = {
        .sType = VK_STRUCTURE_TYPE_BIND_IMAGE_MEMORY_INFO, .pNext = &memory, .image = image};
    GPU_CHECK(vkBindImageMemory2(gpu->device, 1, &bind));
    return image;
}

static VkRenderPass clearing_pass(const Gpu *gpu) {
    VkAttachmentDescription attachment = {.format = pixel_format,
                                          .samples = VK_SAMPLE_COUNT_1_BIT,
                                          .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                          .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                                          .finalLayout = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR};
    VkAttachmentReference color = {0, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
    VkSubpassDescription subpass = {.colorAttachmentCount = 1, .pColorAttachments = &color};
    VkRenderPassCreateInfo info = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                   .attachmentCount = 1,
                                   .pAttachments = &attachment,
                                   .subpassCount = 1,
                                   .pSubpasses = &subpass};
    VkRenderPass pass;
    GPU_CHECK(vkCreateRenderPass(gpu->device, &info, NULL, &pass));
    return pass;
}

static VkFramebuffer imageless_framebuffer(const Gpu *gpu, VkRenderPass pass) {
    VkFramebufferAttachmentImageInfo image = {
        .sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_ATTACHMENT_IMAGE_INFO,
        .usage = drawn,
        .width = SIDE,
        .height = SIDE,
        .layerCount = 1,
        .viewFormatCount = 1,
        .pViewFormats = &pixel_format};
    VkFramebufferAttachmentsCreateInfo images = {
        VK_STRUCTURE_TYPE_FRAMEBUFFER_ATTACHMENTS_CREATE_INFO, NULL, 1, &image};
    VkFramebufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                    .pNext = &images,
                                    .flags = VK_FRAMEBUFFER_CREATE_IMAGELESS_BIT,
                                    .renderPass = pass,
                                    .attachmentCount = 1,
                                    .width = SIDE,
                                    .height = SIDE,
                                    .layers = 1};
    VkFramebuffer framebuffer;
    GPU_CHECK(vkCreateFramebuffer(gpu->device, &info, NULL, &framebuffer));
    return framebuffer;
}

static void clear(Gpu *gpu, VkImage image, float red) {
    VkImageViewCreateInfo info = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                  .image = image,
                                  .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                  .format = pixel_format,
                                  .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    VkImageView view;
    GPU_CHECK(vkCreateImageView(gpu->device, &info, NULL, &view));
    VkRenderPass pass = clearing_pass(gpu);
    VkRenderPassAttachmentBeginInfo views = {VK_STRUCTURE_TYPE_RENDER_PASS_ATTACHMENT_BEGIN_INFO,
                                             NULL, 1, &view};
    VkClearValue color = {.color.float32 = {red}};
    VkRenderPassBeginInfo begin = {VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                   &views,
                                   pass,
                                   imageless_framebuffer(gpu, pass),
                                   {.extent = {SIDE, SIDE}},
                                   1,
                                   &color};
    vkCmdBeginRenderPass(gpu_begin(gpu), &begin, VK_SUBPASS_CONTENTS_INLINE);
    vkCmdEndRenderPass(gpu->commands);
    gpu_submit(gpu);
    vkDestroyFramebuffer(gpu->device, begin.framebuffer, NULL);
    vkDestroyRenderPass(gpu->device, pass, NULL);
    vkDestroyImageView(gpu->device, view, NULL);
}

static void show_frame(Gpu *gpu, VkSwapchainKHR swapchain, float red, bool through_alias) {
    VkImage images[MOST_IMAGES];
    GPU_CHECK(vkGetSwapchainImagesKHR(gpu->device, swapchain, &(uint32_t){MOST_IMAGES}, images));
    VkFenceCreateInfo unsignaled = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    VkFence fence;
    uint32_t index;
    GPU_CHECK(vkCreateFence(gpu->device, &unsignaled, NULL, &fence));
    GPU_CHECK(
        vkAcquireNextImageKHR(gpu->device, swapchain, UINT64_MAX, VK_NULL_HANDLE, fence, &index));
    GPU_CHECK(vkWaitForFences(gpu->device, 1, &fence, VK_TRUE, UINT64_MAX));
    vkDestroyFence(gpu->device, fence, NULL);
    VkImage alias = through_alias ? alias_of(gpu, swapchain, index) : VK_NULL_HANDLE;
    clear(gpu, through_alias ? alias : images[index], red);
    VkPresentInfoKHR present = {.sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                                .swapchainCount = 1,
                                .pSwapchains = &swapchain,
                                .pImageIndices = &index};
    GPU_CHECK(vkQueuePresentKHR(gpu->queue, &present));
    GPU_CHECK(vkQueueWaitIdle(gpu->queue));
    vkDestroyImage(gpu->device, alias, NULL);
}

static const char *hash_of_picture(size_t index) {
    return text_in(record_at("picture", index), "hash");
}

/* The first frame and the third are alike. Each file ends with its size and format. */
static void expect_saved_pixels(void) {
    size_t size;
    char *first = read_file("pixels/1-1" PICTURE_EXTENSION, &size);
    char *second = read_file("pixels/1-2" PICTURE_EXTENSION, NULL);
    char *third = read_file("pixels/1-3" PICTURE_EXTENSION, NULL);
    PictureFormat shape;
    memcpy(&shape, first + size - sizeof shape, sizeof shape);
    assert_int_equal(size, (size_t)shape.width * shape.height * 4 + sizeof shape);
    assert_memory_not_equal(first, second, size);
    assert_memory_equal(first, third, size);
    free(first);
    free(second);
    free(third);
}

TEST(imageless_framebuffers_and_aliases_stay_valid) {
    static Gpu gpu;
    VkSurfaceKHR surface = VK_NULL_HANDLE;
    profile_everything();
    setenv("HONE_CHECK_FRAMES", "1,2,3", true);
    setenv(PICTURE_FOLDER_VARIABLE, "pixels", true);
    SKIP_UNLESS(open_with_surface(&gpu, &surface), "the driver has no headless surfaces");
    VkSwapchainKHR swapchain = create_swapchain(&gpu, surface);
    show_frame(&gpu, swapchain, 1, false);
    show_frame(&gpu, swapchain, 0, false);
    show_frame(&gpu, swapchain, 1, true);
    vkDestroySwapchainKHR(gpu.device, swapchain, NULL);
    vkDestroySurfaceKHR(gpu.instance, surface, NULL);
    gpu_close(&gpu);
    assert_int_equal(gpu.validation_errors, 0);
    assert_int_equal(record_count("picture"), 3);
    expect_saved_pixels();
    char *first = strdup(hash_of_picture(0));
    assert_string_not_equal(hash_of_picture(1), first);
    assert_string_equal(hash_of_picture(2), first);
    free(first);
}

/* No driver that runs without a GPU takes this struct yet. */
TEST(a_chained_usage_is_amended_in_a_copy) {
    const VkFlags64 own = drawn | (VkFlags64)1 << 40;
    const VkImageUsageFlags2CreateInfoKHR given = {
        VK_STRUCTURE_TYPE_IMAGE_USAGE_FLAGS_2_CREATE_INFO_KHR, NULL, own};
    const void *chain = &given;
    VkImageUsageFlags ignored = readable;
    Scratch scratch = {0};
    assert_true(picture_amend_usage(&ignored, &chain, &scratch));
    assert_int_equal(picture_usage(ignored, chain).flags, own | readable);
    assert_int_equal(given.usage, own);
    scratch_free(&scratch);

    VkImageViewCreateInfo view = {0};
    PictureViewUsage storage;
    picture_amend_view(&view, picture_usage(ignored, &given), &storage);
    assert_ptr_equal(view.pNext, &storage);
    assert_int_equal(storage.wide.sType, VK_STRUCTURE_TYPE_IMAGE_VIEW_USAGE_2_CREATE_INFO_KHR);
    assert_int_equal(storage.wide.usage, own);

    const VkBaseInStructure unknown = {(VkStructureType)1999999999, (const void *)&given};
    chain = &unknown;
    assert_false(picture_amend_usage(&ignored, &chain, &scratch));
    assert_ptr_equal(chain, &unknown);
}

TEST(a_views_own_usage_is_left_alone) {
    const VkImageViewUsageCreateInfo own = {VK_STRUCTURE_TYPE_IMAGE_VIEW_USAGE_CREATE_INFO, NULL,
                                            drawn};
    VkImageViewCreateInfo view = {.pNext = &own};
    PictureViewUsage storage;
    picture_amend_view(&view, picture_usage(drawn | VK_IMAGE_USAGE_SAMPLED_BIT, NULL), &storage);
    assert_ptr_equal(view.pNext, &own);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SANDBOXED(imageless_framebuffers_and_aliases_stay_valid),
        cmocka_unit_test(a_chained_usage_is_amended_in_a_copy),
        cmocka_unit_test(a_views_own_usage_is_left_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
