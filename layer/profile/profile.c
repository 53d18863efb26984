#include "layer/profile/profile.h"

#include "layer/profile/gpu_time.h"
#include "layer/profile/pipeline_record.h"
#include "layer/profile/records.h"
#include "layer/profile/turns_record.h"
#include "layer/rewrite/sources.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    FORMAT = 1
};

typedef struct Profiler {
    GpuTime *gpu_time;
    TurnsRecords turns;
} Profiler;

static void *configure(Instance *instance) {
    if (settings_path(&instance->settings, SETTING_PROFILE))
        instance->has_watcher = true;
    return NULL;
}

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

static Profiler *profiler_of(const Device *device) {
    return device->states[FEATURE_PROFILE];
}

static void count_work(Device *device, const Work *work, uint64_t gpu_ns, uint32_t count) {
    gpu_time_count(profiler_of(device)->gpu_time, work, gpu_ns, count);
}

static void flush(Device *device) {
    Profiler *profiler = profiler_of(device);
    if (gpu_time_flush(device->instance, profiler->gpu_time, false))
        turns_records_write(device, &profiler->turns);
}

static void flush_from_now_on(Device *device) {
    Profiler *profiler = profiler_of(device);
    gpu_time_flush(device->instance, profiler->gpu_time, true);
    turns_records_write(device, &profiler->turns);
}

static void *start(Device *device, const VkDeviceCreateInfo *info) {
    (void)info;
    const Instance *instance = device->instance;
    if (!settings_path(&instance->settings, SETTING_PROFILE))
        return NULL;
    Profiler *profiler = calloc(1, sizeof *profiler);
    if (profiler)
        profiler->gpu_time = gpu_time_create();
    if (!profiler || !profiler->gpu_time) {
        free(profiler);
        return NULL;
    }
    commands_hook(&device->hooked, pipeline_name_hooks);
    Json json = {0};
    profile_begin(&json, "device");
    json_add_text(&json, "name", device->properties.deviceName);
    if (device->properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU)
        json_add(&json, ",\"software\":true");
    profile_write(instance, &json);
    return profiler;
}

static void stop(Device *device) {
    Profiler *profiler = profiler_of(device);
    gpu_time_flush(device->instance, profiler->gpu_time, true);
    gpu_time_free(profiler->gpu_time);
    turns_records_free(&profiler->turns);
    free(profiler);
}

static const Observer observer = {
    .pipeline_created = profile_pipeline,
    .pipeline_destroyed = profile_forget_pipeline,
    .work_timed = count_work,
    .results_read = flush,
};

const Feature profile_feature = {
    .configure = configure,
    .instance_created = write_process,
    .start = start,
    .stop = stop,
    .at_exit = flush_from_now_on,
    .module_created = write_module,
    .observer = &observer,
};
