/* The place in memory that a value was loaded from, and loading from there again. */
#ifndef HONE_ORIGINS_H
#define HONE_ORIGINS_H

#include "analysis/pointers.h"

/* Marks an index of a Path as a number rather than an id. */
enum {
    LITERAL_INDEX = 1u << 30
};

typedef struct Origin {
    Path path;
    Id load; /* of those that read it, the one with the lowest note */
} Origin;

/* Looks through extracts, logical copies and member-wise rebuilding. */
bool find_origin(Module *m, Id value, Origin *origin);

/* Folds a part's origin into `whole`, whose load is 0 at first. The part's path must be the whole's
 * followed by `indices`. */
bool add_part(const Module *m, Origin *whole, Origin part, const Id *indices, uint32_t count);

bool extend_path(Path *path, const Id *indices, uint32_t count);
Id type_at(const Module *m, const Path *path);

/* Whether a part of this type can be loaded in the manner of `load`. */
bool can_load_part(const Module *m, Id load, Id type);

/* Whether its pointer is decorated NonUniform. */
bool is_read_non_uniformly(const Module *m, const Origin *origin);

Id emit_load(Module *m, Id before, const Origin *origin);

#endif
