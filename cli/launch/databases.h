/* The read-only databases of precompiled shaders that Steam and its like give a driver. A driver
 * looks for them below its cache folder, so a private cache folder needs links to them. */
#ifndef HONE_CLI_LAUNCH_DATABASES_H
#define HONE_CLI_LAUNCH_DATABASES_H

#include <stdbool.h>
#include <stddef.h>

typedef struct DatabaseFile {
    const char *source;
    const char *place; /* relative to a cache folder */
    bool is_writable;  /* by the driver, which therefore gets a copy */
} DatabaseFile;

/* All zeros is none. */
typedef struct Databases {
    DatabaseFile *files;
    size_t file_count;
    size_t named_count; /* of those that the environment names, how many exist */
} Databases;

/* Call it before the caches are redirected. The result lasts as long as the process. */
Databases find_databases(void);

void link_databases(const Databases *databases, const char *cache_folder);

/* Removes their names from the environment. */
void forget_databases(void);

#endif
