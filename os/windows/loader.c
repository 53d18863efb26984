#include "os/loader.h"

#include "os/files.h"
#include "os/process.h"
#include "os/system.h"
#include "os/windows/win32.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* The machine's registry has a view for each word size. A user's has one, and there the manifests'
 * library_arch tells the loader which is its own. */
static const struct Registration {
    const wchar_t *key;
    REGSAM view;
    const char *manifest;
} registrations[] = {
    {WIN32_VULKAN_KEY L"ImplicitLayers", KEY_WOW64_64KEY, "implicit_layer.d/VkLayer_hone.json"},
    {WIN32_VULKAN_KEY L"ImplicitLayers", KEY_WOW64_32KEY, "implicit_layer.d/VkLayer_hone_32.json"},
    {WIN32_VULKAN_KEY L"ExplicitLayers", KEY_WOW64_64KEY, "explicit_layer.d/VkLayer_hone.json"},
    {WIN32_VULKAN_KEY L"ExplicitLayers", KEY_WOW64_32KEY, "explicit_layer.d/VkLayer_hone_32.json"},
};

const char os_installation_advice[] = "run `hone install`, which registers the manifests in";

OsFunction os_vulkan_loader_function(const char *name) {
    HMODULE loader = LoadLibraryA(OS_VULKAN_LOADER);
    return loader ? (OsFunction)GetProcAddress(loader, name) : NULL;
}

OsScope os_usual_scope(void) {
    return win32_is_elevated() ? OS_FOR_MACHINE : OS_FOR_USER;
}

static HKEY hive_of(OsScope scope) {
    return scope == OS_FOR_MACHINE ? HKEY_LOCAL_MACHINE : HKEY_CURRENT_USER;
}

typedef struct Search {
    const struct Registration *registration;
    char *found;
} Search;

static bool take_if_hones(const wchar_t *path, bool is_on, void *context) {
    (void)is_on;
    Search *search = context;
    const char *name = os_file_name(search->registration->manifest);
    char *candidate = win32_utf8(path);
    if (candidate && os_is_same_name(name, strlen(name), os_file_name(candidate)))
        search->found = candidate;
    else
        free(candidate);
    return !search->found;
}

/* The path of such a manifest, of any copy of Hone, from malloc; or NULL. */
static char *find_registered(const struct Registration *registration, OsScope scope) {
    Search search = {registration, NULL};
    win32_visit_registered(hive_of(scope), registration->key, registration->view, take_if_hones,
                           &search);
    return search.found;
}

static bool is_ascii(const wchar_t *text) {
    while (*text && *text < 0x80)
        text++;
    return !*text;
}

static DWORD ask_short_path(const void *path, wchar_t *buffer, DWORD size) {
    return GetShortPathNameW(path, buffer, size);
}

/* With backslashes, by which the loader finds the library from the manifest. */
static char *path_for_loader(const char *folder, const char *rest) {
    char *path = os_format("%s/vulkan/%s", folder, rest);
    for (char *at = path; at && (at = strchr(at, '/'));)
        *at = '\\';
    return path;
}

/* The loader reads the registry in the ANSI code page, and takes that for UTF-8. */
static char *ascii_name_of(const char *folder) {
    wchar_t *full = win32_full_path(folder);
    if (!full || is_ascii(full))
        return win32_take_path(full);
    wchar_t *short_name = win32_ask(ask_short_path, full);
    free(full);
    if (short_name && is_ascii(short_name))
        return win32_take_path(short_name);
    free(short_name);
    errno = EILSEQ;
    return NULL;
}

static bool is_registered(const char *folder, OsScope scope) {
    const struct Registration *own = &registrations[sizeof(void *) == 4];
    char *registered = find_registered(own, scope),
         *manifest = path_for_loader(folder, own->manifest);
    bool is_same = registered && manifest && os_is_same_file(registered, manifest);
    free(registered);
    free(manifest);
    return is_same;
}

char *os_registered_manifest(OsScope scope) {
    char *path = NULL;
    for (size_t i = 0; !path && i < COUNT_OF(registrations); i++)
        path = find_registered(&registrations[i], scope);
    return path;
}

/* The loader looks at the variable first, then at the machine's registry, then at the user's. */
const char *os_offer_layer(const char *folder) {
    static const char variable[] = "VK_ADD_IMPLICIT_LAYER_PATH";
    bool is_elevated = win32_is_elevated();
    if (is_elevated || strchr(folder, ';')) {
        char *machines = os_registered_manifest(OS_FOR_MACHINE);
        OsScope first = machines || is_elevated ? OS_FOR_MACHINE : OS_FOR_USER;
        free(machines);
        if (is_registered(folder, first))
            return NULL;
        return is_elevated ? "this process is elevated; run `hone install` first"
                           : "its path has a semicolon; run `hone install` first";
    }
    const char *others = os_environment(variable);
    char *path = path_for_loader(folder, "implicit_layer.d");
    char *list = path ? os_format("%s%s%s", path, others ? ";" : "", others ? others : "") : NULL;
    const char *obstacle = list ? NULL : os_error_text(errno);
    if (list)
        os_set_environment(variable, list);
    free(path);
    free(list);
    return obstacle;
}

static bool edit(HKEY key, const char *path, bool is_added, OsRegistrationVisitor *report) {
    const DWORD on = 0;
    wchar_t *name = win32_wide(path);
    bool is_done =
        name && win32_check_code((DWORD)(is_added ? RegSetValueExW(key, name, 0, REG_DWORD,
                                                                   (const BYTE *)&on, sizeof on)
                                                  : RegDeleteValueW(key, name)));
    if (is_done)
        report(path, is_added);
    free(name);
    return is_done;
}

/* `path` is NULL to leave none. */
static bool replace_registration(const struct Registration *registration, OsScope scope,
                                 const char *path, OsRegistrationVisitor *report) {
    HKEY key = NULL;
    char *old = find_registered(registration, scope);
    bool is_done = (!old && !path) || win32_check_code((DWORD)RegCreateKeyExW(
                                          hive_of(scope), registration->key, 0, NULL, 0,
                                          KEY_SET_VALUE | registration->view, NULL, &key, NULL));
    while (is_done && old) {
        is_done = edit(key, old, false, report);
        free(old);
        old = find_registered(registration, scope);
    }
    is_done = is_done && (!path || edit(key, path, true, report));
    if (key)
        RegCloseKey(key);
    free(old);
    return is_done;
}

bool os_register_layer(const char *folder, OsScope scope, OsRegistrationVisitor *report) {
    char *name = folder ? ascii_name_of(folder) : NULL;
    bool is_done = !folder || name;
    for (size_t i = 0; is_done && i < COUNT_OF(registrations); i++) {
        char *path = name ? path_for_loader(name, registrations[i].manifest) : NULL;
        is_done =
            (!name || path) && replace_registration(&registrations[i], scope,
                                                    path && os_exists(path) ? path : NULL, report);
        free(path);
    }
    free(name);
    return is_done;
}
