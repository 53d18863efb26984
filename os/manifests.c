#include "os/files.h"
#include "os/loader.h"
#include "os/system.h"

#include <stdlib.h>

bool os_has_manifest(const char *folder) {
    char *path = os_format("%s/vulkan/implicit_layer.d/VkLayer_hone%s.json", folder,
                           sizeof(void *) == 4 ? "_32" : "");
    bool exists = path && os_exists(path);
    free(path);
    return exists;
}
