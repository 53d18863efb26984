#include "cli/tune/entries.h"

#include "toolkit/files.h"
#include "toolkit/support.h"

#include <stdlib.h>
#include <string.h>

TuningFile read_tuning_to_extend(const char *path) {
    TuningFile file = tuning_read(path, false);
    if (*file.error)
        fail(STATUS_FAILED, "cannot add to %s: %s", printable(path), file.error);
    return file;
}

static void add_text(Buffer *buffer, const char *string) {
    buffer_add(buffer, string, strlen(string));
}

static bool is_for_same_shader(const NewEntry *entry, const TuningEntry *old) {
    return entry->is_fast == old->is_fast && text_equals(old->shader, entry->shader) &&
           text_equals(old->device, entry->device);
}

static void add_old_text(Buffer *buffer, const TuningFile *old, const NewEntry *entries,
                         size_t count) {
    const char *next = old->text;
    for (size_t i = 0; i < old->entry_count; i++) {
        const TuningEntry *entry = &old->entries[i];
        bool is_replaced = false;
        for (size_t k = 0; k < count; k++)
            is_replaced |= is_for_same_shader(&entries[k], entry);
        if (is_replaced) {
            buffer_add(buffer, next, (size_t)(entry->lines.start - next));
            next = entry->lines.start + entry->lines.length;
        }
    }
    add_text(buffer, next);
    if (buffer->data[buffer->size - 1] != '\n')
        add_text(buffer, "\n");
}

static void add_entry(Buffer *buffer, const NewEntry *entry) {
    add_text(buffer, text("shader %s %s%s%s\n", entry->shader, entry->is_fast ? "fast" : "safe",
                          entry->remark ? "  # " : "", entry->remark ? entry->remark : ""));
    for (const Guard *guard = entry->guards->items;
         guard < entry->guards->items + entry->guards->count; guard++) {
        add_text(buffer, "  when");
        for (uint32_t i = 0; i < guard->count; i++) {
            add_text(buffer, " ");
            add_text(buffer, word_value_text(guard->values[i]).text);
        }
        add_text(buffer, "\n");
    }
}

bool save_tuning(const char *path, const TuningFile *old, const NewEntry *entries, size_t count) {
    Buffer buffer = {0};
    if (old->size)
        add_old_text(&buffer, old, entries, count);
    else
        add_text(&buffer, TUNING_FIRST_LINE "\n");
    Text device = old->last_device;
    for (const NewEntry *entry = entries; entry < entries + count; entry++) {
        if (!entry->guards)
            continue;
        if (!text_equals(device, entry->device))
            add_text(&buffer, text("\ndevice %s\n", entry->device));
        device = text_of(entry->device);
        add_entry(&buffer, entry);
    }
    if (buffer.size > TUNING_MAX_BYTES)
        warn("cannot write %s: it would be larger than the layer reads", printable(path));
    bool is_saved =
        buffer.size <= TUNING_MAX_BYTES && save_private_file(path, buffer.data, buffer.size);
    free(buffer.data);
    return is_saved;
}
