#include "layer/profile/records.h"

#include "os/files.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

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

static bool append(const char *path, const Json *line, int64_t *offset) {
    if (line->is_incomplete) {
        errno = ENOMEM;
        return false;
    }
    return os_append_at(path, line->text, line->length, offset) ||
           (errno == ENOENT && os_make_parent_folders(path) &&
            os_append_at(path, line->text, line->length, offset));
}

int64_t profile_append(const Instance *instance, const Json *line) {
    const char *path = settings_path(&instance->settings, SETTING_PROFILE);
    int64_t offset;
    if (append(path, line, &offset))
        return offset;
    log_warning(&instance->log, "cannot write profile %s: %s", path, os_error_text(errno));
    return -1;
}

void profile_write(const Instance *instance, Json *json) {
    json_add(json, "}\n");
    profile_append(instance, json);
    free(json->text);
}
