/* How early a descriptor may be read. One that a shader does not use may be stale, and a buffer may
 * end after the last byte that is read. So a read may move only to where the shader has read as
 * much, or is sure to. */
#ifndef HONE_READABLE_H
#define HONE_READABLE_H

#include "core/cfg.h"

/* For each block, a list of what is readable there. */
typedef struct Readable {
    Id variable;
    uint32_t end;      /* of the bytes, for a uniform buffer */
    const Block *from; /* it holds in all that this block dominates */
    struct Readable *next;
} Readable;

/* By a block's position. */
INTERNAL Readable **find_readable(Module *m, Function *function);

/* The earliest block at whose end the instruction may read its descriptor, given its own block's
 * list. NULL unless it reads one descriptor that is in no array. */
INTERNAL const Block *readable_from(Module *m, const Readable *list, Id inst);

#endif
