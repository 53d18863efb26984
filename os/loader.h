/* The system's Vulkan loader, and how it comes to know of the layer. For the hone command only.
 * A `folder` is one that has the layer's manifests in vulkan/implicit_layer.d and beside that. */
#ifndef HONE_OS_LOADER_H
#define HONE_OS_LOADER_H

#include "os/native.h"
#include "os/system.h"

#include <stdbool.h>

/* One of the loader's functions, which stays loaded; or NULL. */
OsFunction os_vulkan_loader_function(const char *name);

/* Whether there is a manifest for programs of this one's word size. */
bool os_has_manifest(const char *folder);

/* Has the loader find the layer, in this process and those that it starts. Returns NULL, or what
 * stands in the way. */
const char *os_offer_layer(const char *folder);

/* What a user can do for every program to find it, to be followed by the folder. */
extern const char os_installation_advice[];

typedef enum OsScope {
    OS_FOR_USER,
    OS_FOR_MACHINE
} OsScope;

/* The machine in an elevated process, where the loader ignores the user's layers. */
OsScope os_usual_scope(void);

/* A manifest of any copy of Hone that is registered there, from malloc; or NULL. The loader takes
 * the machine's before the user's. */
char *os_registered_manifest(OsScope scope);

/* Registers the folder's manifests in place of any earlier ones of Hone's, or with a NULL folder
 * only removes those. Each manifest that is added or removed is reported. Fails with EILSEQ if
 * the folder has no name that the loader could read, and with ENOSYS where there is no registry. */
typedef void OsRegistrationVisitor(const char *manifest, bool is_added);
bool os_register_layer(const char *folder, OsScope scope, OsRegistrationVisitor *report);

#endif
