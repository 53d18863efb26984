/* The values that are lists: of passes, of shaders' hashes, and of programs' names. */
#ifndef HONE_SETTINGS_LISTS_H
#define HONE_SETTINGS_LISTS_H

#include "settings/text.h"

#include <stdint.h>

/* Words, however they are separated, quoted or bracketed, as "a,b". From malloc, or NULL. */
char *list_of_words(Text list);

/* All zeros is an empty one. */
typedef struct HashSet {
    uint64_t *sorted; /* from malloc */
    size_t count;
} HashSet;

/* The first of a list of words that is no hash; its length is 0 if all are. */
Text list_find_non_hash(const char *words);

/* False without memory. */
bool hash_set_read(HashSet *set, const char *words);
bool hash_set_has(const HashSet *set, uint64_t hash);

/* Ignores folders and letter case. */
bool list_has_program(Text list, const char *executable);

/* The first item whose quote is never closed; its length is 0 if there is none. */
Text list_find_open_quote(Text list);

#endif
