/* The place in memory that a value was loaded from. */
#ifndef HONE_ORIGINS_H
#define HONE_ORIGINS_H

#include "analysis/pointers.h"

/* Marks an index of a Path as a number rather than an id. */
enum {
    LITERAL_INDEX = 1u << 30
};

typedef struct Origin {
    Path path;
    Id load; /* of those that read it, the earliest */
} Origin;

static inline uint32_t index_value(const Module *m, Id index) {
    return index & LITERAL_INDEX ? index & ~(uint32_t)LITERAL_INDEX : constant_index(m, index);
}

static inline bool is_aligned(const Module *m, Id load) {
    return literal(m, load, 1) & SpvMemoryAccessAlignedMask;
}

/* Looks through extracts, logical copies and member-wise rebuilding. `times` orders the loads, if
 * that matters. */
INTERNAL bool find_origin(Module *m, const Notes *times, Id value, Origin *origin);

/* Folds a part's origin into `whole`, whose load is 0 at first. The part's path must be the whole's
 * followed by `indices`. */
INTERNAL bool add_part(const Module *m, const Notes *times, Origin *whole, Origin part,
                       const Id *indices, uint32_t count);

INTERNAL bool extend_path(Path *path, const Id *indices, uint32_t count);
INTERNAL Id type_at(const Module *m, const Path *path);

/* Whether a part of this type can be loaded in the manner of `load`. */
INTERNAL bool can_load_part(const Module *m, Id load, Id type);

/* Whether its pointer is decorated NonUniform. */
INTERNAL bool is_read_non_uniformly(const Module *m, const Origin *origin);

#endif
