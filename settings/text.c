#include "settings/text.h"

#include <stdint.h>
#include <string.h>

Text text_of(const char *string) {
    return (Text){string, strlen(string)};
}

static Text after(Text text, size_t count) {
    return (Text){text.start + count, text.length - count};
}

static int lower(char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

static size_t common_prefix(Text text, const char *string) {
    size_t length = 0;
    while (length < text.length && string[length] &&
           lower(text.start[length]) == lower(string[length]))
        length++;
    return length;
}

bool text_take_prefix(Text *text, const char *prefix) {
    size_t length = common_prefix(*text, prefix);
    if (prefix[length])
        return false;
    *text = after(*text, length);
    return true;
}

bool text_equals(Text text, const char *string) {
    return text_take_prefix(&text, string) && text.length == 0;
}

bool text_resembles(Text text, const char *string) {
    size_t same = common_prefix(text, string);
    text = after(text, same);
    string += same;
    if (text.length == 0 || !*string)
        return text.length + strlen(string) <= 1;
    bool swapped = text.length > 1 && string[1] && lower(text.start[0]) == lower(string[1]) &&
                   lower(text.start[1]) == lower(string[0]);
    return text_equals(after(text, 1), string) || text_equals(text, string + 1) ||
           text_equals(after(text, 1), string + 1) ||
           (swapped && text_equals(after(text, 2), string + 2));
}

static bool drop_suffix(Text *text, const char *suffix) {
    size_t length = strlen(suffix);
    if (text->length < length || !text_equals(after(*text, text->length - length), suffix))
        return false;
    text->length -= length;
    return true;
}

Text text_trim(Text text) {
    static const char *const blanks[] = {" ", "\t", "\r", "\n", NO_BREAK_SPACE, "\xef\xbb\xbf"};
    for (bool trimmed = true; trimmed;) {
        trimmed = false;
        for (size_t i = 0; i < sizeof blanks / sizeof *blanks; i++)
            trimmed |= text_take_prefix(&text, blanks[i]) || drop_suffix(&text, blanks[i]);
    }
    return text;
}

Text text_take(Text *text, const char *separators) {
    Text taken = {text->start, 0};
    while (taken.length < text->length && !strchr(separators, text->start[taken.length]))
        taken.length++;
    bool has_separator = taken.length < text->length;
    *text = after(*text, has_separator ? taken.length + 1 : taken.length);
    return text_trim(taken);
}

/* Word processors curl quotes, and not always in the right direction. */
static const char *const quotes[][4] = {{"\"", "\xe2\x80\x9c", "\xe2\x80\x9d", "\xe2\x80\x9e"},
                                        {"'", "\xe2\x80\x98", "\xe2\x80\x99", "\xe2\x80\x9a"}};

static bool take_quote(Text *text, size_t kind) {
    for (size_t i = 0; i < sizeof *quotes / sizeof **quotes; i++)
        if (text_take_prefix(text, quotes[kind][i]))
            return true;
    return false;
}

static bool is_at_word_end(Text text) {
    return text.length == 0 || strchr(",;]#= \t\r\n", *text.start) ||
           text_take_prefix(&text, NO_BREAK_SPACE);
}

Text text_file_name(Text path) {
    Text name = path;
    while (path.length > 0)
        name = text_take(&path, "/\\");
    return name;
}

Quoting text_take_quoted(Text *text, Text *inside) {
    Text rest = *text;
    size_t kind = take_quote(&rest, 0) ? 0 : 1;
    if (kind == 1 && !take_quote(&rest, 1))
        return QUOTING_NONE;
    for (size_t length = 0; length < rest.length; length++) {
        Text end = after(rest, length);
        if (take_quote(&end, kind) && is_at_word_end(end)) {
            *inside = (Text){rest.start, length};
            *text = end;
            return QUOTING_CLOSED;
        }
    }
    return kind == 0 ? QUOTING_OPEN : QUOTING_NONE; /* a name may start with an apostrophe */
}

Text text_unquote(Text text) {
    Text rest = text, inside;
    return text_take_quoted(&rest, &inside) == QUOTING_CLOSED && !rest.length ? inside : text;
}

Text text_take_item(Text *list, const char *separators) {
    Text item;
    *list = text_trim(*list);
    return text_take_quoted(list, &item) == QUOTING_CLOSED ? text_trim(item)
                                                           : text_take(list, separators);
}

int text_character_length(const char *string) {
    const unsigned char *bytes = (const unsigned char *)string;
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    if (bytes[0] < 0x80)
        return 1;
    if (bytes[0] < 0xc0 || bytes[0] >= 0xf8)
        return 0;
    int length = 2; /* as many as the first byte has leading ones */
    while (bytes[0] & 0x80u >> length)
        length++;
    uint32_t code = bytes[0] & 0x7fu >> length;
    for (int i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (bytes[i] & 0x3f);
    }
    bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
    return code >= smallest[length] && code <= 0x10ffff && !is_surrogate ? length : 0;
}

void text_hide_controls(char *string) {
    for (char *at = string; *at;) {
        unsigned char first = (unsigned char)at[0];
        int length = text_character_length(at);
        unsigned char code = length == 2 && first == 0xc2 ? (unsigned char)at[1] : first;
        if (!length)
            length = 1; /* a stray byte */
        if (code < ' ' || (code >= 0x7f && code < 0xa0))
            memset(at, '?', (size_t)length);
        at += length;
    }
}
