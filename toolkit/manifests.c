#include "toolkit/manifests.h"

#include "os/loader.h"
#include "toolkit/files.h"
#include "toolkit/support.h"

#include <cjson/cJSON.h>
#include <stdlib.h>
#include <string.h>

typedef struct Manifest {
    const char *place;
    bool is_32_bit;
} Manifest;

static const Manifest manifests[] = {{"vulkan/implicit_layer.d/VkLayer_hone.json", false},
                                     {"vulkan/explicit_layer.d/VkLayer_hone.json", false},
                                     {"vulkan/implicit_layer.d/VkLayer_hone_32.json", true},
                                     {"vulkan/explicit_layer.d/VkLayer_hone_32.json", true}};

static char *parent_of(const char *path) {
    const char *slash = strrchr(path, '/');
    return text("%.*s", slash ? (int)(slash - path) : 0, path);
}

/* `place` is relative to the command's folder. NULL if that is not known. */
static const char *beside_command(const char *place) {
    char *executable = os_executable_path();
    if (!executable)
        return NULL;
    const char *base = parent_of(keep(executable));
    for (; strncmp(place, "../", 3) == 0; place += 3)
        base = parent_of(base);
    return text("%s/%s", base, place);
}

const char *find_layer_folder(void) {
    static const char *const places[] = {HONE_DATA_FROM_BIN, "../share"};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        const char *folder = beside_command(places[i]);
        if (folder && os_has_manifest(folder))
            return folder;
    }
    return NULL;
}

/* NULL if the command came without it. */
static const char *library_for(const Manifest *manifest) {
    static const char *const places[] = {HONE_LIBRARIES_FROM_BIN, "../lib"};
    bool is_added_layer = manifest->is_32_bit && sizeof(void *) == 8;
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        const char *library =
            beside_command(text("%s/" OS_LAYER_LIBRARY, is_added_layer ? "../lib32" : places[i]));
        if (library && os_is_regular_file(library))
            return library;
    }
    return NULL;
}

/* NULL if there is none, or it is no manifest. */
static cJSON *read_manifest(const char *path, cJSON **library_path) {
    OsBytes bytes;
    cJSON *content = os_read_file(path, 1 << 20, &bytes) ? cJSON_Parse(keep(bytes.data)) : NULL;
    *library_path = cJSON_GetObjectItem(cJSON_GetObjectItem(content, "layer"), "library_path");
    if (cJSON_IsString(*library_path))
        return content;
    cJSON_Delete(content);
    return NULL;
}

bool manifests_are_right(const char *folder) {
    bool are_right = true;
    for (const Manifest *it = manifests; it < manifests + COUNT_OF(manifests); it++) {
        const char *path = text("%s/%s", folder, it->place), *library = library_for(it);
        cJSON *named, *content = read_manifest(path, &named);
        if (content && library) {
            const char *name = named->valuestring;
            are_right &= os_is_same_file(*name == '.' ? text("%s/%s", parent_of(path), name) : name,
                                         library);
        }
        cJSON_Delete(content);
    }
    return are_right;
}

void write_right_manifests(const char *folder, const char *destination) {
    for (const Manifest *it = manifests; it < manifests + COUNT_OF(manifests); it++) {
        const char *library = library_for(it);
        cJSON *named, *content = read_manifest(text("%s/%s", folder, it->place), &named);
        if (content && library) {
            allocated(cJSON_SetValuestring(named, library));
            const char *printed = keep(cJSON_Print(content));
            if (!save_file(text("%s/%s", destination, it->place), printed, strlen(printed)))
                exit(STATUS_FAILED);
        }
        cJSON_Delete(content);
    }
}
