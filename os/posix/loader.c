#include "os/loader.h"

#include "os/files.h"
#include "os/process.h"
#include "os/system.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

const char os_installation_advice[] =
    "install Hone to ~/.local or /usr/local, or add to XDG_DATA_DIRS";

OsFunction os_vulkan_loader_function(const char *name) {
    void *loader = dlopen(OS_VULKAN_LOADER, RTLD_NOW | RTLD_LOCAL);
    void *address = loader ? dlsym(loader, name) : NULL;
    OsFunction function;
    memcpy(&function, &address, sizeof function);
    return function;
}

static bool list_has(const char *list, const char *folder) {
    size_t length = strlen(folder);
    for (const char *at = list; (at = strstr(at, folder)); at++)
        if ((at == list || at[-1] == ':') && (!at[length] || at[length] == ':'))
            return true;
    return false;
}

static const char *prepend_to_list(const char *variable, const char *fallback, const char *folder) {
    const char *list = os_environment(variable) ? os_environment(variable) : fallback;
    if (list_has(list, folder))
        return NULL;
    char *longer = os_format("%s:%s", folder, list);
    if (!longer)
        return os_error_text(errno);
    os_set_environment(variable, longer);
    free(longer);
    return NULL;
}

/* The loader takes the first layer of a name, and looks in the configuration folders, then in the
 * user's data folder, then in the other data folders. */
const char *os_offer_layer(const char *folder) {
    if (strchr(folder, ':'))
        return "its path has a colon";
    char *user_folder = os_user_data_path("");
    bool is_hidden =
        user_folder && os_has_manifest(user_folder) && !os_is_same_file(user_folder, folder);
    free(user_folder);
    return is_hidden ? prepend_to_list("XDG_CONFIG_DIRS", "/etc/xdg", folder)
                     : prepend_to_list("XDG_DATA_DIRS", "/usr/local/share:/usr/share", folder);
}

OsScope os_usual_scope(void) {
    return OS_FOR_USER;
}

bool os_register_layer(const char *folder, OsScope scope, OsRegistrationVisitor *report) {
    (void)folder, (void)scope, (void)report;
    errno = ENOSYS;
    return false;
}
