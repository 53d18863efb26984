#include "layer/base/host_buffer.h"

/* Vulkan promises a coherent type. A cached one is far faster to read. */
static uint32_t choose_memory_type(const Device *device, uint32_t allowed_types) {
    const VkMemoryPropertyFlags coherent =
        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    VkPhysicalDeviceMemoryProperties memory;
    device->instance->next.GetPhysicalDeviceMemoryProperties(device->physical_device, &memory);
    uint32_t first_coherent = 0, first_cached = UINT32_MAX;
    for (uint32_t i = memory.memoryTypeCount; i-- > 0;) {
        VkMemoryPropertyFlags flags = memory.memoryTypes[i].propertyFlags;
        if (!(allowed_types >> i & 1) || (flags & coherent) != coherent)
            continue;
        first_coherent = i;
        if (flags & VK_MEMORY_PROPERTY_HOST_CACHED_BIT)
            first_cached = i;
    }
    return first_cached != UINT32_MAX ? first_cached : first_coherent;
}

HostBuffer host_buffer_create(const Device *device, VkDeviceSize size) {
    const DeviceCommands *next = &device->next;
    VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                               .size = size,
                               .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    VkBuffer buffer;
    if (next->CreateBuffer(device->handle, &info, NULL, &buffer) != VK_SUCCESS)
        return (HostBuffer){0};

    VkMemoryRequirements needs;
    next->GetBufferMemoryRequirements(device->handle, buffer, &needs);
    VkMemoryAllocateInfo allocation = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                       .allocationSize = needs.size,
                                       .memoryTypeIndex =
                                           choose_memory_type(device, needs.memoryTypeBits)};
    VkDeviceMemory memory;
    if (next->AllocateMemory(device->handle, &allocation, NULL, &memory) != VK_SUCCESS)
        return (HostBuffer){.handle = buffer};

    void *mapped;
    if (next->BindBufferMemory(device->handle, buffer, memory, 0) != VK_SUCCESS ||
        next->MapMemory(device->handle, memory, 0, VK_WHOLE_SIZE, 0, &mapped) != VK_SUCCESS)
        mapped = NULL;
    return (HostBuffer){buffer, memory, mapped};
}

void host_buffer_destroy(const Device *device, const HostBuffer *buffer) {
    device->next.DestroyBuffer(device->handle, buffer->handle, NULL);
    device->next.FreeMemory(device->handle, buffer->memory, NULL);
}
