#include "layer/rewrite/rewrite.h"

#include "layer/base/array.h"
#include "layer/base/chain.h"
#include "layer/rewrite/identity.h"
#include "layer/rewrite/modules.h"
#include "layer/rewrite/pipelines.h"
#include "layer/rewrite/summary.h"

#include <stdlib.h>

static bool watches_shaders(const Instance *instance) {
    return instance->fingerprint || instance->log.level != LOG_NONE ||
           settings_path(&instance->settings, SETTING_DUMP_DIR) ||
           settings_path(&instance->settings, SETTING_PROFILE);
}

static void *start(Device *device, const VkDeviceCreateInfo *info) {
    Rewriter *rewriter = watches_shaders(device->instance) ? malloc(sizeof *rewriter) : NULL;
    if (!rewriter)
        return NULL;
    const VkPhysicalDeviceShaderModuleIdentifierFeaturesEXT *identifiers = chain_find(
        info->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_MODULE_IDENTIFIER_FEATURES_EXT);
    *rewriter = (Rewriter){.uses_identifiers = identifiers && identifiers->shaderModuleIdentifier,
                           .uses_binaries =
                               is_listed(info->ppEnabledExtensionNames, info->enabledExtensionCount,
                                         "VK_KHR_pipeline_binary"),
                           .lock = OS_MUTEX_INIT};
    rewriter->specializes = variants_are_allowed(device);
    commands_hook(&device->hooked, module_hooks);
    commands_hook(&device->hooked, pipeline_hooks);
    commands_hook(&device->hooked, identity_hooks);
    if (device->instance->log.level != LOG_NONE && os_ends_without_notice())
        commands_hook(&device->hooked, running_summary_hooks);
    return rewriter;
}

static void stop(Device *device) {
    deferred_batches_free(device);
    modules_free(device);
    sources_free(device);
    handle_map_free(&rewriter_of(device)->looked_up);
    summary_log(device);
    handle_map_free(&rewriter_of(device)->counted);
    free(rewriter_of(device));
}

const Feature rewrite_feature = {.start = start, .stop = stop, .at_exit = summary_log};
