/* Finds the few suspects that must be removed for a check to pass. */
#ifndef HONE_CLI_BASE_SEARCH_H
#define HONE_CLI_BASE_SEARCH_H

#include <stdbool.h>
#include <stddef.h>

/* Whether the check passes without the suspects marked in `removed`. */
typedef bool SearchCheck(const bool *removed, void *context);

/* The check must fail with all `count` suspects present, and pass with none. Marks in `removed` a
 * set whose removal is enough, and of which none can be spared; among such sets it prefers early
 * suspects. Takes about log2(count) checks for each one marked. */
void search_culprits(size_t count, bool *removed, SearchCheck *passes, void *context);

#endif
