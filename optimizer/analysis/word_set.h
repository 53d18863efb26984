/* A set of uniform words, by their numbers in a WordTable. */
#ifndef HONE_WORD_SET_H
#define HONE_WORD_SET_H

#include <hone.h>

enum {
    WORD_SET_PARTS = HONE_MAX_UNIFORM_WORDS / 64
};

/* All zeros is empty. */
typedef struct WordSet {
    uint64_t parts[WORD_SET_PARTS];
} WordSet;

static inline bool has_word(const WordSet *set, uint32_t number) {
    return set->parts[number / 64] >> number % 64 & 1;
}

static inline void include_word(WordSet *set, uint32_t number) {
    set->parts[number / 64] |= (uint64_t)1 << number % 64;
}

static inline bool has_any_word(WordSet set) {
    uint64_t any = 0;
    for (uint32_t i = 0; i < WORD_SET_PARTS; i++)
        any |= set.parts[i];
    return any;
}

static inline WordSet every_word(void) {
    WordSet set;
    for (uint32_t i = 0; i < WORD_SET_PARTS; i++)
        set.parts[i] = UINT64_MAX;
    return set;
}

static inline WordSet words_in_either(WordSet a, WordSet b) {
    for (uint32_t i = 0; i < WORD_SET_PARTS; i++)
        a.parts[i] |= b.parts[i];
    return a;
}

static inline WordSet words_in_both(WordSet a, WordSet b) {
    for (uint32_t i = 0; i < WORD_SET_PARTS; i++)
        a.parts[i] &= b.parts[i];
    return a;
}

static inline WordSet words_without(WordSet a, WordSet b) {
    for (uint32_t i = 0; i < WORD_SET_PARTS; i++)
        a.parts[i] &= ~b.parts[i];
    return a;
}

#endif
