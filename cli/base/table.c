#include "cli/base/table.h"

#include "toolkit/support.h"

#include <stdlib.h>
#include <string.h>

static TableEntry *place_of(const Table *table, const char *key) {
    size_t mask = table->capacity - 1, at = (size_t)content_hash(key, strlen(key)) & mask;
    while (table->entries[at].key && !same_text(table->entries[at].key, key))
        at = (at + 1) & mask;
    return &table->entries[at];
}

static void grow(Table *table) {
    Table old = *table;
    table->capacity = old.capacity ? 2 * old.capacity : 16;
    table->entries = allocated(calloc(table->capacity, sizeof *table->entries));
    for (size_t i = 0; i < old.capacity; i++)
        if (old.entries[i].key)
            *place_of(table, old.entries[i].key) = old.entries[i];
    free(old.entries);
}

size_t table_get(const Table *table, const char *key) {
    const TableEntry *entry = table->count ? place_of(table, key) : NULL;
    return entry && entry->key ? entry->value : TABLE_ABSENT;
}

void table_set(Table *table, const char *key, size_t value) {
    if (2 * table->count >= table->capacity)
        grow(table);
    TableEntry *entry = place_of(table, key);
    if (!entry->key) {
        entry->key = allocated(os_format("%s", key));
        table->count++;
    }
    entry->value = value;
}

void table_free(Table *table) {
    for (size_t i = 0; i < table->capacity; i++)
        free(table->entries[i].key);
    free(table->entries);
    *table = (Table){0};
}
