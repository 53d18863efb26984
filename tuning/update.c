#include "tuning/update.h"

#include "os/files.h"
#include "os/shared_file.h"
#include "os/system.h"
#include "os/threads.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    LONGEST_LOCK_WAIT_MS = 5000
};

typedef struct Writer {
    const TuningFile *old;
    char *text; /* with room for TUNING_MAX_BYTES */
    size_t size;
    bool is_too_large;
    Text device; /* that an entry at the end would be for */
    Guards guards, old_guards;
    bool is_replaced[]; /* for each old entry */
} Writer;

static void add_text(Writer *w, Text text) {
    w->is_too_large |= text.length > TUNING_MAX_BYTES - w->size;
    if (w->is_too_large)
        return;
    memcpy(w->text + w->size, text.start, text.length);
    w->size += text.length;
}

static void add(Writer *w, const char *string) {
    add_text(w, text_of(string));
}

static void add_number(Writer *w, const char *before, uint64_t number) {
    char digits[24];
    snprintf(digits, sizeof digits, "%" PRIu64, number);
    add(w, before);
    add(w, digits);
}

static const TuningEntry *old_entry_for(const Writer *w, const NewEntry *entry) {
    return tuning_find(w->old, entry->device, entry->shader, entry->is_fast);
}

static bool may_replace(const NewEntry *entry, const TuningEntry *old) {
    return !old || old->kind != ENTRY_SHADER || entry->kind == ENTRY_SHADER || entry->retracts;
}

static void add_old_text(Writer *w) {
    const TuningFile *old = w->old;
    const char *next = old->text;
    for (size_t i = 0; i < old->entry_count; i++) {
        Text lines = old->entries[i].lines;
        if (!w->is_replaced[i])
            continue;
        add_text(w, (Text){next, (size_t)(lines.start - next)});
        next = lines.start + lines.length;
    }
    add(w, next);
    if (*next && old->text[old->size - 1] != '\n')
        add(w, "\n");
}

static void add_guards(Writer *w, const NewEntry *entry, const TuningEntry *old) {
    w->guards = *entry->guards;
    if (old && old->kind == ENTRY_SHADER) {
        tuning_guards(old, &w->old_guards);
        guards_add_all(&w->guards, &w->old_guards);
    }
    for (const Guard *it = w->guards.items; it < w->guards.items + w->guards.count; it++) {
        add(w, "  when");
        for (uint32_t i = 0; i < it->count; i++) {
            add(w, " ");
            add(w, word_value_text(it->values[i]).text);
        }
        add(w, "\n");
    }
}

static void add_pairs(Writer *w, const Pairs *pairs) {
    add(w, "  times");
    for (uint32_t i = 0; i < pair_count(pairs); i++) {
        add_number(w, " ", pairs->items[i].untuned_ns);
        add_number(w, "/", pairs->items[i].tuned_ns);
    }
    add(w, "\n");
}

static void add_entry(Writer *w, const NewEntry *entry, const TuningEntry *old) {
    if (!text_equals(w->device, entry->device)) {
        add(w, "\ndevice ");
        add(w, entry->device);
        add(w, "\n");
        w->device = text_of(entry->device);
    }
    add(w, entry_keyword(entry->kind));
    add(w, *entry->shader ? " " : "");
    add(w, entry->shader);
    add(w, entry->is_fast ? " fast" : " safe");
    if (counts_launches(entry->kind))
        add_number(w, " ", entry->launches);
    if (entry->remark) {
        add(w, "  # ");
        add(w, entry->remark);
    }
    add(w, "\n");
    if (entry->guards)
        add_guards(w, entry, old);
    if (entry->pairs && pair_count(entry->pairs))
        add_pairs(w, entry->pairs);
}

static void compose(Writer *w, const NewEntry *entries, size_t count) {
    for (const NewEntry *entry = entries; entry < entries + count; entry++) {
        const TuningEntry *old = old_entry_for(w, entry);
        if (old && may_replace(entry, old))
            w->is_replaced[old - w->old->entries] = true;
    }
    if (w->old->size)
        add_old_text(w);
    else
        add(w, TUNING_FIRST_LINE "\n");
    w->device = w->old->last_device;
    for (const NewEntry *entry = entries; entry < entries + count; entry++) {
        const TuningEntry *old = old_entry_for(w, entry);
        if (!entry->only_removes && may_replace(entry, old))
            add_entry(w, entry, old);
    }
}

/* Returns what is wrong, or NULL. */
static const char *rewrite_file(const char *path, const TuningFile *old, const NewEntry *entries,
                                size_t count) {
    Writer *w = calloc(1, sizeof *w + old->entry_count * sizeof *w->is_replaced);
    char *text = malloc(TUNING_MAX_BYTES);
    const char *error = "out of memory";
    if (w && text) {
        w->old = old;
        w->text = text;
        compose(w, entries, count);
        if (w->is_too_large)
            error = "it would be larger than 4 MiB";
        else
            error = os_write_private_file(path, text, w->size) ? NULL : os_error_text(errno);
    }
    free(text);
    free(w);
    return error;
}

/* Returns its path, from malloc; or NULL. */
static char *make_folder_of(const char *path) {
    char *folder = os_exists(path) ? os_real_path(path) : os_absolute_path(path);
    if (!folder)
        return NULL;
    folder[os_file_name(folder) - folder] = 0;
    if (os_make_private_folders(folder))
        return folder;
    free(folder);
    return NULL;
}

bool tuning_prepare_update(const char *path) {
    char *folder = make_folder_of(path);
    if (!folder)
        return false;
    free(folder);
    return os_can_write_file(path);
}

/* The file is replaced, so it is its folder that is locked. Where that cannot be, going on risks
 * less than giving up. */
static bool lock_folder_of(const char *path, OsSharedFile *lock) {
    char *folder = make_folder_of(path);
    if (!folder)
        return false;
    bool is_locked = os_try_lock_folder(lock, folder);
    for (int waited = 0; !is_locked && errno == EAGAIN && waited < LONGEST_LOCK_WAIT_MS; waited++) {
        os_sleep_ms(1);
        is_locked = os_try_lock_folder(lock, folder);
    }
    free(folder);
    return is_locked;
}

UpdateError tuning_update(const char *path, const NewEntry *entries, size_t count) {
    OsSharedFile lock;
    bool is_locked = lock_folder_of(path, &lock);
    TuningFile old = tuning_read(path, false);
    const char *cause = *old.error ? old.error : rewrite_file(path, &old, entries, count);
    UpdateError error;
    snprintf(error.text, sizeof error.text, "%s", cause ? cause : "");
    tuning_free(&old);
    if (is_locked) {
        os_shared_unlock(lock);
        os_shared_close(lock);
    }
    return error;
}
