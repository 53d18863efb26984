/* Each guard takes the commonest set of decisive integers among the samples that earlier ones
 * leave. Where no set is common, the words that vary most are given up until one is. All other
 * words that are steady in those samples join the guard. */
#include "tuning/choice.h"

#include <stdlib.h>

enum {
    /* Of all invocations, in percent: what a guard is to cover, and what is not worth one. */
    WORTHY_SHARE = 20,
    NEGLIGIBLE_SHARE = 10,
    /* Of those that are left for the last guard. */
    LAST_SHARE = 75,
    /* Of those that a guard covers: a steady word may differ in so few, as in a first frame. */
    STRAY_SHARE = 2
};

typedef struct Chooser {
    const Observation *observation;
    const Sample *left[MAX_SAMPLES];
    size_t left_count;
    /* The numbers of the words that tell groups apart, the steadiest first. */
    uint32_t keys[HONE_MAX_UNIFORM_WORDS];
    uint64_t steadiness[HONE_MAX_UNIFORM_WORDS]; /* for each of those */
    uint32_t key_count;
    Guard guard;
} Chooser;

/* The samples that agree with one of them in some words. */
typedef struct Group {
    const Sample *leader;
    const uint32_t *keys;
    uint32_t key_count;
    uint64_t weight;
} Group;

static bool is_member(const Group *group, const Sample *sample) {
    for (uint32_t i = 0; i < group->key_count; i++)
        if (sample->values[group->keys[i]] != group->leader->values[group->keys[i]])
            return false;
    return true;
}

/* Gives no weight to values that did not last, such as a frame's number in a short run. One frame
 * may fall into two readings. */
static uint64_t lasting_weight(const Chooser *c, const Group *group) {
    uint64_t weight = 0;
    uint32_t first = UINT32_MAX, last = 0;
    for (size_t i = 0; i < c->left_count; i++) {
        const Sample *sample = c->left[i];
        if (!is_member(group, sample))
            continue;
        weight += sample->weight;
        first = sample->first_reading < first ? sample->first_reading : first;
        last = sample->last_reading > last ? sample->last_reading : last;
    }
    uint32_t readings = c->observation->reading_count;
    uint32_t least_span = readings > 4 ? 2 : readings > 2;
    return last - first >= least_span || !group->key_count ? weight : 0;
}

static Group largest_group(const Chooser *c, const uint32_t *keys, uint32_t key_count) {
    Group best = {c->left[0], keys, key_count, 0};
    for (size_t i = 0; i < c->left_count; i++) {
        Group group = {c->left[i], keys, key_count, 0};
        if (i > 0 && is_member(&best, group.leader))
            continue;
        group.weight = lasting_weight(c, &group);
        if (group.weight > best.weight)
            best = group;
    }
    return best;
}

static void rank_keys(Chooser *c) {
    c->key_count = 0;
    for (uint32_t word = 0; word < c->observation->word_count; word++) {
        uint32_t traits = c->observation->words[word].traits;
        if (!(traits & HONE_WORD_DECISIVE) || traits & HONE_WORD_FLOAT)
            continue;
        uint64_t steadiness = largest_group(c, &word, 1).weight;
        uint32_t at = c->key_count++;
        for (; at > 0 && c->steadiness[at - 1] < steadiness; at--) {
            c->keys[at] = c->keys[at - 1];
            c->steadiness[at] = c->steadiness[at - 1];
        }
        c->keys[at] = word;
        c->steadiness[at] = steadiness;
    }
}

static Group common_group(Chooser *c, uint64_t wanted) {
    rank_keys(c);
    Group group = largest_group(c, c->keys, c->key_count);
    while (group.key_count && (group.weight < wanted || !group.weight))
        group = largest_group(c, c->keys, group.key_count - 1);
    return group;
}

/* Moves the group's samples past the end of those that are left. Returns how many they are. */
static size_t take_group(Chooser *c, const Group *group) {
    size_t count = c->left_count;
    for (size_t i = count; i-- > 0;) {
        const Sample *sample = c->left[i];
        if (is_member(group, sample)) {
            c->left[i] = c->left[--c->left_count];
            c->left[c->left_count] = sample;
        }
    }
    return count - c->left_count;
}

/* Boyer and Moore's vote finds the only value that can have a majority. */
static bool find_steady_value(const Sample *const *samples, size_t count, uint32_t word,
                              uint32_t *bits) {
    int64_t lead = 0;
    for (size_t i = 0; i < count; i++) {
        int64_t weight = samples[i]->weight;
        lead += samples[i]->values[word] == *bits ? weight : -weight;
        if (lead < 0) {
            *bits = samples[i]->values[word];
            lead = -lead;
        }
    }
    uint64_t total = 0, stray = 0;
    for (size_t i = 0; i < count; i++) {
        total += samples[i]->weight;
        stray += samples[i]->values[word] == *bits ? 0 : samples[i]->weight;
    }
    return 100 * stray <= STRAY_SHARE * total;
}

/* Strides come along with a word that pays for the branch. Addresses do not: they would differ in
 * the next run. */
static void fill_guard(Guard *guard, const Observation *observation, const Sample *const *samples,
                       size_t count) {
    bool pays = false;
    guard->count = 0;
    for (uint32_t i = 0; i < observation->word_count; i++) {
        const HoneUniformWord *word = &observation->words[i];
        bool folds = word->traits & (HONE_WORD_DECISIVE | HONE_WORD_FLOAT);
        uint32_t bits = 0;
        if (!find_steady_value(samples, count, i, &bits) || !(folds || is_count(bits)))
            continue;
        guard->values[guard->count++] = (HoneWordValue){word->address, bits};
        pays |= folds;
    }
    if (!pays)
        guard->count = 0;
}

static void add_guards(Chooser *c, Guards *guards) {
    uint64_t total = largest_group(c, NULL, 0).weight, left = total;
    while (left && left * 100 >= total * NEGLIGIBLE_SHARE && guards->count < HONE_MAX_GUARDS) {
        uint64_t worthy = total * WORTHY_SHARE / 100, most = left * LAST_SHARE / 100;
        bool is_last = guards->count + 1 == HONE_MAX_GUARDS || most < worthy;
        Group group = common_group(c, is_last ? most : worthy);
        size_t taken = take_group(c, &group);
        fill_guard(&c->guard, c->observation, &c->left[c->left_count], taken);
        guards_add(guards, &c->guard);
        left -= group.weight;
    }
}

Guards *choose_guards(const Observation *observation) {
    if (!observation->sample_count)
        return NULL;
    Chooser *c = malloc(sizeof *c);
    Guards *guards = guards_create();
    if (c && guards) {
        c->observation = observation;
        for (c->left_count = 0; c->left_count < observation->sample_count; c->left_count++)
            c->left[c->left_count] = sample_at(observation, (uint32_t)c->left_count);
        add_guards(c, guards);
    }
    free(c);
    if (guards && guards->count)
        return guards;
    free(guards);
    return NULL;
}
