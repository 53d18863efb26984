#include "layer/base/chain.h"

const void *chain_find(const void *chain, VkStructureType type) {
    for_each_in_chain (link, chain)
        if (link->sType == type)
            return link;
    return NULL;
}

size_t chain_struct_size(VkStructureType type) {
    static const struct {
        VkStructureType type;
        uint32_t size;
    } sizes[] = {
        {VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO, sizeof(VkLayerDeviceCreateInfo)},
#include "struct_sizes.inc"
    };
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++)
        if (sizes[i].type == type)
            return sizes[i].size;
    return 0;
}

void *chain_edit(const void **chain, VkStructureType type, Scratch *scratch) {
    VkBaseOutStructure head = {0}, *tail = &head;
    for_each_in_chain (link, *chain) {
        size_t size = chain_struct_size(link->sType);
        tail->pNext = size ? scratch_copy(scratch, link, 1, size) : NULL;
        tail = tail->pNext;
        if (!tail)
            return NULL;
        if (link->sType == type) {
            *chain = head.pNext;
            return tail;
        }
    }
    return NULL;
}

void *chain_loader_info(const void *chain, VkStructureType type, VkLayerFunction function) {
    /* The instance's struct and the device's start alike. */
    for_each_in_chain (link, chain)
        if (link->sType == type && ((const VkLayerDeviceCreateInfo *)link)->function == function)
            return (void *)link;
    return NULL;
}
