#include "cli/launch/databases.h"

#include "os/process.h"
#include "settings/text.h"
#include "toolkit/files.h"
#include "toolkit/support.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* A database NAME is the files CACHE/`root`/DRIVER/GPU/NAME`suffixes`. */
typedef struct Layout {
    const char *folder_variables[2]; /* for CACHE, or else it is `in_user_cache` */
    const char *in_user_cache, *root, *suffixes[2];
    const char *names_variable, *separator;
    const char *list_variable; /* names a file with a name on each line; or NULL */
    const char *own_name;      /* of the only database there that the driver writes; or NULL */
} Layout;

static const Layout layouts[] = {
    {.folder_variables = {"MESA_SHADER_CACHE_DIR", "MESA_GLSL_CACHE_DIR"},
     .in_user_cache = "",
     .root = "mesa_shader_cache_sf",
     .suffixes = {".foz", "_idx.foz"},
     .names_variable = "MESA_DISK_CACHE_READ_ONLY_FOZ_DBS",
     .separator = ",",
     .list_variable = "MESA_DISK_CACHE_READ_ONLY_FOZ_DBS_DYNAMIC_LIST",
     .own_name = "foz_cache"},
    {.folder_variables = {"__GL_SHADER_DISK_CACHE_PATH"},
     .in_user_cache = "nvidia",
     .root = "GLCache",
     .suffixes = {".bin", ".toc"},
     .names_variable = "__GL_SHADER_DISK_CACHE_READ_ONLY_APP_NAME",
     .separator = ";"}};

typedef struct Names {
    const char **items;
    size_t count;
} Names;

static bool add_name(const char *name, void *context) {
    Names *names = context;
    *APPEND(names->items, names->count) = text("%s", name);
    return true;
}

static void add_names(Names *names, const char *list, const char *separator) {
    for (Text rest = text_of(list ? list : ""); rest.length;) {
        Text name = text_take(&rest, separator);
        if (name.length)
            add_name(text("%.*s", TEXT_ARGUMENTS(name)), names);
    }
}

static Names names_in_environment(const Layout *layout) {
    Names names = {0};
    add_names(&names, os_environment(layout->names_variable), layout->separator);
    const char *path = layout->list_variable ? os_environment(layout->list_variable) : NULL;
    OsBytes list;
    if (path && os_is_regular_file(path) && os_read_file(path, 1 << 20, &list))
        add_names(&names, keep(list.data), "\n");
    return names;
}

/* NULL if there is none. */
static const char *user_cache_of(const Layout *layout) {
    for (size_t i = 0; i < COUNT_OF(layout->folder_variables); i++)
        if (layout->folder_variables[i] && os_environment(layout->folder_variables[i]))
            return keep(os_absolute_path(os_environment(layout->folder_variables[i])));
    char *folder = os_user_cache_path(layout->in_user_cache);
    return folder ? keep(os_absolute_path(keep(folder))) : NULL;
}

/* Takes `places`, which are relative to `cache`, and gives what lies in them. */
static Names descend(const char *cache, Names places) {
    Names below = {0};
    for (size_t i = 0; i < places.count; i++) {
        Names entries = {0};
        os_list_folder(text("%s/%s", cache, places.items[i]), add_name, &entries);
        for (size_t k = 0; k < entries.count; k++)
            add_name(text("%s/%s", places.items[i], entries.items[k]), &below);
        free(entries.items);
    }
    free(places.items);
    return below;
}

static bool stays_inside(const char *place) {
    int depth = 0;
    for (Text rest = text_of(place); rest.length && depth >= 0;) {
        Text part = text_take(&rest, "/");
        depth += text_equals(part, "..") ? -1 : part.length && !text_equals(part, ".");
    }
    return depth >= 0;
}

static bool is_drivers_own(const Layout *layout, const char *place) {
    bool is_own = false;
    for (size_t i = 0; layout->own_name && i < COUNT_OF(layout->suffixes); i++)
        is_own |=
            same_text(os_file_name(place), text("%s%s", layout->own_name, layout->suffixes[i]));
    return is_own;
}

static bool add_file(Databases *found, const Layout *layout, const char *cache, const char *place) {
    const char *source = text("%s/%s", cache, place);
    if (!os_is_regular_file(source))
        return false;
    if (!stays_inside(place)) {
        warn("%s lies outside the driver's cache folder, so the runs may not find it", source);
        return false;
    }
    *APPEND(found->files, found->file_count) =
        (DatabaseFile){source, place, is_drivers_own(layout, place)};
    return true;
}

static void find_in_layout(Databases *found, const Layout *layout, const char *cache) {
    Names names = names_in_environment(layout), roots = {0};
    add_name(layout->root, &roots);
    Names gpus = descend(cache, descend(cache, roots));
    for (size_t i = 0; i < names.count; i++) {
        bool exists = false;
        for (size_t gpu = 0; gpu < gpus.count; gpu++)
            for (size_t k = 0; k < COUNT_OF(layout->suffixes); k++)
                exists |=
                    add_file(found, layout, cache,
                             text("%s/%s%s", gpus.items[gpu], names.items[i], layout->suffixes[k]));
        found->named_count += exists;
    }
    /* A script that starts the program may name others. */
    Names files = descend(cache, gpus);
    for (size_t i = 0; layout->own_name && i < files.count; i++)
        if (!is_drivers_own(layout, files.items[i]))
            add_file(found, layout, cache, files.items[i]);
    free(files.items);
    free(names.items);
}

Databases find_databases(void) {
    Databases found = {0};
    for (const Layout *layout = layouts; layout < layouts + COUNT_OF(layouts); layout++) {
        const char *cache = user_cache_of(layout);
        if (cache)
            find_in_layout(&found, layout, cache);
    }
    if (found.files)
        keep(found.files);
    return found;
}

void link_databases(const Databases *databases, const char *cache_folder) {
    for (size_t i = 0; i < databases->file_count; i++) {
        const DatabaseFile *file = &databases->files[i];
        const char *link = text("%s/%s", cache_folder, file->place);
        bool is_there =
            os_make_parent_folders(link) &&
            (os_exists(link) || (file->is_writable ? os_copy_to_private_file(file->source, link)
                                                   : os_link_file(file->source, link)));
        if (!is_there)
            fail(STATUS_FAILED, "cannot make %s: %s", link, os_error_text(errno));
    }
}

void forget_databases(void) {
    for (const Layout *layout = layouts; layout < layouts + COUNT_OF(layouts); layout++) {
        os_set_environment(layout->names_variable, NULL);
        if (layout->list_variable)
            os_set_environment(layout->list_variable, NULL);
    }
}
