#include "tuning/observation.h"

#include <stdlib.h>
#include <string.h>

bool observation_start(Observation *observation, const HoneUniformWord *words, uint32_t count) {
    observation->words = malloc(count * sizeof *words);
    if (!observation->words)
        return false;
    memcpy(observation->words, words, count * sizeof *words);
    observation->word_count = count;
    return true;
}

static uint32_t add_weights(uint32_t a, uint32_t b) {
    return b < UINT32_MAX - a ? a + b : UINT32_MAX;
}

static Sample *find_sample(const Observation *observation, const uint32_t *values) {
    for (uint32_t i = 0; i < observation->sample_count; i++) {
        Sample *sample = sample_at(observation, i);
        if (memcmp(sample->values, values, observation->word_count * sizeof *values) == 0)
            return sample;
    }
    return NULL;
}

static Sample *lightest_sample(const Observation *observation) {
    Sample *lightest = sample_at(observation, 0);
    for (uint32_t i = 1; i < observation->sample_count; i++)
        if (sample_at(observation, i)->weight < lightest->weight)
            lightest = sample_at(observation, i);
    return lightest;
}

static uint32_t lot_for(const Observation *observation, const Sample *sample) {
    uint32_t lot = sample->last_reading;
    for (uint32_t i = 0; i < observation->word_count; i++)
        lot = (lot ^ lot >> 15 ^ sample->values[i]) * 0x9E3779B1u;
    return lot ^ lot >> 15;
}

/* One of the two stands for both, at odds that follow their weights. So what is kept of a long run
 * is a fair sample of all of it. */
static void share_place(const Observation *observation, Sample *place, const Sample *sample) {
    uint32_t weight = add_weights(place->weight, sample->weight);
    if (lot_for(observation, sample) % weight < sample->weight)
        memcpy(place, sample, sample_size(observation));
    place->weight = weight;
}

static void add_sample(Observation *observation, const Sample *sample) {
    Sample *same = find_sample(observation, sample->values);
    if (same) {
        same->weight = add_weights(same->weight, sample->weight);
        same->last_reading = sample->last_reading;
    } else if (observation->sample_count == MAX_SAMPLES) {
        share_place(observation, lightest_sample(observation), sample);
    } else {
        size_t size = sample_size(observation);
        char *grown = realloc(observation->samples, (observation->sample_count + 1) * size);
        if (!grown)
            return;
        observation->samples = grown;
        memcpy(sample_at(observation, observation->sample_count++), sample, size);
    }
}

void observation_read_table(Observation *observation, volatile uint32_t *table) {
    Sample *sample = malloc(sample_size(observation));
    uint32_t stride = 1 + observation->word_count, reading = observation->reading_count;
    for (uint32_t at = 0; sample && at + stride <= HONE_REPORT_WORDS; at += stride) {
        sample->weight = table[at];
        if (!sample->weight)
            continue;
        for (uint32_t i = 0; i < observation->word_count; i++)
            sample->values[i] = table[at + 1 + i];
        table[at] = 0;
        sample->first_reading = sample->last_reading = reading;
        add_sample(observation, sample);
        observation->reading_count = reading + 1;
    }
    free(sample);
}

static bool has_same_words(const Observation *a, const Observation *b) {
    return a->word_count == b->word_count &&
           memcmp(a->words, b->words, a->word_count * sizeof *a->words) == 0;
}

void observation_merge(Observation *observation, const Observation *later) {
    if (!later->word_count)
        return;
    if (!observation->word_count)
        observation_start(observation, later->words, later->word_count);
    Sample *sample = has_same_words(observation, later) ? malloc(sample_size(later)) : NULL;
    if (!sample)
        return;
    for (uint32_t i = 0; i < later->sample_count; i++) {
        memcpy(sample, sample_at(later, i), sample_size(later));
        sample->first_reading += observation->reading_count;
        sample->last_reading += observation->reading_count;
        if (sample->weight)
            add_sample(observation, sample);
    }
    observation->reading_count += later->reading_count;
    free(sample);
}

void observation_free(Observation *observation) {
    free(observation->words);
    free(observation->samples);
    *observation = (Observation){0};
}
