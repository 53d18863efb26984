#include "layer/rewrite/rewrite.h"

#include "layer/base/array.h"
#include "layer/base/chain.h"
#include "layer/rewrite/cache_control.h"
#include "layer/rewrite/identifiers.h"
#include "layer/rewrite/identity.h"
#include "layer/rewrite/modules.h"
#include "layer/rewrite/pipelines.h"
#include "layer/rewrite/remembered.h"
#include "layer/rewrite/summary.h"

#include <stdlib.h>

static bool watches_shaders(const Instance *instance) {
    return instance->fingerprint || instance->has_watcher || instance->log.level != LOG_NONE ||
           settings_path(&instance->settings, SETTING_DUMP_DIR);
}

static bool is_asked_to_rewrite(const Instance *instance) {
    return instance->options.level == HONE_LEVEL_FAST || instance->options.enabled_passes ||
           instance->refinements || settings_path(&instance->settings, SETTING_REPLACE_DIR);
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
                                         VK_KHR_PIPELINE_BINARY_EXTENSION_NAME),
                           .finishing = OS_MUTEX_INIT,
                           .lock = OS_MUTEX_INIT};
    rewriter->specializes = variants_are_allowed(device);
    rewriter->is_asked_to_rewrite = is_asked_to_rewrite(device->instance);
    rewriter->ignores_caches = os_environment(IGNORES_CACHES_VARIABLE);
    rewriter->can_ask = cache_control_is_enabled(info);
    rewriter->context = identity_context(device, rewriter->specializes);
    if (device->instance->fingerprint)
        rewriter->store = remembered_open(device->instance);
    if (rewriter->store)
        commands_hook(&device->hooked, identifier_hooks);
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
    handle_map_free(&rewriter_of(device)->counted);
    store_close(rewriter_of(device)->store);
    free(rewriter_of(device));
}

const Feature rewrite_feature = {.start = start, .stop = stop, .at_exit = summary_log};
