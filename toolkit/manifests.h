/* The manifests of the layer that came with this command, in a build tree or an install. */
#ifndef HONE_TOOLKIT_MANIFESTS_H
#define HONE_TOOLKIT_MANIFESTS_H

#include <stdbool.h>

/* The folder that has them in vulkan/implicit_layer.d and beside that; or NULL. */
const char *find_layer_folder(void);

/* False if one leads elsewhere than to the command's library, as after a move. */
bool manifests_are_right(const char *folder);

/* Writes those of `folder` to the same places in `destination`, which may be the same, with the
 * absolute paths of the command's libraries. Exits on failure. */
void write_right_manifests(const char *folder, const char *destination);

#endif
