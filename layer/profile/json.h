/* JSON text, built in pieces. */
#ifndef HONE_LAYER_PROFILE_JSON_H
#define HONE_LAYER_PROFILE_JSON_H

#include "os/system.h"

#include <stddef.h>

/* All zeros is empty. Once memory has run out, additions do nothing. Free `text`. */
typedef struct Json {
    char *text;
    size_t length, capacity;
    bool is_incomplete;
} Json;

/* Adds the text as it is, so nothing from the application may go through here. */
void json_add(Json *json, const char *format, ...) OS_PRINTF(2, 3);

/* Adds a comma, unless the text is empty or an array has just been opened. */
void json_next_item(Json *json);

/* Adds `,"key":"value"`. Bytes that are not UTF-8 become U+FFFD. */
void json_add_text(Json *json, const char *key, const char *value);

#endif
