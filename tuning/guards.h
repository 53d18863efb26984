/* Guards as text: "0.2+16=24 push+4=-1" tests the word at byte 16 of the uniform buffer at set 0,
 * binding 2, and the one at byte 4 of the push constants. */
#ifndef HONE_TUNING_GUARDS_H
#define HONE_TUNING_GUARDS_H

#include "settings/text.h"

#include <hone.h>

/* All zeros is empty. */
typedef struct Guard {
    uint32_t count;
    HoneWordValue values[HONE_MAX_UNIFORM_WORDS];
} Guard;

/* Too large for the stack of a host's thread. */
typedef struct Guards {
    uint32_t count;
    Guard items[HONE_MAX_GUARDS];
} Guards;

/* Empty, from malloc; or NULL. */
Guards *guards_create(void);

/* Decimal, or hexadecimal after "0x". */
bool read_number(Text text, uint64_t most, uint64_t *number);

/* Adds a guard, whose items have spaces or commas between them. Returns what is wrong, or NULL. */
const char *guards_read(Guards *guards, Text text);

/* Adds a guard, unless it is empty, it is there, or there is no room. It goes last, or else before
 * the first that would hide it by holding whenever it does. */
void guards_add(Guards *guards, const Guard *guard);
void guards_add_all(Guards *guards, const Guards *more);

/* Points the options at the guards, through `views`. */
void guards_lend(const Guards *guards, HoneGuard views[HONE_MAX_GUARDS], HoneOptions *options);

/* Whether the bits look like a size or an offset, and not like a float, a mask or an address. */
static inline bool is_count(uint32_t bits) {
    return bits + (1u << 16) < 1u << 27;
}

typedef struct WordText {
    char text[48];
} WordText;

WordText address_text(HoneWordAddress address);
WordText word_value_text(HoneWordValue value); /* with its address */

#endif
