/* Which instructions compute with floats, and which of those no driver can compute differently for
 * what it learns about the code around them. */
#ifndef HONE_FLOAT_OPERATIONS_H
#define HONE_FLOAT_OPERATIONS_H

#include "analysis/pointers.h"

/* Whether it does more with a float than to move its bits. True of anything unknown. */
INTERNAL bool is_float_operation(Module *m, Id inst);

/* A region is memory that a driver can tell from the others: it forwards values and merges accesses
 * within one only. Several may be taken for one here. */
enum {
    BUFFER_REGIONS = 60, /* by a hash of the set and binding */
    REGION_ADDRESSED = BUFFER_REGIONS,
    REGION_OWN,
    REGION_INPUT,
    REGION_OTHER,
    REGION_COUNT
};

typedef struct Regions {
    IdList accesses[REGION_COUNT];
    uint64_t written;
    bool has_stray_pointer; /* which could point into any of them */
} Regions;

INTERNAL void find_regions(Module *m, Regions *regions);

/* The regions that an instruction reads or writes, as a mask. What is immutable does not count. */
INTERNAL uint64_t regions_accessed(Module *m, Id inst);

/* Whether a value is an input, or is loaded from a buffer that the shader never writes. */
INTERNAL bool is_foreign_load(Module *m, const Regions *regions, Id value);

/* Whether the operands of a float operation stay unknown and distinct, whatever becomes known of
 * addresses and branches. */
INTERNAL bool has_settled_operands(Module *m, const Regions *regions, Id inst);

#endif
