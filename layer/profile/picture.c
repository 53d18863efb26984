#include "layer/profile/picture.h"

#include "layer/base/chain.h"
#include "layer/base/hash.h"
#include "layer/base/host_buffer.h"
#include "layer/profile/records.h"
#include "tuning/record.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_FAMILIES = 32,
    MAX_IMAGES = 64,
    MAX_SEMAPHORES = 64
};

/* The core formats are in order of size. */
static uint32_t most_pixel_bytes(VkFormat format) {
    if (format <= VK_FORMAT_A2B10G10R10_SINT_PACK32 || format == VK_FORMAT_B10G11R11_UFLOAT_PACK32)
        return 4;
    return format <= VK_FORMAT_R16G16B16A16_SFLOAT ? 8 : 0;
}

PictureUsage picture_usage(VkImageUsageFlags plain, const void *chain) {
    const VkImageUsageFlags2CreateInfoKHR *wide =
        chain_find(chain, VK_STRUCTURE_TYPE_IMAGE_USAGE_FLAGS_2_CREATE_INFO_KHR);
    return (PictureUsage){wide ? wide->usage : plain, wide != NULL};
}

bool picture_amend_usage(VkImageUsageFlags *plain, const void **chain, Scratch *scratch) {
    PictureUsage usage = picture_usage(*plain, *chain);
    if (usage.flags & VK_IMAGE_USAGE_TRANSFER_SRC_BIT)
        return true;
    if (!usage.is_chained) {
        *plain |= VK_IMAGE_USAGE_TRANSFER_SRC_BIT;
        return true;
    }
    VkImageUsageFlags2CreateInfoKHR *wide =
        chain_edit(chain, VK_STRUCTURE_TYPE_IMAGE_USAGE_FLAGS_2_CREATE_INFO_KHR, scratch);
    if (wide)
        wide->usage |= VK_IMAGE_USAGE_TRANSFER_SRC_BIT;
    return wide;
}

void picture_amend_view(VkImageViewCreateInfo *info, PictureUsage usage,
                        PictureViewUsage *storage) {
    if (usage.flags & VK_IMAGE_USAGE_TRANSFER_SRC_BIT ||
        chain_find(info->pNext, VK_STRUCTURE_TYPE_IMAGE_VIEW_USAGE_CREATE_INFO) ||
        chain_find(info->pNext, VK_STRUCTURE_TYPE_IMAGE_VIEW_USAGE_2_CREATE_INFO_KHR))
        return;
    if (usage.is_chained)
        storage->wide = (VkImageViewUsage2CreateInfoKHR){
            VK_STRUCTURE_TYPE_IMAGE_VIEW_USAGE_2_CREATE_INFO_KHR, (void *)info->pNext, usage.flags};
    else
        storage->plain =
            (VkImageViewUsageCreateInfo){VK_STRUCTURE_TYPE_IMAGE_VIEW_USAGE_CREATE_INFO,
                                         info->pNext, (VkImageUsageFlags)usage.flags};
    info->pNext = storage;
}

PictureShape picture_amend_swapchain(const Device *device, VkSwapchainCreateInfoKHR *info,
                                     Scratch *scratch) {
    const Instance *instance = device->instance;
    VkSurfaceCapabilitiesKHR surface = {0};
    instance->next.GetPhysicalDeviceSurfaceCapabilitiesKHR(device->physical_device, info->surface,
                                                           &surface);
    bool is_shared = info->presentMode == VK_PRESENT_MODE_SHARED_DEMAND_REFRESH_KHR ||
                     info->presentMode == VK_PRESENT_MODE_SHARED_CONTINUOUS_REFRESH_KHR;
    if (!(surface.supportedUsageFlags & VK_IMAGE_USAGE_TRANSFER_SRC_BIT) || is_shared ||
        info->flags & VK_SWAPCHAIN_CREATE_PROTECTED_BIT_KHR ||
        !most_pixel_bytes(info->imageFormat) ||
        !picture_amend_usage(&info->imageUsage, &info->pNext, scratch)) {
        log_warning(&instance->log, "check_frames: this window's images cannot be read");
        return (PictureShape){0};
    }
    info->clipped = VK_FALSE; /* or what another window covers could hold anything */
    return (PictureShape){info->imageExtent, info->imageFormat,
                          most_pixel_bytes(info->imageFormat)};
}

static bool can_copy(const Device *device, uint32_t family) {
    VkQueueFamilyProperties families[MAX_FAMILIES];
    uint32_t count = MAX_FAMILIES;
    device->instance->next.GetPhysicalDeviceQueueFamilyProperties(device->physical_device, &count,
                                                                  families);
    return family < count &&
           families[family].queueFlags &
               (VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT | VK_QUEUE_TRANSFER_BIT);
}

static VkImage image_of(const Device *device, const Picture *picture) {
    VkImage images[MAX_IMAGES];
    uint32_t count = MAX_IMAGES;
    VkResult result =
        device->next.GetSwapchainImagesKHR(device->handle, picture->swapchain, &count, images);
    return result >= 0 && picture->image < count ? images[picture->image] : VK_NULL_HANDLE;
}

