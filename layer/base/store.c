#include "layer/base/store.h"

#include "os/shared_file.h"
#include "os/threads.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* A position counts all the bytes that have ever gone into the ring. */
typedef struct Slot {
    uint64_t position;
    uint32_t tag, size; /* with the checksum; 0 in a vacant slot */
} Slot;

enum {
    SLOTS_PER_BUCKET = 32,
    BUCKET_BYTES = SLOTS_PER_BUCKET * sizeof(Slot),
    /* The room of the first holds the position of the next value. */
    BUCKETS = STORE_TABLE_BYTES / BUCKET_BYTES - 1,
    CHECKSUM_BYTES = sizeof(uint64_t),
    LARGEST_SHARE = 8, /* of the ring, for one value */
    LOCK_WAIT_MS = 50
};

typedef struct Bucket {
    Slot slots[SLOTS_PER_BUCKET];
} Bucket;

struct Store {
    OsSharedFile file;
    uint32_t ring_bytes;
    _Atomic uint64_t last_seen_end;
    OsMutex lock;       /* for writing */
    bool waits_no_more; /* protected by that */
};

static uint64_t read_end(Store *store) {
    uint64_t end;
    return os_shared_read(store->file, 0, &end, sizeof end) ? end : 0;
}

Store *store_open(const char *folder, uint32_t ring_bytes) {
    OsSharedFile file;
    if (!os_shared_open(&file, folder, STORE_FILE))
        return NULL;
    Store *store = malloc(sizeof *store);
    if (!store) {
        os_shared_close(file);
        errno = ENOMEM;
        return NULL;
    }
    *store = (Store){file, ring_bytes, .lock = OS_MUTEX_INIT};
    store->last_seen_end = read_end(store);
    return store;
}

void store_close(Store *store) {
    if (store)
        os_shared_close(store->file);
    free(store);
}

static uint32_t tag_of(Digest key) {
    return (uint32_t)(key.low >> 32);
}

static uint64_t bucket_offset(Digest key) {
    return (uint64_t)(1 + (uint32_t)key.low % BUCKETS) * BUCKET_BYTES;
}

static uint64_t value_offset(const Store *store, uint64_t position) {
    return STORE_TABLE_BYTES + position % store->ring_bytes;
}

static Bucket read_bucket(Store *store, Digest key) {
    Bucket bucket;
    return os_shared_read(store->file, bucket_offset(key), &bucket, sizeof bucket) ? bucket
                                                                                   : (Bucket){0};
}

/* The key's own slot, or else a vacant one, or else that of the oldest value. */
static size_t slot_to_fill(const Bucket *bucket, Digest key, uint64_t end) {
    size_t chosen = 0;
    uint64_t greatest_age = 0;
    for (size_t i = 0; i < SLOTS_PER_BUCKET; i++) {
        const Slot *slot = &bucket->slots[i];
        uint64_t age = slot->size ? end - slot->position : UINT64_MAX;
        if (slot->tag == tag_of(key))
            return i;
        if (age > greatest_age) {
            greatest_age = age;
            chosen = i;
        }
    }
    return chosen;
}

/* The lock only keeps writers from losing each other's values. So one that a stopped process holds
 * is waited for once, and then done without. */
static bool lock_file(Store *store) {
    for (unsigned waited = 0; !os_shared_try_lock(store->file); waited++) {
        store->waits_no_more |= errno != EAGAIN || waited == LOCK_WAIT_MS;
        if (store->waits_no_more)
            return false;
        os_sleep_ms(1);
    }
    return true;
}

static bool append_locked(Store *store, Digest key, const void *data, uint32_t size) {
    Slot slot = {read_end(store), tag_of(key), size};
    uint64_t room = store->ring_bytes - slot.position % store->ring_bytes;
    if (size > room)
        slot.position += room;
    if (slot.position > UINT64_MAX / 2) /* which only damage brings about */
        slot.position = 0;
    uint64_t end = slot.position + size;
    store->last_seen_end = end;
    Bucket bucket = read_bucket(store, key);
    uint64_t slot_offset = bucket_offset(key) + slot_to_fill(&bucket, key, end) * sizeof slot;
    return os_shared_write(store->file, value_offset(store, slot.position), data, size) &&
           os_shared_write(store->file, 0, &end, sizeof end) &&
           os_shared_write(store->file, slot_offset, &slot, sizeof slot);
}

static bool append(Store *store, Digest key, const void *data, uint32_t size) {
    os_lock(&store->lock);
    bool has_file = lock_file(store);
    bool is_stored = append_locked(store, key, data, size);
    if (has_file)
        os_shared_unlock(store->file);
    os_unlock(&store->lock);
    return is_stored;
}

static bool can_hold(const Store *store, size_t size) {
    return size >= CHECKSUM_BYTES && size <= store->ring_bytes / LARGEST_SHARE;
}

static OsBytes read_value(Store *store, Digest key, Slot slot) {
    OsBytes value = {can_hold(store, slot.size) ? malloc(slot.size) : NULL,
                     slot.size - CHECKSUM_BYTES};
    if (value.data &&
        os_shared_read(store->file, value_offset(store, slot.position), value.data, slot.size)) {
        uint64_t checksum = hash_bytes(value.data, value.size, key.high);
        if (memcmp(value.data + value.size, &checksum, sizeof checksum) == 0)
            return value;
    }
    free(value.data);
    return (OsBytes){0};
}

OsBytes store_get(Store *store, Digest key) {
    if (!store)
        return (OsBytes){0};
    Bucket bucket = read_bucket(store, key);
    const Slot *slot = &bucket.slots[slot_to_fill(&bucket, key, 0)];
    OsBytes value = slot->tag == tag_of(key) ? read_value(store, key, *slot) : (OsBytes){0};
    if (!value.data)
        return value;
    /* What is still in use moves on before the ring comes round to it. */
    if (slot->position + store->ring_bytes / 4 * UINT64_C(3) < store->last_seen_end)
        append(store, key, value.data, slot->size);
    value.data[value.size] = 0;
    return value;
}

bool store_put(Store *store, Digest key, const void *first, size_t first_size, const void *second,
               size_t second_size) {
    size_t size = first_size + second_size;
    char *data =
        store && can_hold(store, size + CHECKSUM_BYTES) ? malloc(size + CHECKSUM_BYTES) : NULL;
    if (!data)
        return false;
    if (first_size)
        memcpy(data, first, first_size);
    if (second_size)
        memcpy(data + first_size, second, second_size);
    uint64_t checksum = hash_bytes(data, size, key.high);
    memcpy(data + size, &checksum, sizeof checksum);
    bool is_stored = append(store, key, data, (uint32_t)(size + CHECKSUM_BYTES));
    free(data);
    return is_stored;
}
