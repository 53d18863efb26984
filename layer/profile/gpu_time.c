#include "layer/profile/gpu_time.h"

#include "layer/base/handle_map.h"
#include "layer/base/hash.h"
#include "layer/profile/records.h"
#include "os/threads.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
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

struct GpuTime {
    OsMutex lock;
    HandleMap tallies; /* by the hash of their Work */
    uint64_t burst_spent_until_ns;
    bool is_ending;
};

GpuTime *gpu_time_create(void) {
    GpuTime *time = malloc(sizeof *time);
    if (time)
        *time = (GpuTime){.lock = OS_MUTEX_INIT};
    return time;
}

void gpu_time_free(GpuTime *time) {
    handle_map_free(&time->tallies);
    free(time);
}

static Tally *tally_of(GpuTime *time, const Work *work) {
    size_t size = work->pipeline_count * sizeof *work->pipelines;
    uint64_t key = hash_bytes(work->pipelines, size, (uint64_t)work->variant << 8 | work->unit);
    Tally *tally = handle_map_get(&time->tallies, key);
    if (tally)
        return tally;
    tally = malloc(sizeof *tally + size);
    if (!tally || !handle_map_put(&time->tallies, key, tally)) {
        free(tally);
        return NULL;
    }
    *tally = (Tally){work->unit, work->variant, .pipeline_count = work->pipeline_count};
    memcpy(tally->pipelines, work->pipelines, size);
    return tally;
}

void gpu_time_count(Device *device, const Work *work, uint64_t gpu_ns, uint32_t count) {
    GpuTime *time = device->states[FEATURE_PROFILE];
    if (!os_lock_briefly(&time->lock))
        return;
    Tally *tally = tally_of(time, work);
    if (tally) {
        tally->count += count;
        tally->estimated += count - 1;
        tally->gpu_ns += gpu_ns * count;
    }
    os_unlock(&time->lock);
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

static bool may_flush(GpuTime *time) {
    uint64_t now_ns = os_now_ns(), *until_ns = &time->burst_spent_until_ns;
    if (*until_ns > now_ns + (uint64_t)FLUSH_BURST * FLUSH_INTERVAL_NS)
        return time->is_ending;
    *until_ns = (*until_ns > now_ns ? *until_ns : now_ns) + FLUSH_INTERVAL_NS;
    return true;
}

void gpu_time_flush(Device *device, bool is_ending) {
    GpuTime *time = device->states[FEATURE_PROFILE];
    if (!os_lock_briefly(&time->lock))
        return;
    time->is_ending |= is_ending;
    HandleMap tallies = {0};
    if (time->tallies.count > 0 && may_flush(time)) {
        tallies = time->tallies;
        time->tallies = (HandleMap){0};
    }
    os_unlock(&time->lock);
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
