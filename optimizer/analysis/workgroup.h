/* The size of the workgroup, and the built-in ids that count within it. */
#ifndef HONE_WORKGROUP_H
#define HONE_WORKGROUP_H

#include "analysis/scalars.h"

typedef enum LocalId {
    LOCAL_X,
    LOCAL_Y,
    LOCAL_Z,
    LOCAL_INDEX,
    LOCAL_ID_COUNT
} LocalId;

/* How many values each id takes. Fails unless all that the module says of its workgroups agrees
 * on a size that no pipeline can change. */
INTERNAL bool find_workgroup_size(Module *m, uint32_t size[LOCAL_ID_COUNT]);

/* What a variable or constant is decorated as, or NONE. */
INTERNAL uint32_t built_in_of(Module *m, Id inst);

/* The id that this reads, or LOCAL_ID_COUNT. */
INTERNAL LocalId local_id_of(Module *m, Scalar s);

#endif
