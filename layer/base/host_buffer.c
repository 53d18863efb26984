#include "layer/base/host_buffer.h"

/* Vulkan promises a coherent type. */
static uint32_t choose_memory_type(const Device *device, uint32_t allowed_types,
                                   VkMemoryPropertyFlags preferred) {
    const VkMemoryPropertyFlags coherent =
        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    VkPhysicalDeviceMemoryProperties memory;
    device->instance->next.GetPhysicalDeviceMemoryProperties(device->physical_device, &memory);
    uint32_t first_coherent = 0, first_preferred = UINT32_MAX;
    for (uint32_t i = memory.memoryTypeCount; i-- > 0;) {
        VkMemoryPropertyFlags flags = memory.memoryTypes[i].propertyFlags;
        if (!(allowed_types >> i & 1) || (flags & coherent) != coherent)
            continue;
        first_coherent = i;
        if (flags & preferred)
            first_preferred = i;
    }
    return first_preferred != UINT32_MAX ? first_preferred : first_coherent;
}

static HostBuffer create_buffer(const Device *device, VkDeviceSize size, VkBufferUsageFlags usage,
                                VkMemoryPropertyFlags preferred) {
    const DeviceCommands *next = &device->next;
    VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = usage};
    VkBuffer buffer;
    if (next->CreateBuffer(device->handle, &info, NULL, &buffer) != VK_SUCCESS)
        return (HostBuffer){0};

    VkMemoryRequirements needs;
    next->GetBufferMemoryRequirements(device->handle, buffer, &needs);
    VkMemoryAllocateFlagsInfo addressable = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                             .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    VkMemoryAllocateInfo allocation = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
        .pNext = usage & VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT ? &addressable : NULL,
        .allocationSize = needs.size,
        .memoryTypeIndex = choose_memory_type(device, needs.memoryTypeBits, preferred)};
    VkDeviceMemory memory;
    if (next->AllocateMemory(device->handle, &allocation, NULL, &memory) != VK_SUCCESS)
        return (HostBuffer){.handle = buffer};

    void *mapped;
    if (next->BindBufferMemory(device->handle, buffer, memory, 0) != VK_SUCCESS ||
        next->MapMemory(device->handle, memory, 0, VK_WHOLE_SIZE, 0, &mapped) != VK_SUCCESS)
        mapped = NULL;
    return (HostBuffer){buffer, memory, mapped};
}

/* Cached memory is far faster to read. */
HostBuffer host_buffer_create(const Device *device, VkDeviceSize size) {
    return create_buffer(device, size, VK_BUFFER_USAGE_TRANSFER_DST_BIT,
                         VK_MEMORY_PROPERTY_HOST_CACHED_BIT);
}

/* Shaders write to it seldom, and the host reads it often. */
HostBuffer host_buffer_create_addressed(const Device *device, VkDeviceSize size) {
    return create_buffer(device, size,
                         VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                             VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT,
                         VK_MEMORY_PROPERTY_HOST_CACHED_BIT);
}

void host_buffer_destroy(const Device *device, const HostBuffer *buffer) {
    device->next.DestroyBuffer(device->handle, buffer->handle, NULL);
    device->next.FreeMemory(device->handle, buffer->memory, NULL);
}
