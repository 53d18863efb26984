/* A buffer that the GPU writes and the host reads. */
#ifndef HONE_LAYER_BASE_HOST_BUFFER_H
#define HONE_LAYER_BASE_HOST_BUFFER_H

#include "layer/base/device.h"

typedef struct HostBuffer {
    VkBuffer handle;
    VkDeviceMemory memory;
    void *mapped; /* NULL if its creation failed; it has to be destroyed even then */
} HostBuffer;

/* For copies, and for shaders to reach by its address. */
HostBuffer host_buffer_create(const Device *device, VkDeviceSize size);
HostBuffer host_buffer_create_addressed(const Device *device, VkDeviceSize size);

void host_buffer_destroy(const Device *device, const HostBuffer *buffer);

#endif
