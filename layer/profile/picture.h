/* The profile's `picture` records: a hash of the pixels that a frame is about to show. */
#ifndef HONE_LAYER_PROFILE_PICTURE_H
#define HONE_LAYER_PROFILE_PICTURE_H

#include "layer/base/device.h"

typedef struct PictureShape {
    VkExtent2D extent;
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

/* Makes the swapchain's images readable, if that can be done. */
PictureShape picture_amend_swapchain(const Device *device, VkSwapchainCreateInfoKHR *info);

/* Waits for the GPU. Takes out of `present` the semaphores that it has waited on. */
void picture_take(const Device *device, const Picture *picture, VkPresentInfoKHR *present);

#endif