/* Orders everything, the host's reading included: speed is of no concern here. */
static void change_layout(const Device *device, VkCommandBuffer commands, VkImage image,
                          VkImageLayout from, VkImageLayout to) {
    VkMemoryBarrier memory = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_MEMORY_WRITE_BIT,
                              VK_ACCESS_HOST_READ_BIT};
    VkImageMemoryBarrier layout = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                   .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                   .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT,
                                   .oldLayout = from,
                                   .newLayout = to,
                                   .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                   .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                   .image = image,
                                   .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    device->next.CmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                                    VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT,
                                    0, 1, &memory, 0, NULL, 1, &layout);
}

/* NULL on failure. */
static VkCommandBuffer record_copy(const Device *device, const Picture *picture, VkCommandPool pool,
                                   VkBuffer buffer) {
    const VkImageLayout shown = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR,
                        read = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
    VkCommandBufferAllocateInfo allocation = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, NULL,
                                              pool, VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
    VkImage image = image_of(device, picture);
    VkCommandBuffer commands;
    if (!image ||
        device->next.AllocateCommandBuffers(device->handle, &allocation, &commands) != VK_SUCCESS)
        return NULL;
    /* The loader does this for the application's, and the layers below depend on it. */
    *(const void **)commands = dispatch_key(device->handle);
    VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    if (device->next.BeginCommandBuffer(commands, &begin) != VK_SUCCESS)
        return NULL;
    VkBufferImageCopy region = {
        .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
        .imageExtent = {picture->shape.extent.width, picture->shape.extent.height, 1}};
    change_layout(device, commands, image, shown, read);
    device->next.CmdCopyImageToBuffer(commands, image, read, buffer, 1, &region);
    change_layout(device, commands, image, read, shown);
    return device->next.EndCommandBuffer(commands) == VK_SUCCESS ? commands : NULL;
}

static bool run_before_present(const Device *device, VkQueue queue, VkCommandBuffer commands,
                               VkPresentInfoKHR *present) {
    VkPipelineStageFlags stages[MAX_SEMAPHORES];
    for (size_t i = 0; i < MAX_SEMAPHORES; i++)
        stages[i] = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    VkSubmitInfo info = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                         .waitSemaphoreCount = present->waitSemaphoreCount,
                         .pWaitSemaphores = present->pWaitSemaphores,
                         .pWaitDstStageMask = stages,
                         .commandBufferCount = 1,
                         .pCommandBuffers = &commands};
    if (present->waitSemaphoreCount > MAX_SEMAPHORES ||
        device->next.QueueSubmit(queue, 1, &info, VK_NULL_HANDLE) != VK_SUCCESS)
        return false;
    present->waitSemaphoreCount = 0;
    return device->next.QueueWaitIdle(queue) == VK_SUCCESS;
}

static bool copy_pixels(const Device *device, const Picture *picture, VkBuffer buffer,
                        VkPresentInfoKHR *present) {
    VkCommandPoolCreateInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .queueFamilyIndex = picture->queue_family};
    VkCommandPool pool;
    if (!can_copy(device, picture->queue_family) ||
        device->next.CreateCommandPool(device->handle, &info, NULL, &pool) != VK_SUCCESS)
        return false;
    VkCommandBuffer commands = record_copy(device, picture, pool, buffer);
    bool is_copied = commands && run_before_present(device, picture->queue, commands, present);
    device->next.DestroyCommandPool(device->handle, pool, NULL);
    return is_copied;
}

/* For `hone tune`, which asks how far pixels have moved. They have room after them. */
static void save_pixels(const Device *device, const Picture *picture, char *pixels, size_t size) {
    const char *folder = os_environment(PICTURE_FOLDER_VARIABLE);
    if (!folder)
        return;
    const PictureShape *shape = &picture->shape;
    PictureFormat format = {shape->extent.width, shape->extent.height, shape->format};
    memcpy(pixels + size, &format, sizeof format);
    char *path = os_format("%s/%" PRIu32 "-%" PRIu64 PICTURE_EXTENSION, folder, picture->window,
                           picture->frame);
    if (!path || !os_write_private_file(path, pixels, size + sizeof format))
        log_warning(&device->instance->log, "cannot write to %s: %s", folder, os_error_text(errno));
    free(path);
}

void picture_take(const Device *device, const Picture *picture, VkPresentInfoKHR *present) {
    VkExtent2D extent = picture->shape.extent;
    size_t size = (size_t)extent.width * extent.height * picture->shape.pixel_bytes;
    HostBuffer pixels = host_buffer_create(device, size + sizeof(PictureFormat));
    if (pixels.mapped)
        memset(pixels.mapped, 0, size); /* a small format does not fill it */
    if (pixels.mapped && copy_pixels(device, picture, pixels.handle, present)) {
        Json json = {0};
        profile_begin(&json, "picture");
        json_add(&json, ",\"window\":%" PRIu32 ",\"frame\":%" PRIu64 ",\"hash\":\"%016" PRIx64 "\"",
                 picture->window, picture->frame, hash_bytes(pixels.mapped, size, extent.width));
        profile_write(device->instance, &json);
        save_pixels(device, picture, pixels.mapped, size);
    } else {
        log_warning(&device->instance->log, "check_frames: a frame could not be copied");
    }
    host_buffer_destroy(device, &pixels);
}
