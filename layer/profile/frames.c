#include "layer/profile/frames.h"

#include "layer/base/chain.h"
#include "layer/base/handle_map.h"
#include "layer/profile/picture.h"
#include "layer/profile/records.h"
#include "os/threads.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    /* A killed program loses only what is still unwritten. */
    FLUSH_INTERVAL_NS = 100000000,
    MAX_UNWRITTEN = 1024
};

/* A surface. Its frames go on when a new swapchain replaces the old, as on a resize. */
typedef struct Window {
    uint32_t number;
    uint64_t presents;
    size_t moment_count;
    uint64_t moments_ns[MAX_UNWRITTEN]; /* the last present that was written, then those since */
} Window;

typedef struct Swapchain {
    Window *window;
    PictureShape shape;
    PictureUsage usage;
} Swapchain;

typedef struct QueueFamilyOf {
    uint32_t index;
} QueueFamilyOf;

typedef struct Frames {
    OsMutex lock;
    HandleMap windows, swapchains, queues; /* by their handles; they own their values */
    HandleMap images;                      /* to their readable Swapchain */
    bool takes_pictures, is_ending;
} Frames;

static Frames *frames_of(const Device *device) {
    return device->states[FEATURE_FRAMES];
}

static const DeviceCommands *after_frames(const Device *device) {
    return &device->onward[FEATURE_FRAMES];
}

static void flush_window(const Device *device, Window *window) {
    if (window->moment_count < 2)
        return;
    const uint64_t *moments = window->moments_ns;
    Json json = {0};
    profile_begin(&json, "frames");
    profile_add_moment(&json, moments[0]);
    json_add(&json, ",\"window\":%" PRIu32 ",\"durations\":[", window->number);
    for (size_t i = 1; i < window->moment_count; i++)
        json_add(&json, "%s%" PRIu64, i > 1 ? "," : "", moments[i] - moments[i - 1]);
    json_add(&json, "]");
    profile_write(device->instance, &json);
    window->moments_ns[0] = moments[window->moment_count - 1];
    window->moment_count = 1;
}

static void count_present(const Device *device, Window *window) {
    uint64_t now_ns = os_now_ns();
    window->presents++;
    window->moments_ns[window->moment_count++] = now_ns;
    if (window->moment_count == MAX_UNWRITTEN || frames_of(device)->is_ending ||
        now_ns - window->moments_ns[0] >= FLUSH_INTERVAL_NS)
        flush_window(device, window);
}

/* Counts one image of a present. True, with the picture to take, if that frame is to be checked. */
static bool count_image(const Device *device, Picture *picture) {
    Frames *frames = frames_of(device);
    if (!os_lock_briefly(&frames->lock))
        return false;
    const Swapchain *swapchain =
        handle_map_get(&frames->swapchains, HANDLE_BITS(picture->swapchain));
    const QueueFamilyOf *family = handle_map_get(&frames->queues, (uintptr_t)picture->queue);
    if (swapchain) {
        count_present(device, swapchain->window);
        picture->shape = swapchain->shape;
        picture->window = swapchain->window->number;
        picture->frame = swapchain->window->presents;
    }
    picture->queue_family = family ? family->index : 0;
    os_unlock(&frames->lock);
    return family && picture->shape.pixel_bytes &&
           settings_check_frame(&device->instance->settings, picture->frame);
}

static VKAPI_ATTR VkResult VKAPI_CALL present(VkQueue queue, const VkPresentInfoKHR *info) {
    Device *device = device_of(queue);
    VkPresentInfoKHR amended = *info;
    for (uint32_t i = 0; i < info->swapchainCount; i++) {
        Picture picture = {
            .queue = queue, .swapchain = info->pSwapchains[i], .image = info->pImageIndices[i]};
        if (count_image(device, &picture))
            picture_take(device, &picture, &amended);
    }
    return after_frames(device)->QueuePresentKHR(queue, &amended);
}

static void add_swapchain(Frames *frames, VkSwapchainKHR handle, VkSurfaceKHR surface,
                          Swapchain known) {
    static _Atomic uint32_t last_number;
    os_lock(&frames->lock);
    Window *window = handle_map_get_or_add(&frames->windows, HANDLE_BITS(surface), sizeof *window);
    Swapchain *swapchain =
        window ? handle_map_get_or_add(&frames->swapchains, HANDLE_BITS(handle), sizeof *swapchain)
               : NULL;
    if (swapchain) {
        *swapchain = known;
        swapchain->window = window;
        if (!window->number)
            window->number = ++last_number;
    }
    os_unlock(&frames->lock);
}

