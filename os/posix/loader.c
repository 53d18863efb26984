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

static const char *list_in(const char *variable, const char *fallback) {
    return os_environment(variable) ? os_environment(variable) : fallback;
}

static const char *prepend_to_list(const char *variable, const char *fallback, const char *folder,
                                   const char *rest) {
    const char *list = list_in(variable, fallback);
    char *longer = os_format("%s%s%s%s", folder, rest, *list ? ":" : "", list);
    if (!longer)
        return os_error_text(errno);
    os_set_environment(variable, longer);
    free(longer);
    return NULL;
}

/* Whether one of these folders has another copy's manifest. Takes the list, which may be NULL. */
static bool has_rival(char *list, const char *folder) {
    bool is_found = false;
    for (char *rest = list, *other; !is_found && (other = strsep(&rest, ":"));)
        is_found = os_has_manifest(other) && !os_is_same_file(other, folder);
    free(list);
    return is_found;
}

static char *user_configuration_folder(void) {
    const char *chosen = os_environment("XDG_CONFIG_HOME"), *home = os_home_folder();
    if (chosen)
        return strdup(chosen);
    return home ? os_format("%s/.config", home) : NULL;
}

/* The loader takes the first layer of a name. The places are tested in its order, and the folder
 * goes no further ahead than it must, since that also moves Hone above other layers. */
const char *os_offer_layer(const char *folder) {
    static const char implicit[] = "/vulkan/implicit_layer.d";
    if (strchr(folder, ':'))
        return "its path has a colon";
    if (os_environment("VK_IMPLICIT_LAYER_PATH"))
        prepend_to_list("VK_IMPLICIT_LAYER_PATH", "", folder, implicit);
    if (os_environment("VK_ADD_IMPLICIT_LAYER_PATH") ||
        has_rival(user_configuration_folder(), folder))
        prepend_to_list("VK_ADD_IMPLICIT_LAYER_PATH", "", folder, implicit);
    if (has_rival(os_format("%s:/etc", list_in("XDG_CONFIG_DIRS", "/etc/xdg")), folder) ||
        has_rival(os_user_data_path(""), folder))
        return prepend_to_list("XDG_CONFIG_DIRS", "/etc/xdg", folder, "");
    return prepend_to_list("XDG_DATA_DIRS", "/usr/local/share:/usr/share", folder, "");
}

char *os_registered_manifest(OsScope scope) {
    (void)scope;
    return NULL;
}

OsScope os_usual_scope(void) {
    return OS_FOR_USER;
}

bool os_register_layer(const char *folder, OsScope scope, OsRegistrationVisitor *report) {
    (void)folder, (void)scope, (void)report;
    errno = ENOSYS;
    return false;
}
