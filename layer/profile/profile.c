#include "layer/profile/profile.h"

#include "layer/hash.h"
#include "os/files.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    FORMAT = 1,
    /* GPU time is written at once for a burst of results, and after that at this interval. So
     * a killed program loses little, and a fast one does not fill the disk. */
    FLUSH_BURST = 64,
    FLUSH_INTERVAL_NS = 100000000
};

typedef struct Tally {
    WorkUnit unit;
    uint32_t variant;
    uint64_t count, estimated, gpu_ns;
    size_t pipeline_count;
    uint64_t pipelines[];
} Tally;

struct Profile {
    OsMutex lock;
    HandleMap tallies; /* by the hash of their Work */
    uint64_t burst_spent_until_ns;
    bool is_exiting;
};

/* Tells this process from an earlier one, or one in another container, with the same id. */
static uint64_t first_use_ns(void) {
    static _Atomic uint64_t first_ns;
    uint64_t unset = 0;
    if (!first_ns)
        atomic_compare_exchange_strong(&first_ns, &unset, os_now_ns());
    return first_ns;
}

void profile_begin(Json *json, const char *type) {
    json_add(json, "%s{\"type\":\"%s\",\"process\":\"%" PRIu32 "-%" PRIx64 "\"",
             json->length ? "}\n" : "", type, os_process_id(), first_use_ns());
}

static bool append(const char *path, const Json *json) {
    if (json->is_incomplete) {
        errno = ENOMEM;
        return false;
    }
    return os_append(path, json->text, json->length) ||
           (errno == ENOENT && os_make_parent_folders(path) &&
            os_append(path, json->text, json->length));
}

void profile_write(const Instance *instance, Json *json) {
    const char *path = settings_path(&instance->settings, SETTING_PROFILE);
    json_add(json, "}\n");
    if (path && !append(path, json))
        log_warning(&instance->log, "cannot write profile %s: %s", path, os_error_text(errno));
    free(json->text);
}

void profile_process(const Instance *instance) {
    if (!instance->active || !settings_path(&instance->settings, SETTING_PROFILE))
        return;
    Json json = {0};
    profile_begin(&json, "process");
    json_add(&json, ",\"format\":%d", FORMAT);
    json_add_text(&json, "hone", hone_version());
    json_add_text(&json, "program", os_executable_name());
    json_add_text(&json, "level", settings_text(&instance->settings, SETTING_LEVEL));
    profile_write(instance, &json);
}

void profile_module(const Device *device, Source *source, uint64_t driver_ns) {
    if (!device->profile || !source)
        return;
    Json json = {0};
    profile_begin(&json, "module");
    json_add(&json, ",\"hash\":\"%s\",\"hone_ns\":%" PRIu64 ",\"driver_ns\":%" PRIu64,
             source->original->name, atomic_exchange(&source->unbilled_ns, 0), driver_ns);
    profile_write(device->instance, &json);
}

static Tally *tally_of(Profile *profile, const Work *work) {
    size_t size = work->pipeline_count * sizeof *work->pipelines;
    uint64_t key = hash_bytes(work->pipelines, size, (uint64_t)work->variant << 8 | work->unit);
    Tally *tally = handle_map_get(&profile->tallies, key);
    if (tally)
        return tally;
    tally = malloc(sizeof *tally + size);
    if (!tally || !handle_map_put(&profile->tallies, key, tally)) {
        free(tally);
        return NULL;
    }
    *tally = (Tally){work->unit, work->variant, .pipeline_count = work->pipeline_count};
    memcpy(tally->pipelines, work->pipelines, size);
    return tally;
}

void profile_count(Device *device, const Work *work, uint64_t gpu_ns, uint32_t count) {
    Profile *profile = device->profile;
    if (!profile || work->pipeline_count == 0 || !os_lock_briefly(&profile->lock))
        return;
    Tally *tally = tally_of(profile, work);
    if (tally) {
        tally->count += count;
        tally->estimated += count - 1;
        tally->gpu_ns += gpu_ns * count;
    }
    os_unlock(&profile->lock);
}

static void add_tally(Json *json, const Tally *tally) {
    static const char *const units[] = {"dispatch", "trace", "render_pass"};
    profile_begin(json, "gpu");
    json_add(json, ",\"pipelines\":[");
    for (size_t i = 0; i < tally->pipeline_count; i++)
        json_add(json, "%s%" PRIu64, i ? "," : "", tally->pipelines[i]);
    json_add(json, "],\"unit\":\"%s\",\"count\":%" PRIu64 ",\"gpu_ns\":%" PRIu64,
             units[tally->unit], tally->count, tally->gpu_ns);
    if (tally->estimated)
        json_add(json, ",\"estimated\":%" PRIu64, tally->estimated);
    if (tally->variant)
        json_add(json, ",\"variant\":%" PRIu32, tally->variant);
}

static bool may_flush(Profile *profile) {
    uint64_t now_ns = os_now_ns(), *until_ns = &profile->burst_spent_until_ns;
    if (*until_ns > now_ns + (uint64_t)FLUSH_BURST * FLUSH_INTERVAL_NS)
        return profile->is_exiting;
    *until_ns = (*until_ns > now_ns ? *until_ns : now_ns) + FLUSH_INTERVAL_NS;
    return true;
}

static void flush(Device *device, bool is_exiting) {
    Profile *profile = device->profile;
    if (!profile || !os_lock_briefly(&profile->lock))
        return;
    profile->is_exiting |= is_exiting;
    HandleMap tallies = {0};
    if (profile->tallies.count > 0 && may_flush(profile)) {
        tallies = profile->tallies;
        profile->tallies = (HandleMap){0};
    }
    os_unlock(&profile->lock);
    if (tallies.count == 0)
        return;

    Json json = {0};
    for (size_t i = 0; i < tallies.capacity; i++) {
        if (tallies.slots[i].value)
            add_tally(&json, tallies.slots[i].value);
        free(tallies.slots[i].value);
    }
    handle_map_free(&tallies);
    profile_write(device->instance, &json);
}

void profile_flush(Device *device) {
    flush(device, false);
}

static void flush_from_now_on(Device *device) {
    flush(device, true);
}

static bool start(Device *device, const VkDeviceCreateInfo *info) {
    (void)info;
    const Instance *instance = device->instance;
    if (!settings_path(&instance->settings, SETTING_PROFILE))
        return false;
    device->profile = malloc(sizeof *device->profile);
    if (!device->profile)
        return false;
    *device->profile = (Profile){.lock = OS_MUTEX_INIT};

    VkPhysicalDeviceProperties properties;
    instance->next.GetPhysicalDeviceProperties(device->physical_device, &properties);
    Json json = {0};
    profile_begin(&json, "device");
    json_add_text(&json, "name", properties.deviceName);
    profile_write(instance, &json);
    return true;
}

static void stop(Device *device) {
    flush_from_now_on(device);
    handle_map_free(&device->profile->tallies);
    free(device->profile);
}

const Feature profile_feature = {
    .start = start,
    .stop = stop,
    .at_exit = flush_from_now_on,
};
