/* Which modules `hone opt` finds in a folder, and where each goes. */
#ifndef HONE_CLI_MODULES_FOLDER_H
#define HONE_CLI_MODULES_FOLDER_H

#include <stddef.h>

typedef struct ModulePaths {
    const char *from, *to; /* `to` is NULL if nothing is to be written */
    const char *obstacle;  /* why it cannot be optimized, or NULL */
} ModulePaths;

typedef struct FolderPlan {
    ModulePaths *modules; /* from malloc */
    size_t module_count;
    size_t other_files; /* which are not named *.spv */
} FolderPlan;

/* No module is read from the output, and none is written over another input. */
FolderPlan plan_folder(const char *from, const char *to);

const char *path_in(const char *folder, const char *name);

#endif