static VKAPI_ATTR VkResult VKAPI_CALL create_swapchain(VkDevice handle,
                                                       const VkSwapchainCreateInfoKHR *info,
                                                       const VkAllocationCallbacks *allocator,
                                                       VkSwapchainKHR *swapchain) {
    Device *device = device_of(handle);
    VkSwapchainCreateInfoKHR amended = *info;
    Scratch scratch = {0};
    Swapchain known = {.usage = picture_usage(info->imageUsage, info->pNext)};
    if (frames_of(device)->takes_pictures)
        known.shape = picture_amend_swapchain(device, &amended, &scratch);
    VkResult result =
        after_frames(device)->CreateSwapchainKHR(handle, &amended, allocator, swapchain);
    scratch_free(&scratch);
    if (result == VK_SUCCESS)
        add_swapchain(frames_of(device), *swapchain, info->surface, known);
    return result;
}

/* Taking one out may move another into its slot. */
static void forget_images(Frames *frames, const Swapchain *swapchain) {
    for (size_t i = 0; i < frames->images.capacity; i++)
        while (frames->images.slots[i].value == swapchain)
            handle_map_take(&frames->images, frames->images.slots[i].key);
}

static VKAPI_ATTR void VKAPI_CALL destroy_swapchain(VkDevice handle, VkSwapchainKHR swapchain,
                                                    const VkAllocationCallbacks *allocator) {
    Device *device = device_of(handle);
    Frames *frames = frames_of(device);
    os_lock(&frames->lock);
    Swapchain *known = handle_map_take(&frames->swapchains, HANDLE_BITS(swapchain));
    if (known) {
        flush_window(device, known->window);
        forget_images(frames, known);
    }
    os_unlock(&frames->lock);
    free(known);
    after_frames(device)->DestroySwapchainKHR(handle, swapchain, allocator);
}

/* Call it with the lock held. NULL unless the layer has made its images readable. */
static Swapchain *readable_swapchain(const Frames *frames, VkSwapchainKHR handle) {
    Swapchain *swapchain = handle_map_get(&frames->swapchains, HANDLE_BITS(handle));
    return swapchain && swapchain->shape.pixel_bytes ? swapchain : NULL;
}

static void add_images(Frames *frames, VkSwapchainKHR handle, const VkImage *images,
                       uint32_t count) {
    os_lock(&frames->lock);
    Swapchain *swapchain = readable_swapchain(frames, handle);
    for (uint32_t i = 0; swapchain && i < count; i++)
        handle_map_put(&frames->images, HANDLE_BITS(images[i]), swapchain);
    os_unlock(&frames->lock);
}

static VKAPI_ATTR VkResult VKAPI_CALL get_images(VkDevice handle, VkSwapchainKHR swapchain,
                                                 uint32_t *count, VkImage *images) {
    Device *device = device_of(handle);
    VkResult result = after_frames(device)->GetSwapchainImagesKHR(handle, swapchain, count, images);
    if (result >= 0 && images)
        add_images(frames_of(device), swapchain, images, *count);
    return result;
}

/* An image that is to share a swapchain's memory must have that swapchain's usage. */
static VKAPI_ATTR VkResult VKAPI_CALL create_image(VkDevice handle, const VkImageCreateInfo *info,
                                                   const VkAllocationCallbacks *allocator,
                                                   VkImage *image) {
    Device *device = device_of(handle);
    Frames *frames = frames_of(device);
    const VkImageSwapchainCreateInfoKHR *alias =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_IMAGE_SWAPCHAIN_CREATE_INFO_KHR);
    if (!alias)
        return after_frames(device)->CreateImage(handle, info, allocator, image);
    VkImageCreateInfo amended = *info;
    Scratch scratch = {0};
    os_lock(&frames->lock);
    if (readable_swapchain(frames, alias->swapchain))
        picture_amend_usage(&amended.usage, &amended.pNext, &scratch);
    os_unlock(&frames->lock);
    VkResult result = after_frames(device)->CreateImage(handle, &amended, allocator, image);
    scratch_free(&scratch);
    if (result == VK_SUCCESS)
        add_images(frames, alias->swapchain, image, 1);
    return result;
}

static VKAPI_ATTR void VKAPI_CALL destroy_image(VkDevice handle, VkImage image,
                                                const VkAllocationCallbacks *allocator) {
    Device *device = device_of(handle);
    Frames *frames = frames_of(device);
    os_lock(&frames->lock);
    handle_map_take(&frames->images, HANDLE_BITS(image));
    os_unlock(&frames->lock);
    after_frames(device)->DestroyImage(handle, image, allocator);
}

