/* The processes that a program leaves behind, which this one adopts. */
#ifndef HONE_OS_POSIX_CHILDREN_H
#define HONE_OS_POSIX_CHILDREN_H

#include <stddef.h>
#include <sys/types.h>

enum {
    MAX_CHILDREN = 256
};

typedef struct Children {
    size_t count;
    pid_t ids[MAX_CHILDREN];
} Children;

/* From now on, a descendant whose parent ends becomes this process's child. Returns the children
 * that it has already. */
Children adopt_orphans(void);

/* The children that still run, but for the `earlier` ones. Reaps those that have ended. */
Children new_children(const Children *earlier);

#endif
