/* The profile's `picture` records: a hash of the pixels that a frame is about to show. */
#ifndef HONE_LAYER_PROFILE_PICTURE_H
#define HONE_LAYER_PROFILE_PICTURE_H

#include "layer/base/device.h"
#include "layer/base/scratch.h"

typedef struct PictureShape {
    VkExtent2D extent;
    VkFormat format;
    uint32_t pixel_bytes; /* at most; 0 if the images cannot be read */
} PictureShape;

typedef struct Picture {
    VkQueue queue;
    uint32_t queue_family;
    VkSwapchainKHR swapchain;
    uint32_t image;
    PictureShape shape;
    uint32_t window;
    uint64_t frame;
} Picture;

/* An image's usage as the program gave it. */
typedef struct PictureUsage {
    VkFlags64 flags;
    bool is_chained; /* in a VkImageUsageFlags2CreateInfoKHR, which overrides the plain member */
} PictureUsage;

PictureUsage picture_usage(VkImageUsageFlags plain, const void *chain);

/* Adds the usage that reading takes, in copies. False, with nothing changed, if that cannot be. */
bool picture_amend_usage(VkImageUsageFlags *plain, const void **chain, Scratch *scratch);

/* Makes the swapchain's images readable, if that can be done. */
PictureShape picture_amend_swapchain(const Device *device, VkSwapchainCreateInfoKHR *info,
                                     Scratch *scratch);

typedef union PictureViewUsage {
    VkImageViewUsageCreateInfo plain;
    VkImageViewUsage2CreateInfoKHR wide;
} PictureViewUsage;

/* Has the view inherit only the program's `usage`, which an imageless framebuffer must match
 * exactly. The chain may then lead through `storage`. */
void picture_amend_view(VkImageViewCreateInfo *info, PictureUsage usage, PictureViewUsage *storage);

/* Waits for the GPU. Takes out of `present` the semaphores that it has waited on. */
void picture_take(const Device *device, const Picture *picture, VkPresentInfoKHR *present);

#endif
