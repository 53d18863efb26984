#include "layer/rewrite/identifiers.h"

#include "layer/base/chain.h"
#include "layer/base/hash.h"

void identifiers_note_lookup(Device *device, const VkPipelineShaderStageCreateInfo *stage) {
    const VkPipelineShaderStageModuleIdentifierCreateInfoEXT *given = chain_find(
        stage->pNext, VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_MODULE_IDENTIFIER_CREATE_INFO_EXT);
    if (!given || given->identifierSize == 0 || !stage->pSpecializationInfo)
        return;
    Rewriter *rewriter = rewriter_of(device);
    uint64_t hash = hash_bytes(given->pIdentifier, given->identifierSize, 0);
    os_lock(&rewriter->lock);
    handle_map_put(&rewriter->looked_up, hash, rewriter);
    os_unlock(&rewriter->lock);
}

/* After a miss, vkd3d-proton compiles from a module whose identifier it does not ask for again, and
 * in its next run looks up the stored one once more. */
static bool was_looked_up(Device *device, const Shader *shared) {
    Rewriter *rewriter = rewriter_of(device);
    os_lock(&rewriter->lock);
    bool found = rewriter->looked_up.count > 0;
    os_unlock(&rewriter->lock);
    if (!found)
        return false;

    VkShaderModuleCreateInfo info = shader_module_info(shared);
    VkShaderModuleIdentifierEXT own = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_IDENTIFIER_EXT};
    device->next.GetShaderModuleCreateInfoIdentifierEXT(device->handle, &info, &own);
    os_lock(&rewriter->lock);
    found = handle_map_get(&rewriter->looked_up, hash_bytes(own.identifier, own.identifierSize, 0));
    os_unlock(&rewriter->lock);
    return found;
}

/* DXVK takes identifiers from create infos, for the stages that it does not specialize.
 * vkd3d-proton takes them from modules, before it makes their pipelines. */
bool identifiers_may_look_up(Device *device, const VkPipelineShaderStageCreateInfo *stage,
                             const Source *source, bool was_identified) {
    return rewriter_of(device)->uses_identifiers &&
           (!stage->pSpecializationInfo || was_identified ||
            (source->has_variants && was_looked_up(device, source->shared)));
}
