/* Keeps the programs that the command runs away from the user's shader caches. */
#ifndef HONE_CLI_LAUNCH_CACHES_H
#define HONE_CLI_LAUNCH_CACHES_H

#include "settings/settings.h"
#include "toolkit/arguments.h"

#define PROGRAM_CACHE_OPTION                                                                       \
    {                                                                                              \
        "program-cache", NULL,                                                                     \
            "Treat what the program keeps in XDG_CACHE_HOME as a shader cache.", 0                 \
    }

/* Has the driver, DXVK, vkd3d-proton and the layer all keep their caches in `folder`, so that they
 * are cold or warm together; with that option, the program too. `settings` are the user's. */
void redirect_caches(const Arguments *arguments, const Settings *settings, const char *folder);

/* Adds the files of one such folder to another, but for the links that both have. */
void copy_caches(const char *from, const char *to);

#endif
