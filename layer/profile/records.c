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
    if (!append(path, json))
        log_warning(&instance->log, "cannot write profile %s: %s", path, os_error_text(errno));
    free(json->text);
}
