#include "layer/profile/json.h"

#include "layer/base/array.h"
#include "settings/text.h"

#include <stdio.h>

void json_add(Json *json, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    json->is_incomplete |=
        length < 0 || !ARRAY_RESERVE(json->text, json->capacity, json->length + length + 1);
    if (json->is_incomplete)
        return;
    va_start(arguments, format);
    json->length += vsnprintf(json->text + json->length, (size_t)length + 1, format, arguments);
    va_end(arguments);
}

void json_next_item(Json *json) {
    if (json->length > 0 && json->text[json->length - 1] != '[')
        json_add(json, ",");
}

void json_add_text(Json *json, const char *key, const char *value) {
    json_add(json, ",\"%s\":\"", key);
    for (const unsigned char *at = (const unsigned char *)value; *at;) {
        int length = text_character_length((const char *)at);
        if (length == 0)
            json_add(json, "\\ufffd");
        else if (*at < ' ' || *at == '"' || *at == '\\')
            json_add(json, "\\u%04x", *at);
        else
            json_add(json, "%.*s", length, (const char *)at);
        at += length ? length : 1;
    }
    json_add(json, "\"");
}
