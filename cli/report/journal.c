#include "cli/report/journal.h"

#include "cli/report/reader.h"
#include "os/process.h"
#include "toolkit/files.h"

#include <errno.h>
#include <string.h>

static bool add_bytes(const char *data, size_t size, void *context) {
    Journal *journal = context;
    exit_if_interrupted();
    profile_feed(&journal->profile, data, size);
    if (journal->path && !os_append(journal->path, data, size)) {
        warn("the runs cannot be saved: %s: %s", journal->path, os_error_text(errno));
        os_remove_tree(journal->path);
        journal->path = NULL;
    }
    return true;
}

cJSON *journal_begin(const char *type) {
    cJSON *record = allocated(cJSON_CreateObject());
    cJSON_AddStringToObject(record, "type", type);
    cJSON_AddStringToObject(record, "process", "hone-ab");
    return record;
}

cJSON *journal_begin_on_side(const char *type, Side side) {
    cJSON *record = journal_begin(type);
    cJSON_AddStringToObject(record, "side", side == SIDE_A ? "a" : "b");
    return record;
}

void journal_add(Journal *journal, cJSON *record) {
    const char *line = as_utf8(keep(cJSON_PrintUnformatted(record)));
    add_bytes(line, strlen(line), journal);
    add_bytes("\n", 1, journal);
    cJSON_Delete(record);
}

void journal_add_profile(Journal *journal, const char *path) {
    if (!os_read_pieces(path, add_bytes, journal) && errno != ENOENT)
        warn("cannot read the run's profile: %s", os_error_text(errno));
    add_bytes("\n", 1, journal);
}

void journal_add_pictures(Journal *journal, const char *path, Side side) {
    Journal run = {0};
    journal_add_profile(&run, path);
    for (size_t i = 0; i < run.profile.picture_count; i++) {
        const Picture *picture = &run.profile.pictures[i];
        cJSON *record = journal_begin_on_side("picture", side);
        cJSON_AddNumberToObject(record, "window", picture->window);
        cJSON_AddNumberToObject(record, "frame", picture->frame);
        cJSON_AddStringToObject(record, "hash", text("%016llx", picture->hash));
        journal_add(journal, record);
    }
    profile_free(&run.profile);
}
