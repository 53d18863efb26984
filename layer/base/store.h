/* Values by key, in one file of bounded size that threads and processes share.
 *
 * The file has a table of slots, and then a ring of values in which the newest overwrite the
 * oldest. Each value ends in a checksum of itself and its key, and nothing else in the file is
 * trusted. So readers need no lock, and damage or a kill at any moment only loses values. */
#ifndef HONE_LAYER_BASE_STORE_H
#define HONE_LAYER_BASE_STORE_H

#include "layer/base/hash.h"
#include "os/files.h"

#define STORE_FILE "store-1"

enum {
    STORE_TABLE_BYTES = 8 << 20,
    STORE_RING_BYTES = 248 << 20
};

typedef struct Store Store;

/* NULL, with the cause in errno, if there can be none. */
Store *store_open(const char *folder, uint32_t ring_bytes);

/* These three take NULL for a store that holds nothing. */
void store_close(Store *store);

/* The caller frees the data, which is NULL if there is no such value. */
OsBytes store_get(Store *store, Digest key);

/* The value is the two parts, end to end. False if it was not stored. */
bool store_put(Store *store, Digest key, const void *first, size_t first_size, const void *second,
               size_t second_size);

#endif
