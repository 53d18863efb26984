#include "os/posix/children.h"

#include "os/process.h"

#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>

typedef struct Search {
    const Children *earlier;
    Children found;
} Search;

static bool is_among(const Children *children, pid_t id) {
    for (size_t i = 0; i < children->count; i++)
        if (children->ids[i] == id)
            return true;
    return false;
}

/* Waiting fails for any process that is not a child. */
static bool add_if_child(const char *name, void *context) {
    Search *search = context;
    pid_t id = (pid_t)strtol(name, NULL, 10);
    if (id > 0 && search->found.count < MAX_CHILDREN && !is_among(search->earlier, id) &&
        waitpid(id, NULL, WNOHANG) == 0)
        search->found.ids[search->found.count++] = id;
    return true;
}

Children new_children(const Children *earlier) {
    Search search = {.earlier = earlier};
    os_list_folder("/proc", add_if_child, &search);
    return search.found;
}

Children adopt_orphans(void) {
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    return new_children(&(Children){0});
}
