#include "layer/profile/turns_record.h"

#include "layer/profile/records.h"
#include "layer/twins/twins.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct Written {
    PlacedRecord record;
    uint64_t revision;
} Written;

typedef struct Writer {
    const Instance *instance;
    TurnsRecords *records;
} Writer;

static void add_sides(Json *json, const uint64_t ns[SIDE_COUNT]) {
    json_add(json, "[%" PRIu64 ",%" PRIu64 "]", ns[SIDE_A], ns[SIDE_B]);
}

static Json format_record(const Comparison *comparison) {
    static const char *const scopes[] = {"pipelines", "all_work", "frame_work", "frame_time"};
    const Batches *batches = &comparison->batches;
    Json json = {0};
    profile_begin(&json, "turns");
    json_add(&json, ",\"id\":%" PRIu64 ",\"of\":\"%s\"", comparison->id, scopes[comparison->scope]);
    if (comparison->scope == SCOPE_PIPELINES) {
        profile_add_work(&json, comparison->unit, comparison->pipelines,
                         comparison->pipeline_count);
        json_add(&json, ",\"first\":");
        add_sides(&json, comparison->first_ns);
    }
    if (comparison->count)
        json_add(&json, ",\"count\":%" PRIu64 ",\"gpu_ns\":%" PRIu64 ",\"fixed_ns\":%" PRIu64,
                 comparison->count, comparison->gpu_ns, comparison->fixed_ns);
    json_add(&json, ",\"pairs\":%" PRIu64 ",\"runs\":%" PRIu64 ",\"batches\":[", batches->pairs,
             batches->runs);
    for (uint32_t i = 0; i < batches->count; i++) {
        json_next_item(&json);
        add_sides(&json, batches->ns[i]);
    }
    json_add(&json, "]");
    return json;
}

static void write_record(const Comparison *comparison, void *context) {
    const Writer *writer = context;
    Written *written =
        handle_map_get_or_add(&writer->records->by_id, comparison->id, sizeof *written);
    if (!written || written->revision == comparison->revision)
        return;
    written->revision = comparison->revision;
    Json json = format_record(comparison);
    if (profile_replace(writer->instance, &written->record, &json))
        return;
    /* With room to double, it outgrows its place a few times at most. */
    json = format_record(comparison);
    profile_place(writer->instance, &written->record, &json, json.length);
}

void turns_records_write(Device *device, TurnsRecords *records) {
    twins_visit(device, write_record, &(Writer){device->instance, records});
}

void turns_records_free(TurnsRecords *records) {
    for (size_t i = 0; i < records->by_id.capacity; i++) {
        Written *written = records->by_id.slots[i].value;
        if (written)
            free(written->record.line.text);
    }
    handle_map_free_with_values(&records->by_id);
}
