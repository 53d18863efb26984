#include "tuning/guards.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

Guards *guards_create(void) {
    Guards *guards = malloc(sizeof *guards);
    if (guards)
        guards->count = 0;
    return guards;
}

/* The C library's readers need an end mark, and take signs, spaces and octal. */
bool read_number(Text text, uint64_t most, uint64_t *number) {
    static const char digits[] = "0123456789abcdef";
    unsigned base = text_take_prefix(&text, "0x") ? 16 : 10;
    uint64_t value = 0;
    for (size_t i = 0; i < text.length; i++) {
        char letter = text.start[i];
        const char *digit = memchr(digits, letter >= 'A' ? letter | ' ' : letter, base);
        if (!digit || value > (most - (uint64_t)(digit - digits)) / base)
            return false;
        value = value * base + (uint64_t)(digit - digits);
    }
    *number = value;
    return text.length > 0;
}

static bool read_word(Text text, uint32_t *word) {
    uint64_t number = 0;
    bool is_read = read_number(text, UINT32_MAX, &number);
    *word = (uint32_t)number;
    return is_read;
}

static bool read_address(Text text, HoneWordAddress *address) {
    *address = (HoneWordAddress){.set = HONE_PUSH_CONSTANTS};
    Text block = text_take(&text, "+");
    if (!text_equals(block, "push") &&
        !(read_word(text_take(&block, "."), &address->set) && read_word(block, &address->binding) &&
          address->set != HONE_PUSH_CONSTANTS))
        return false;
    return read_word(text, &address->offset) && address->offset % 4 == 0;
}

static bool read_bits(Text text, uint32_t *bits) {
    bool is_negative = text_take_prefix(&text, "-");
    if (!read_word(text, bits) || (is_negative && *bits > 1u << 31))
        return false;
    *bits = is_negative ? 0 - *bits : *bits;
    return true;
}

const char *guards_read(Guards *guards, Text text) {
    if (guards->count == HONE_MAX_GUARDS)
        return "a shader can have 4 guards at most";
    Guard *guard = &guards->items[guards->count++];
    guard->count = 0;
    while (text.length) {
        Text item = text_take(&text, " \t,");
        if (!item.length)
            continue;
        if (guard->count == HONE_MAX_UNIFORM_WORDS)
            return "a guard can test 1,024 words at most";
        HoneWordValue *value = &guard->values[guard->count++];
        if (!read_address(text_take(&item, "="), &value->address))
            return "expected SET.BINDING+OFFSET or push+OFFSET, with a multiple of 4 for OFFSET";
        if (!read_bits(item, &value->bits))
            return "expected =VALUE, with a 32-bit integer";
    }
    return guard->count ? NULL : "a guard needs a word to test";
}

static bool has_value(const Guard *guard, const HoneWordValue *value) {
    for (uint32_t i = 0; i < guard->count; i++)
        if (memcmp(&guard->values[i], value, sizeof *value) == 0)
            return true;
    return false;
}

static bool implies(const Guard *guard, const Guard *weaker) {
    for (uint32_t i = 0; i < weaker->count; i++)
        if (!has_value(guard, &weaker->values[i]))
            return false;
    return true;
}

void guards_add(Guards *guards, const Guard *guard) {
    uint32_t place = guards->count;
    for (uint32_t i = guards->count; i-- > 0;) {
        if (!implies(guard, &guards->items[i]))
            continue;
        if (implies(&guards->items[i], guard))
            return;
        place = i;
    }
    if (!guard->count || guards->count == HONE_MAX_GUARDS)
        return;
    Guard *slot = &guards->items[place];
    memmove(slot + 1, slot, (guards->count++ - place) * sizeof *slot);
    *slot = *guard;
}

void guards_add_all(Guards *guards, const Guards *more) {
    for (uint32_t i = 0; i < more->count; i++)
        guards_add(guards, &more->items[i]);
}

void guards_lend(const Guards *guards, HoneGuard views[HONE_MAX_GUARDS], HoneOptions *options) {
    for (uint32_t i = 0; i < guards->count; i++)
        views[i] = (HoneGuard){guards->items[i].values, guards->items[i].count};
    options->guards = views;
    options->guard_count = guards->count;
}

WordText address_text(HoneWordAddress address) {
    WordText word;
    if (address.set == HONE_PUSH_CONSTANTS)
        snprintf(word.text, sizeof word.text, "push+%" PRIu32, address.offset);
    else
        snprintf(word.text, sizeof word.text, "%" PRIu32 ".%" PRIu32 "+%" PRIu32, address.set,
                 address.binding, address.offset);
    return word;
}

WordText word_value_text(HoneWordValue value) {
    WordText word = address_text(value.address);
    size_t length = strlen(word.text);
    snprintf(word.text + length, sizeof word.text - length,
             is_count(value.bits) ? "=%" PRId32 : "=0x%08" PRIx32, value.bits);
    return word;
}
