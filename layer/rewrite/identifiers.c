#include "layer/rewrite/identifiers.h"

#include "layer/base/chain.h"
#include "layer/rewrite/intake.h"
#include "layer/rewrite/modules.h"
#include "layer/rewrite/remembered.h"

#define GIVEN_TYPE VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_MODULE_IDENTIFIER_CREATE_INFO_EXT
typedef VkPipelineShaderStageModuleIdentifierCreateInfoEXT Given;

Source *identifiers_find_source(Device *device, const VkPipelineShaderStageCreateInfo *stage) {
    const Given *given = chain_find(stage->pNext, GIVEN_TYPE);
    Digest digest;
    if (!given || given->identifierSize == 0 ||
        !recall_identifier(device, given->pIdentifier, given->identifierSize, &digest))
        return NULL;
    return source_acquire_known(device, digest);
}

bool identifiers_remove(VkPipelineShaderStageCreateInfo *stage, Scratch *scratch) {
    Given *given = chain_edit(&stage->pNext, GIVEN_TYPE, scratch);
    if (given)
        given->identifierSize = 0;
    return given;
}

bool identifiers_make_miss(VkPipelineShaderStageCreateInfo *stage, Scratch *scratch) {
    Given *given = chain_edit(&stage->pNext, GIVEN_TYPE, scratch);
    uint8_t *other =
        given ? scratch_copy(scratch, given->pIdentifier, given->identifierSize, 1) : NULL;
    if (!other)
        return false;
    for (uint32_t i = 0; i < given->identifierSize; i++)
        other[i] = (uint8_t)~other[i];
    given->pIdentifier = other;
    return true;
}

static VKAPI_ATTR void VKAPI_CALL identify_module(VkDevice handle, VkShaderModule module,
                                                  VkShaderModuleIdentifierEXT *identifier) {
    Device *device = device_of(handle);
    after_rewrite(device)->GetShaderModuleIdentifierEXT(handle, module, identifier);
    Source *source = module_use(device, module, NULL).source;
    if (source)
        remember_identifier(device, identifier->identifier, identifier->identifierSize,
                            source->digest);
    source_release(device, source);
}

static VKAPI_ATTR void VKAPI_CALL identify_code(VkDevice handle,
                                                const VkShaderModuleCreateInfo *info,
                                                VkShaderModuleIdentifierEXT *identifier) {
    Device *device = device_of(handle);
    after_rewrite(device)->GetShaderModuleCreateInfoIdentifierEXT(handle, info, identifier);
    remember_identifier(device, identifier->identifier, identifier->identifierSize,
                        digest_of(info->pCode, info->codeSize));
}

const Hook identifier_hooks[] = {
    HOOK(GetShaderModuleIdentifierEXT, identify_module),
    HOOK(GetShaderModuleCreateInfoIdentifierEXT, identify_code),
    {0},
};
