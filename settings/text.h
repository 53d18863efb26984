/* Pieces of text as people type them. Nothing here depends on the host's locale. */
#ifndef HONE_SETTINGS_TEXT_H
#define HONE_SETTINGS_TEXT_H

#include <stdbool.h>
#include <stddef.h>

typedef struct Text {
    const char *start;
    size_t length;
} Text;

#define NO_BREAK_SPACE "\xc2\xa0"

/* The two arguments of "%.*s". */
#define TEXT_ARGUMENTS(text) (int)(text).length, (text).start

Text text_of(const char *string);

/* Without spaces, no-break spaces and byte order marks at either end. */
Text text_trim(Text text);

/* Removes and returns, trimmed, what comes before the first of `separators`. Drops that too. */
Text text_take(Text *text, const char *separators);

/* What follows the last slash or backslash. */
Text text_file_name(Text path);

typedef enum Quoting {
    QUOTING_NONE,
    QUOTING_OPEN,
    QUOTING_CLOSED
} Quoting;

/* Removes a leading quotation, if it is closed. A quote within a word does not close it. */
Quoting text_take_quoted(Text *text, Text *inside);

/* Without the quotes, if all of it is one quotation. */
Text text_unquote(Text text);

/* Like text_take, but a quotation is one item whatever it holds. Items may be empty. */
Text text_take_item(Text *list, const char *separators);

/* These three ignore ASCII letter case. */
bool text_equals(Text text, const char *string);
bool text_take_prefix(Text *text, const char *prefix);
bool text_resembles(Text text, const char *string); /* but for one slip of the finger */

/* The length of the UTF-8 character that starts here; 0 if it is not well-formed. The C library
 * could tell only by the host's locale, or by loading converters into the host. */
int text_character_length(const char *string);

/* Puts '?' for each control character, which could command a terminal. Those from 0x80 to 0x9f
 * count both in UTF-8 and as stray bytes. */
void text_hide_controls(char *string);

#endif