static VKAPI_ATTR VkResult VKAPI_CALL create_view(VkDevice handle,
                                                  const VkImageViewCreateInfo *info,
                                                  const VkAllocationCallbacks *allocator,
                                                  VkImageView *view) {
    Device *device = device_of(handle);
    Frames *frames = frames_of(device);
    VkImageViewCreateInfo amended = *info;
    PictureViewUsage storage;
    os_lock(&frames->lock);
    const Swapchain *swapchain = handle_map_get(&frames->images, HANDLE_BITS(info->image));
    if (swapchain)
        picture_amend_view(&amended, swapchain->usage, &storage);
    os_unlock(&frames->lock);
    return after_frames(device)->CreateImageView(handle, &amended, allocator, view);
}

/* Without them a view's usage does not matter, and the device may not take one. */
static bool has_imageless_framebuffers(const VkDeviceCreateInfo *info) {
    const VkPhysicalDeviceVulkan12Features *core =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES);
    const VkPhysicalDeviceImagelessFramebufferFeatures *own =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_IMAGELESS_FRAMEBUFFER_FEATURES);
    return (core && core->imagelessFramebuffer) || (own && own->imagelessFramebuffer);
}

static void add_queue(Frames *frames, VkQueue queue, uint32_t index) {
    os_lock(&frames->lock);
    QueueFamilyOf *family =
        handle_map_get_or_add(&frames->queues, (uintptr_t)queue, sizeof *family);
    if (family)
        family->index = index;
    os_unlock(&frames->lock);
}

static VKAPI_ATTR void VKAPI_CALL get_queue(VkDevice handle, uint32_t family, uint32_t index,
                                            VkQueue *queue) {
    Device *device = device_of(handle);
    after_frames(device)->GetDeviceQueue(handle, family, index, queue);
    add_queue(frames_of(device), *queue, family);
}

static VKAPI_ATTR void VKAPI_CALL get_queue2(VkDevice handle, const VkDeviceQueueInfo2 *info,
                                             VkQueue *queue) {
    Device *device = device_of(handle);
    after_frames(device)->GetDeviceQueue2(handle, info, queue);
    add_queue(frames_of(device), *queue, info->queueFamilyIndex);
}

static void *start(Device *device, const VkDeviceCreateInfo *info) {
    static const Hook hooks[] = {
        HOOK(CreateSwapchainKHR, create_swapchain),
        HOOK(DestroySwapchainKHR, destroy_swapchain),
        HOOK(QueuePresentKHR, present),
        {0},
    };
    static const Hook picture_hooks[] = {
        HOOK(GetDeviceQueue, get_queue),         HOOK(GetDeviceQueue2, get_queue2),
        HOOK(GetSwapchainImagesKHR, get_images), HOOK(CreateImage, create_image),
        HOOK(DestroyImage, destroy_image),       {0},
    };
    static const Hook view_hooks[] = {HOOK(CreateImageView, create_view), {0}};
    const Settings *settings = &device->instance->settings;
    bool is_wanted = settings_path(settings, SETTING_PROFILE) && device->next.QueuePresentKHR;
    Frames *frames = is_wanted ? malloc(sizeof *frames) : NULL;
    if (!frames)
        return NULL;
    *frames = (Frames){.lock = OS_MUTEX_INIT,
                       .takes_pictures = !settings_is(settings, SETTING_CHECK_FRAMES, "")};
    commands_hook(&device->hooked, hooks);
    if (frames->takes_pictures)
        commands_hook(&device->hooked, picture_hooks);
    if (frames->takes_pictures && has_imageless_framebuffers(info))
        commands_hook(&device->hooked, view_hooks);
    return frames;
}

static void flush_from_now_on(Device *device) {
    Frames *frames = frames_of(device);
    if (!os_lock_briefly(&frames->lock))
        return;
    frames->is_ending = true;
    for (size_t i = 0; i < frames->windows.capacity; i++)
        if (frames->windows.slots[i].value)
            flush_window(device, frames->windows.slots[i].value);
    os_unlock(&frames->lock);
}

static void stop(Device *device) {
    Frames *frames = frames_of(device);
    handle_map_free_with_values(&frames->windows);
    handle_map_free_with_values(&frames->swapchains);
    handle_map_free_with_values(&frames->queues);
    handle_map_free(&frames->images);
    free(frames);
}

const Feature frames_feature = {.start = start, .stop = stop, .at_exit = flush_from_now_on};
