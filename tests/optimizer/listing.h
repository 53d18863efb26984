/* A disassembled module, for matching. */
#ifndef TESTS_OPTIMIZER_LISTING_H
#define TESTS_OPTIMIZER_LISTING_H

#include "support/spirv.h"

typedef struct Listing {
    char *text;
    char **lines;
    size_t count;
} Listing;

/* Empty if the module cannot be parsed. */
Listing list_module(Spirv module);
void listing_free(Listing *listing);

/* Whether a run of whole words in the line matches a shell pattern. */
bool line_matches(const char *line, const char *pattern);

size_t count_matches(const Listing *listing, const char *pattern);

/* The value that a line stores, as an expression such as "IAdd(%x,(1,2))"; or NULL if the line is
 * no OpStore. The caller frees the result. */
char *stored_expression(const Listing *listing, const char *line);

#endif
