#include "layer/profile/json.h"

#include "layer/profile/array.h"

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

/* The length of the character that starts here; 0 if it is not well-formed UTF-8. */
static int character_length(const unsigned char *bytes) {
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    if (bytes[0] < 0x80)
        return 1;
    if (bytes[0] < 0xc0 || bytes[0] >= 0xf8)
        return 0;
    int length = bytes[0] >= 0xf0 ? 4 : bytes[0] >= 0xe0 ? 3 : 2;
    uint32_t code = bytes[0] & 0x7fu >> length;
    for (int i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (bytes[i] & 0x3f);
    }
    bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
    return code >= smallest[length] && code <= 0x10ffff && !is_surrogate ? length : 0;
}

void json_add_text(Json *json, const char *key, const char *value) {
    json_add(json, ",\"%s\":\"", key);
    for (const unsigned char *at = (const unsigned char *)value; *at;) {
        int length = character_length(at);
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
