#include "layer/rewrite/modules.h"

#include <stdlib.h>
#include <string.h>

typedef struct Module {
    unsigned creations; /* a driver may answer equal create infos with one handle */
    Source *source;     /* NULL if those create infos were not all alike */
    char *name;
    bool was_identified;
} Module;

bool may_be_refusal(VkResult result) {
    return result < 0 && result != VK_ERROR_OUT_OF_HOST_MEMORY &&
           result != VK_ERROR_OUT_OF_DEVICE_MEMORY && result != VK_ERROR_DEVICE_LOST;
}

void module_info_rewrite(VkShaderModuleCreateInfo *info, const Source *source) {
    if (source && source->shared != source->original) {
        info->pCode = source->shared->words;
        info->codeSize = source->shared->size;
    }
}

static void free_module(Device *device, Module *module) {
    if (!module)
        return;
    source_release(device, module->source);
    free(module->name);
    free(module);
}

/* Takes over the reference to `source`, which may be NULL. */
static void remember(Device *device, VkShaderModule handle, Source *source) {
    Module *fresh = source ? calloc(1, sizeof *fresh) : NULL;
    Source *contradicted = NULL;
    os_lock(&rewriter_of(device)->lock);
    Module *known = handle_map_get(&rewriter_of(device)->modules, HANDLE_BITS(handle));
    if (known) {
        known->creations++;
        if (known->source != source) {
            contradicted = known->source;
            known->source = NULL;
        }
    } else if (fresh && source->is_kept &&
               handle_map_put(&rewriter_of(device)->modules, HANDLE_BITS(handle), fresh)) {
        *fresh = (Module){.creations = 1, .source = source};
        fresh = NULL;
        source = NULL;
    }
    os_unlock(&rewriter_of(device)->lock);
    free(fresh);
    source_release(device, source);
    source_release(device, contradicted);
}

static VKAPI_ATTR VkResult VKAPI_CALL create_module(VkDevice handle,
                                                    const VkShaderModuleCreateInfo *info,
                                                    const VkAllocationCallbacks *allocator,
                                                    VkShaderModule *module) {
    Device *device = device_of(handle);
    Source *source = source_acquire(device, info->pCode, info->codeSize);
    VkShaderModuleCreateInfo rewritten = *info;
    module_info_rewrite(&rewritten, source);

    uint64_t start_ns = os_now_ns();
    VkResult result =
        after_rewrite(device)->CreateShaderModule(handle, &rewritten, allocator, module);
    if (source && rewritten.pCode != info->pCode && may_be_refusal(result)) {
        result = after_rewrite(device)->CreateShaderModule(handle, info, allocator, module);
        if (result == VK_SUCCESS)
            log_warning(&device->instance->log, "the driver refused the rewrite of shader %s",
                        source->shared->name);
        source_release(device, source);
        source = NULL;
    }
    if (source) {
        TELL_FEATURES(device, module_created, source, os_now_ns() - start_ns);
    }
    if (result == VK_SUCCESS)
        remember(device, *module, source);
    else
        source_release(device, source);
    return result;
}

static VKAPI_ATTR void VKAPI_CALL destroy_module(VkDevice handle, VkShaderModule module,
                                                 const VkAllocationCallbacks *allocator) {
    /* Forgotten first: another thread may get the same handle as soon as the driver has it. */
    Device *device = device_of(handle);
    os_lock(&rewriter_of(device)->lock);
    Module *known = handle_map_get(&rewriter_of(device)->modules, HANDLE_BITS(module));
    Module *dead = known && --known->creations == 0 ? known : NULL;
    if (dead)
        handle_map_take(&rewriter_of(device)->modules, HANDLE_BITS(module));
    os_unlock(&rewriter_of(device)->lock);
    free_module(device, dead);
    after_rewrite(device)->DestroyShaderModule(handle, module, allocator);
}

static VKAPI_ATTR VkResult VKAPI_CALL name_object(VkDevice handle,
                                                  const VkDebugUtilsObjectNameInfoEXT *info) {
    Device *device = device_of(handle);
    if (info->objectType == VK_OBJECT_TYPE_SHADER_MODULE) {
        os_lock(&rewriter_of(device)->lock);
        Module *module = handle_map_get(&rewriter_of(device)->modules, info->objectHandle);
        if (module) {
            free(module->name);
            module->name = info->pObjectName ? os_format("%s", info->pObjectName) : NULL;
        }
        os_unlock(&rewriter_of(device)->lock);
    }
    return after_rewrite(device)->SetDebugUtilsObjectNameEXT(handle, info);
}

static VKAPI_ATTR void VKAPI_CALL identify_module(VkDevice handle, VkShaderModule module,
                                                  VkShaderModuleIdentifierEXT *identifier) {
    Device *device = device_of(handle);
    os_lock(&rewriter_of(device)->lock);
    Module *known = handle_map_get(&rewriter_of(device)->modules, HANDLE_BITS(module));
    if (known)
        known->was_identified = true;
    os_unlock(&rewriter_of(device)->lock);
    after_rewrite(device)->GetShaderModuleIdentifierEXT(handle, module, identifier);
}

ModuleUse module_use(Device *device, VkShaderModule handle, Scratch *scratch) {
    ModuleUse use = {0};
    os_lock(&rewriter_of(device)->lock);
    Module *module = handle_map_get(&rewriter_of(device)->modules, HANDLE_BITS(handle));
    if (module && module->source) {
        use.source = module->source;
        use.source->references++;
        use.was_identified = module->was_identified;
        if (module->name)
            use.name = scratch_copy(scratch, module->name, strlen(module->name) + 1, 1);
    }
    os_unlock(&rewriter_of(device)->lock);
    return use;
}

VkShaderModule module_create_private(Device *device, const Shader *shader, const char *name) {
    VkShaderModuleCreateInfo info = shader_module_info(shader);
    VkShaderModule module;
    if (device->next.CreateShaderModule(device->handle, &info, NULL, &module) != VK_SUCCESS)
        return VK_NULL_HANDLE;
    VkDebugUtilsObjectNameInfoEXT naming = {
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT,
        .objectType = VK_OBJECT_TYPE_SHADER_MODULE,
        .objectHandle = HANDLE_BITS(module),
        .pObjectName = name,
    };
    if (name)
        device->next.SetDebugUtilsObjectNameEXT(device->handle, &naming);
    return module;
}

void modules_free(Device *device) {
    for (size_t i = 0; i < rewriter_of(device)->modules.capacity; i++)
        free_module(device, rewriter_of(device)->modules.slots[i].value);
    handle_map_free(&rewriter_of(device)->modules);
}

const Hook module_hooks[] = {
    HOOK(CreateShaderModule, create_module),
    HOOK(DestroyShaderModule, destroy_module),
    HOOK(GetShaderModuleIdentifierEXT, identify_module),
    HOOK(SetDebugUtilsObjectNameEXT, name_object),
    {0},
};
