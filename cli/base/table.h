/* A map from strings to numbers. All zeros is an empty one. */
#ifndef HONE_CLI_BASE_TABLE_H
#define HONE_CLI_BASE_TABLE_H

#include <stddef.h>

#define TABLE_ABSENT ((size_t)-1)

typedef struct TableEntry {
    char *key;
    size_t value;
} TableEntry;

typedef struct Table {
    TableEntry *entries;
    size_t count, capacity;
} Table;

size_t table_get(const Table *table, const char *key);

/* Copies the key. */
void table_set(Table *table, const char *key, size_t value);
void table_free(Table *table);

#endif
