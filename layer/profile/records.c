#include "layer/profile/records.h"

#include "os/files.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Tells this process from an earlier one, or one in another container, with the same id. */
static uint64_t first_use_ns(void) {
    static _Atomic uint64_t first_ns;
    uint64_t unset = 0;
    if (!first_ns)
        atomic_compare_exchange_strong(&first_ns, &unset, os_now_ns());
    return first_ns;
}

void profile_begin(Json *json, const char *type) {
    json_add(json, "{\"type\":\"%s\",\"process\":\"%" PRIu32 "-%" PRIx64 "\"", type,
             os_process_id(), first_use_ns());
}

void profile_add_moment(Json *json, uint64_t at_ns) {
    json_add(json, ",\"at_ns\":%" PRIu64, at_ns);
}

void profile_add_work(Json *json, WorkUnit unit, const uint64_t *pipelines, size_t count) {
    static const char *const units[] = {"dispatch", "trace", "render_pass"};
    json_add(json, ",\"pipelines\":[");
    for (size_t i = 0; i < count; i++)
        json_add(json, "%s%" PRIu64, i ? "," : "", pipelines[i]);
    json_add(json, "],\"unit\":\"%s\"", units[unit]);
}

static bool append(const char *path, const Json *line, int64_t *offset) {
    if (line->is_incomplete) {
        errno = ENOMEM;
        return false;
    }
    return os_append_at(path, line->text, line->length, offset) ||
           (errno == ENOENT && os_make_parent_folders(path) &&
            os_append_at(path, line->text, line->length, offset));
}

/* Returns the line's place in the file; or -1. */
static int64_t append_or_warn(const Instance *instance, const Json *line) {
    const char *path = settings_path(&instance->settings, SETTING_PROFILE);
    int64_t offset;
    if (append(path, line, &offset))
        return offset;
    log_warning(&instance->log, "cannot write profile %s: %s", path, os_error_text(errno));
    return -1;
}

void profile_write(const Instance *instance, Json *json) {
    json_add(json, "}\n");
    append_or_warn(instance, json);
    free(json->text);
}

void profile_place(const Instance *instance, PlacedRecord *placed, Json *json, size_t room) {
    json_add(json, "}%*s\n", (int)room, "");
    free(placed->line.text);
    *placed = (PlacedRecord){*json, append_or_warn(instance, json)};
}

bool profile_replace(const Instance *instance, PlacedRecord *placed, Json *json) {
    Json *old = &placed->line;
    size_t shortest = json->length + strlen("}\n");
    bool fits = placed->offset >= 0 && shortest <= old->length;
    if (fits)
        json_add(json, "}%*s\n", (int)(old->length - shortest), "");
    const char *path = settings_path(&instance->settings, SETTING_PROFILE);
    bool is_replaced = fits && !json->is_incomplete &&
                       os_overwrite(path, placed->offset, old->text, json->text, old->length);
    if (is_replaced)
        memcpy(old->text, json->text, old->length);
    free(json->text);
    return is_replaced;
}
