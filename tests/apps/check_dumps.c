/* Checks that each module that the layer dumped is no less valid than its original. */
#include "support/files.h"
#include "support/options.h"
#include "support/spirv.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* HASH.out.spv and a variant's HASH-VALUES.out.spv both come from HASH.in.spv. */
static Validity validity_of_original(const char *path) {
    const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    char *original_path = format("%.*s.in.spv", (int)(name - path + strcspn(name, "-.")), path);
    Spirv original = spirv_read(original_path);
    Message ignored;
    Validity validity = spirv_validity(original, &ignored);
    spirv_free(&original);
    free(original_path);
    return validity;
}

int main(int argc, char **argv) {
    const Usage usage = {
        "FOLDER...\nValidates the rewritten modules in a dump_dir, and counts them.", NULL, 0, true,
        NULL};
    Paths paths = find_files(parse_command_line(argc, argv, &usage), "*.out.spv");
    int status = EXIT_SUCCESS;
    for (size_t i = 0; i < paths.count; i++) {
        Spirv module = spirv_read(paths.items[i]);
        Message complaint;
        Validity validity = spirv_validity(module, &complaint);
        if (validity != VALID_FOR_VULKAN && validity > validity_of_original(paths.items[i])) {
            fprintf(stderr, "%s: %s\n", paths.items[i], complaint.text);
            status = EXIT_FAILURE;
        }
        spirv_free(&module);
    }
    printf("%zu\n", paths.count);
    paths_free(&paths);
    return status;
}
