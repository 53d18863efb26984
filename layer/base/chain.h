/* pNext chains. They belong to the application, so a change is made in a copy. */
#ifndef HONE_LAYER_BASE_CHAIN_H
#define HONE_LAYER_BASE_CHAIN_H

#include "layer/base/scratch.h"
#include "layer/base/vulkan.h"

#define for_each_in_chain(link, chain)                                                             \
    for (const VkBaseInStructure *(link) = (chain); (link); (link) = (link)->pNext)

/* The first struct of this type, or NULL. */
const void *chain_find(const void *chain, VkStructureType type);

/* The size of a struct, or 0 if the headers that the layer was built with do not know it. */
size_t chain_struct_size(VkStructureType type);

/* Copies `*chain` up to and including its struct of this type, points `*chain` at the copy, and
 * returns that struct for editing. NULL, with `*chain` unchanged, if there is no such struct, an
 * unknown one comes before it, or memory ran out. */
void *chain_edit(const void **chain, VkStructureType type, Scratch *scratch);

/* The loader's struct that leads to the next layer, in a chain for vkCreateInstance or
 * vkCreateDevice; `type` is its VK_STRUCTURE_TYPE_LOADER_ type. Layers are meant to change it. */
void *chain_loader_info(const void *chain, VkStructureType type, VkLayerFunction function);

#endif
