#include "layer/profile/profile.h"

#include "layer/profile/gpu_time.h"
#include "layer/profile/pipeline_record.h"
#include "layer/profile/records.h"
#include "layer/rewrite/sources.h"

#include <inttypes.h>

enum {
    FORMAT = 1
};

static void write_process(const Instance *instance) {
    if (!settings_path(&instance->settings, SETTING_PROFILE))
        return;
    Json json = {0};
    profile_begin(&json, "process");
    json_add(&json, ",\"format\":%d", FORMAT);
    profile_add_moment(&json, os_now_ns());
    json_add_text(&json, "hone", hone_version());
    json_add_text(&json, "program", os_executable_name());
    json_add_text(&json, "level", settings_text(&instance->settings, SETTING_LEVEL));
    profile_write(instance, &json);
}

static void write_module(Device *device, const Source *source, uint64_t hone_ns,
                         uint64_t driver_ns) {
    Json json = {0};
    profile_begin(&json, "module");
    json_add(&json, ",\"hash\":\"%s\",\"hone_ns\":%" PRIu64 ",\"driver_ns\":%" PRIu64,
             source->original->name, hone_ns, driver_ns);
    profile_write(device->instance, &json);
}

static void write_variant(Device *device, const VariantNews *news) {
    Json json = {0};
    profile_begin(&json, "variant");
    json_add(&json,
             ",\"pipeline\":%" PRIu64 ",\"variant\":%" PRIu32 ",\"state\":\"%s\",\"values\":[",
             news->pipeline, news->variant, news->state);
    for_each_word (i, news->values->known) {
        json_next_item(&json);
        json_add(&json, "{\"offset\":%" PRIu64 ",\"value\":%" PRIu32 "}", 4 * i,
                 news->values->words[i]);
    }
    json_add(&json, "],\"hone_ns\":%" PRIu64 ",\"driver_ns\":%" PRIu64, news->hone_ns,
             news->driver_ns);
    if (news->original_ns)
        json_add(&json, ",\"original_ns\":%" PRIu64 ",\"variant_ns\":%" PRIu64, news->original_ns,
                 news->variant_ns);
    profile_write(device->instance, &json);
}

static void flush(Device *device) {
    gpu_time_flush(device, false);
}

static void flush_from_now_on(Device *device) {
    gpu_time_flush(device, true);
}

static void *start(Device *device, const VkDeviceCreateInfo *info) {
    (void)info;
    const Instance *instance = device->instance;
    GpuTime *time = settings_path(&instance->settings, SETTING_PROFILE) ? gpu_time_create() : NULL;
    if (!time)
        return NULL;
    commands_hook(&device->hooked, pipeline_name_hooks);
    Json json = {0};
    profile_begin(&json, "device");
    json_add_text(&json, "name", device->properties.deviceName);
    if (device->properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU)
        json_add(&json, ",\"software\":true");
    profile_write(instance, &json);
    return time;
}

static void stop(Device *device) {
    flush_from_now_on(device);
    gpu_time_free(device->states[FEATURE_PROFILE]);
}

static const Observer observer = {
    .pipeline_created = profile_pipeline,
    .pipeline_destroyed = profile_forget_pipeline,
    .variant_changed = write_variant,
    .work_timed = gpu_time_count,
    .results_read = flush,
};

const Feature profile_feature = {
    .instance_created = write_process,
    .start = start,
    .stop = stop,
    .at_exit = flush_from_now_on,
    .module_created = write_module,
    .observer = &observer,
};
