#include "layer/rewrite/modules.h"

#include "layer/rewrite/intake.h"

#include <stdlib.h>
#include <string.h>

typedef struct Module {
    unsigned creations; /* a driver may answer equal create infos with one handle */
    bool is_ambiguous;  /* those create infos were not all alike */
    Source *source;
    char *name;
    size_t code_size; /* 0 unless the source needs it */
    uint32_t code[];
} Module;

static void free_module(Device *device, Module *module) {
    if (!module)
        return;
    source_release(device, module->source);
    free(module->name);
    free(module);
}

/* Takes over the reference to `source`, which may be NULL. */
static Module *make_module(Device *device, Source *source, Code code) {
    size_t code_size = source && source->needs_code ? code.size : 0;
    Module *module = source ? malloc(sizeof *module + code_size) : NULL;
    if (!module) {
        source_release(device, source);
        return NULL;
    }
    *module = (Module){.creations = 1, .source = source, .code_size = code_size};
    memcpy(module->code, code.words, code_size);
    return module;
}

/* Takes over `fresh`, which may be NULL. */
static void remember(Device *device, VkShaderModule handle, Module *fresh) {
    Rewriter *rewriter = rewriter_of(device);
    os_lock(&rewriter->lock);
    Module *known = handle_map_get(&rewriter->modules, HANDLE_BITS(handle));
    if (known) {
        known->creations++;
        known->is_ambiguous |= !fresh || known->source != fresh->source;
    } else if (fresh && fresh->source->is_kept &&
               rewriter->sources.bytes + fresh->code_size <= MAX_KEPT_BYTES &&
               handle_map_put(&rewriter->modules, HANDLE_BITS(handle), fresh)) {
        rewriter->sources.bytes += fresh->code_size;
        fresh = NULL;
    }
    os_unlock(&rewriter->lock);
    free_module(device, fresh);
}

static VKAPI_ATTR VkResult VKAPI_CALL create_module(VkDevice handle,
                                                    const VkShaderModuleCreateInfo *info,
                                                    const VkAllocationCallbacks *allocator,
                                                    VkShaderModule *module) {
    Device *device = device_of(handle);
    uint64_t start_ns = os_now_ns();
    Code code = {info->pCode, info->codeSize};
    Module *fresh = make_module(device, source_acquire(device, code), code);
    uint64_t hone_ns = os_now_ns() - start_ns;
    rewriter_of(device)->totals.hone_ns += hone_ns;

    VkResult result = after_rewrite(device)->CreateShaderModule(handle, info, allocator, module);
    if (fresh) {
        uint64_t driver_ns = os_now_ns() - start_ns - hone_ns;
        TELL_FEATURES(device, module_created, fresh->source, hone_ns, driver_ns);
    }
    if (result == VK_SUCCESS)
        remember(device, *module, fresh);
    else
        free_module(device, fresh);
    return result;
}

static VKAPI_ATTR void VKAPI_CALL destroy_module(VkDevice handle, VkShaderModule module,
                                                 const VkAllocationCallbacks *allocator) {
    /* Forgotten first: another thread may get the same handle as soon as the driver has it. */
    Device *device = device_of(handle);
    os_lock(&rewriter_of(device)->lock);
    Module *known = handle_map_get(&rewriter_of(device)->modules, HANDLE_BITS(module));
    Module *dead = NULL;
    if (known && --known->creations == 0) {
        dead = handle_map_take(&rewriter_of(device)->modules, HANDLE_BITS(module));
        rewriter_of(device)->sources.bytes -= dead->code_size;
    }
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

ModuleUse module_use(Device *device, VkShaderModule handle, Scratch *scratch) {
    ModuleUse use = {0};
    os_lock(&rewriter_of(device)->lock);
    Module *module = handle_map_get(&rewriter_of(device)->modules, HANDLE_BITS(handle));
    if (module && !module->is_ambiguous) {
        use.source = module->source;
        use.source->references++;
        use.code = (Code){module->code_size ? module->code : NULL, module->code_size};
        if (module->name && scratch)
            use.name = scratch_copy(scratch, module->name, strlen(module->name) + 1, 1);
    }
    os_unlock(&rewriter_of(device)->lock);
    return use;
}

VkShaderModule module_create_private(Device *device, const Shader *shader, const char *name) {
    VkShaderModuleCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                     .codeSize = shader->size,
                                     .pCode = shader->words};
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
    HOOK(SetDebugUtilsObjectNameEXT, name_object),
    {0},
};
