/* Push constants, as far as they are known. */
#ifndef HONE_LAYER_TRACKING_PUSH_WORDS_H
#define HONE_LAYER_TRACKING_PUSH_WORDS_H

#include "os/compiler.h"

#include <hone.h>

typedef struct PushWords {
    uint64_t known; /* bit i: words[i] means something */
    uint32_t words[HONE_MAX_PUSH_WORDS];
} PushWords;

/* Visits the number of each bit that is set. */
#define for_each_word(index, set)                                                                  \
    for (uint64_t index##_left = (set), (index) = 0;                                               \
         index##_left && ((index) = os_lowest_bit(index##_left), true);                            \
         index##_left &= index##_left - 1)

/* Whether `pushed` has the value of `wanted` in each of `words`. */
static inline bool push_words_agree(const PushWords *pushed, const PushWords *wanted,
                                    uint64_t words) {
    if (words & ~pushed->known)
        return false;
    for_each_word (i, words)
        if (pushed->words[i] != wanted->words[i])
            return false;
    return true;
}

#endif
