/* The values that a shader was seen to read. */
#ifndef HONE_TUNING_OBSERVATION_H
#define HONE_TUNING_OBSERVATION_H

#include <hone.h>

enum {
    MAX_SAMPLES = 256
};

/* Values that were read together, in the order of the words. */
typedef struct Sample {
    uint32_t weight;                      /* the invocations that counted them */
    uint32_t first_reading, last_reading; /* of the shader's table, that had them */
    uint32_t values[];
} Sample;

/* All zeros is empty. The arrays are from malloc. */
typedef struct Observation {
    uint32_t word_count, sample_count, reading_count;
    HoneUniformWord *words; /* the guardable ones */
    char *samples;
} Observation;

static inline size_t sample_size(const Observation *observation) {
    return sizeof(Sample) + observation->word_count * sizeof(uint32_t);
}

static inline Sample *sample_at(const Observation *observation, uint32_t index) {
    return (Sample *)(void *)(observation->samples + index * sample_size(observation));
}

/* Gives an empty observation its words. False if out of memory. */
bool observation_start(Observation *observation, const HoneUniformWord *words, uint32_t count);

/* Takes the counts out of a table that the shader fills, as hone.h describes. */
void observation_read_table(Observation *observation, volatile uint32_t *table);

/* Adds what was seen later, unless that is of other words. */
void observation_merge(Observation *observation, const Observation *later);

void observation_free(Observation *observation);

#endif
