/* Whatever a tuning file holds, it is either refused whole, or every entry can be found and read.
 */
#include "fuzz.h"

#include "tuning/file.h"

#include <stdlib.h>
#include <string.h>

static void check_guard(const Guard *guard) {
    if (!guard->count || guard->count > HONE_MAX_UNIFORM_WORDS)
        abort();
    for (uint32_t i = 0; i < guard->count; i++) {
        static Guards again;
        again.count = 0;
        if (guards_read(&again, text_of(word_value_text(guard->values[i]).text)) ||
            memcmp(again.items[0].values, &guard->values[i], sizeof(HoneWordValue)) != 0)
            abort();
    }
}

static void check_entry(const TuningFile *file, const TuningEntry *entry) {
    char *device = os_format("%.*s", TEXT_ARGUMENTS(entry->device));
    char *shader = os_format("%.*s", TEXT_ARGUMENTS(entry->shader));
    const TuningEntry *found = tuning_find(file, device, shader, entry->is_fast);
    if (!found || (found < entry && found->kind != ENTRY_SHADER) ||
        (entry->kind == ENTRY_SHADER && !tuning_mentions(file, entry->hash)) ||
        entry->lines.start < file->text ||
        entry->lines.start + entry->lines.length > file->text + file->size)
        abort();
    Guards guards;
    tuning_guards(entry, &guards);
    for (uint32_t i = 0; i < guards.count; i++)
        check_guard(&guards.items[i]);
    Pairs pairs = {0};
    tuning_pairs(entry, &pairs);
    gain_of(&pairs);
    free(device);
    free(shader);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = calloc(size + 1, 1);
    if (!text)
        return 0;
    TuningFile file = tuning_parse(memcpy(text, data, size), size);
    if (*file.error && file.entry_count)
        abort();
    for (size_t i = 0; i < file.entry_count; i++)
        check_entry(&file, &file.entries[i]);
    tuning_free(&file);
    return 0;
}
