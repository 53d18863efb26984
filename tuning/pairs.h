/* Times of the same work without and with guards, and what they show. */
#ifndef HONE_TUNING_PAIRS_H
#define HONE_TUNING_PAIRS_H

#include <stdbool.h>
#include <stdint.h>

enum {
    MAX_PAIRS = 32
};

typedef struct TimePair {
    uint64_t untuned_ns, tuned_ns;
} TimePair;

/* All zeros is empty. Once it is full, more pairs are added to those that it has, in turn. */
typedef struct Pairs {
    uint64_t added;
    TimePair items[MAX_PAIRS];
} Pairs;

static inline uint32_t pair_count(const Pairs *pairs) {
    return pairs->added < MAX_PAIRS ? (uint32_t)pairs->added : MAX_PAIRS;
}

/* A pair with a time of 0 was not measured, and is left out. */
void pairs_add(Pairs *pairs, TimePair pair);
void pairs_add_all(Pairs *pairs, const Pairs *more);

typedef struct Gain {
    int32_t thousandths; /* of (untuned - tuned) / (untuned + tuned) */
    bool is_clear;       /* noise gives so much in its direction less than 1 time in 20 */
} Gain;

Gain gain_of(const Pairs *pairs);

#endif
