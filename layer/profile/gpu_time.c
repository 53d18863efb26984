#include "layer/profile/gpu_time.h"

#include "layer/base/handle_map.h"
#include "layer/base/hash.h"
#include "layer/profile/records.h"
#include "os/threads.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* GPU time is written at once for a burst of results, and after that at an interval that grows
     * with the work of writing. So a killed program loses little, and a fast one is not slowed. */
    FLUSH_BURST = 64,
    FLUSH_INTERVAL_NS = 100000000,
    RECORD_INTERVAL_NS = 1000000,

    /* A game's render passes hold ever new sets of pipelines. A set takes room for each of its
     * members, and for its record as if that were so many more. */
    GROUP_ROOM = 65536,
    GROUP_ROOM_PER_PIPELINE = 256,
    RECORD_ROOM = 32,

    SUMS_GROWTH = 72 /* in bytes: two numbers to their longest, and a third member */
};

typedef struct Sums {
    uint64_t count, estimated, gpu_ns;
} Sums;

typedef struct Tally {
    WorkUnit unit;
    Sums sums;
    PlacedRecord record;
    size_t pipeline_count;
    uint64_t pipelines[];
} Tally;

/* The maps lead from the hash of some Work to its Tally. */
struct GpuTime {
    OsMutex lock;
    HandleMap fresh;
    uint64_t burst_spent_until_ns;
    bool is_ending;

    OsMutex file_lock; /* so that counting never waits for the disk */
    HandleMap written;
    uint64_t group_room_used;
};

GpuTime *gpu_time_create(void) {
    GpuTime *time = malloc(sizeof *time);
    if (time)
        *time = (GpuTime){.lock = OS_MUTEX_INIT, .file_lock = OS_MUTEX_INIT};
    return time;
}

static void free_tally(Tally *tally) {
    if (tally)
        free(tally->record.line.text);
    free(tally);
}

void gpu_time_free(GpuTime *time) {
    for (size_t i = 0; i < time->written.capacity; i++)
        free_tally(time->written.slots[i].value);
    handle_map_free(&time->written);
    handle_map_free(&time->fresh);
    free(time);
}

static Sums add_sums(Sums a, Sums b) {
    return (Sums){a.count + b.count, a.estimated + b.estimated, a.gpu_ns + b.gpu_ns};
}

static Tally *tally_of(GpuTime *time, const Work *work) {
    size_t size = work->pipeline_count * sizeof *work->pipelines;
    uint64_t key = hash_bytes(work->pipelines, size, work->unit);
    Tally *tally = handle_map_get(&time->fresh, key);
    if (tally)
        return tally;
    tally = malloc(sizeof *tally + size);
    if (!tally || !handle_map_put(&time->fresh, key, tally)) {
        free(tally);
        return NULL;
    }
    *tally = (Tally){work->unit, .pipeline_count = work->pipeline_count};
    memcpy(tally->pipelines, work->pipelines, size);
    return tally;
}

void gpu_time_count(GpuTime *time, const Work *work, uint64_t gpu_ns, uint32_t count) {
    if (!os_lock_briefly(&time->lock))
        return;
    Tally *tally = tally_of(time, work);
    if (tally)
        tally->sums = add_sums(tally->sums, (Sums){count, count - 1, gpu_ns * count});
    os_unlock(&time->lock);
}

static Json format_record(const Tally *tally, Sums sums) {
    Json json = {0};
    profile_begin(&json, "gpu");
    profile_add_work(&json, tally->unit, tally->pipelines, tally->pipeline_count);
    json_add(&json, ",\"count\":%" PRIu64 ",\"gpu_ns\":%" PRIu64, sums.count, sums.gpu_ns);
    if (sums.estimated)
        json_add(&json, ",\"estimated\":%" PRIu64, sums.estimated);
    return json;
}

static bool add_in_place(const Instance *instance, Tally *tally, Sums more) {
    Sums sums = add_sums(tally->sums, more);
    Json json = format_record(tally, sums);
    if (!profile_replace(instance, &tally->record, &json))
        return false;
    tally->sums = sums;
    return true;
}

static bool take_group_room(GpuTime *time, const Tally *group) {
    uint64_t newest_id = group->pipelines[group->pipeline_count - 1];
    if (time->group_room_used >= GROUP_ROOM + GROUP_ROOM_PER_PIPELINE * newest_id)
        return false;
    time->group_room_used += RECORD_ROOM + group->pipeline_count;
    return true;
}

/* Takes over `fresh`. */
static void write_tally(const Instance *instance, GpuTime *time, uint64_t key, Tally *fresh) {
    if (fresh->pipeline_count > 1 && !handle_map_get(&time->written, key) &&
        !take_group_room(time, fresh)) {
        fresh->pipeline_count = 0; /* its time still counts in the totals */
        key = fresh->unit;
    }
    Tally *known = handle_map_get(&time->written, key);
    if (known && add_in_place(instance, known, fresh->sums)) {
        free_tally(fresh);
        return;
    }
    Json json = format_record(fresh, fresh->sums);
    profile_place(instance, &fresh->record, &json, SUMS_GROWTH);
    if (handle_map_put(&time->written, key, fresh))
        free_tally(known);
    else
        free_tally(fresh);
}

static bool may_flush(GpuTime *time) {
    uint64_t now_ns = os_now_ns();
    if (time->burst_spent_until_ns > now_ns + (uint64_t)FLUSH_BURST * FLUSH_INTERVAL_NS)
        return time->is_ending;
    if (time->burst_spent_until_ns < now_ns)
        time->burst_spent_until_ns = now_ns;
    time->burst_spent_until_ns +=
        FLUSH_INTERVAL_NS + (uint64_t)time->fresh.count * RECORD_INTERVAL_NS;
    return true;
}

bool gpu_time_flush(const Instance *instance, GpuTime *time, bool is_ending) {
    if (!os_lock_briefly(&time->lock))
        return false;
    time->is_ending |= is_ending;
    HandleMap fresh = {0};
    if (time->fresh.count > 0 && may_flush(time)) {
        fresh = time->fresh;
        time->fresh = (HandleMap){0};
    }
    os_unlock(&time->lock);
    if (fresh.count == 0)
        return false;

    bool may_write = os_lock_briefly(&time->file_lock);
    for (const HandleSlot *slot = fresh.slots; slot < fresh.slots + fresh.capacity; slot++) {
        if (slot->value && may_write)
            write_tally(instance, time, slot->key, slot->value);
        else
            free_tally(slot->value);
    }
    if (may_write)
        os_unlock(&time->file_lock);
    handle_map_free(&fresh);
    return true;
}
