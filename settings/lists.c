#include "settings/lists.h"

#include "os/system.h"

#include <stdlib.h>
#include <string.h>

enum {
    HASH_DIGITS = 16
};

static const char word_separators[] = ",; \t\r\n", name_separators[] = ",;\r\n";

static Text without_brackets(Text list) {
    bool bracketed = list.length >= 2 && list.start[0] == '[' && list.start[list.length - 1] == ']';
    return bracketed ? (Text){list.start + 1, list.length - 2} : list;
}

char *list_of_words(Text list) {
    char *words = calloc(list.length + 2, 1), *end = words;
    for (list = without_brackets(list); words && list.length > 0;) {
        for (Text item = text_take_item(&list, word_separators); item.length > 0;) {
            Text word = text_take(&item, word_separators);
            if (word.length > 0 && end > words)
                *end++ = ',';
            memcpy(end, word.start, word.length);
            end += word.length;
        }
    }
    return words;
}

/* A variant's name or a dump's stands for the hash that it starts with. */
static bool parse_hash(Text name, uint64_t *hash) {
    text_take_prefix(&name, "0x");
    Text digits = text_take(&name, "-.");
    if (digits.length != HASH_DIGITS ||
        strspn(digits.start, "0123456789abcdefABCDEF") != HASH_DIGITS)
        return false;
    *hash = strtoull(digits.start, NULL, 16);
    return true;
}

Text list_find_non_hash(const char *words) {
    uint64_t hash;
    for (Text list = text_of(words); list.length > 0;) {
        Text word = text_take(&list, ",");
        if (!parse_hash(word, &hash))
            return word;
    }
    return (Text){0};
}

static int by_value(const void *a, const void *b) {
    uint64_t left = *(const uint64_t *)a, right = *(const uint64_t *)b;
    return (left > right) - (left < right);
}

bool hash_set_read(HashSet *set, const char *words) {
    Text list = text_of(words);
    *set = (HashSet){calloc(list.length / HASH_DIGITS + 1, sizeof *set->sorted), 0};
    if (!set->sorted)
        return false;
    while (list.length > 0)
        set->count += parse_hash(text_take(&list, ","), &set->sorted[set->count]);
    qsort(set->sorted, set->count, sizeof *set->sorted, by_value);
    return true;
}

bool hash_set_has(const HashSet *set, uint64_t hash) {
    return set->count && bsearch(&hash, set->sorted, set->count, sizeof hash, by_value);
}

static bool names_program(Text item, const char *name) {
    item = text_file_name(item);
    return text_equals(item, name) || os_is_same_name(item.start, item.length, name);
}

bool list_has_program(Text list, const char *executable) {
    const char *name = text_file_name(text_of(executable)).start;
    /* Quotes around the whole value are gone, so it may be one name with a comma. */
    bool found = names_program(list, name);
    for (list = without_brackets(list); !found && list.length > 0;)
        found = names_program(text_take_item(&list, name_separators), name);
    return found && *name;
}

Text list_find_open_quote(Text list) {
    for (list = without_brackets(list); list.length > 0; text_take_item(&list, name_separators)) {
        Text rest = text_trim(list), inside;
        if (text_take_quoted(&rest, &inside) == QUOTING_OPEN)
            return rest;
    }
    return (Text){0};
}
