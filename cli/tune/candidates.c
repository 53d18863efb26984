/* Each guard takes the commonest set of values among the samples that earlier ones leave. Where no
 * set is common, the words that vary most are given up until one is. */
#include "cli/tune/candidates.h"

#include "toolkit/support.h"

#include <stdlib.h>

enum {
    MOST_SAMPLES = 256,
    /* Of all invocations, in percent: what a guard is to cover, and what is not worth one. */
    WORTHY_SHARE = 20,
    NEGLIGIBLE_SHARE = 10,
    /* Of those that are left for the last guard. */
    LAST_SHARE = 75,
    FLOAT_ONE = 0x3F800000
};

typedef struct Chooser {
    const HoneSurvey *survey;
    const Sample *left[MOST_SAMPLES];
    size_t left_count;
} Chooser;

/* The samples that agree with one of them in some words. */
typedef struct Group {
    const Sample *leader;
    uint64_t words, invocations;
} Group;

static uint64_t words_with(const HoneSurvey *survey, uint32_t trait) {
    uint64_t words = 0;
    for (uint32_t i = 0; i < survey->word_count; i++)
        words |= (uint64_t)((survey->words[i].traits & trait) != 0) << i;
    return words;
}

static bool agree(const Sample *a, const Sample *b, uint64_t words) {
    for (; words; words &= words - 1)
        if (a->values[os_lowest_bit(words)] != b->values[os_lowest_bit(words)])
            return false;
    return true;
}

static Group largest_group(const Chooser *c, uint64_t words) {
    Group best = {c->left[0], words, 0};
    for (size_t i = 0; i < c->left_count; i++) {
        Group group = {c->left[i], words, 0};
        for (size_t k = i; k < c->left_count; k++)
            group.invocations += agree(c->left[i], c->left[k], words) ? c->left[k]->invocations : 0;
        if (group.invocations > best.invocations)
            best = group;
    }
    return best;
}

static Group common_group(const Chooser *c, uint64_t words, uint64_t wanted) {
    uint64_t steadiness[HONE_MAX_UNIFORM_WORDS];
    for (uint64_t rest = words; rest; rest &= rest - 1)
        steadiness[os_lowest_bit(rest)] = largest_group(c, rest & (0 - rest)).invocations;
    Group group = largest_group(c, words);
    while (group.invocations < wanted && group.words) {
        unsigned worst = os_lowest_bit(group.words);
        for (uint64_t rest = group.words; rest; rest &= rest - 1)
            if (steadiness[os_lowest_bit(rest)] < steadiness[worst])
                worst = os_lowest_bit(rest);
        group = largest_group(c, group.words & ~((uint64_t)1 << worst));
    }
    return group;
}

/* Takes the group's samples away, and returns all the words in which they agree. */
static uint64_t take_group(Chooser *c, Group group) {
    uint64_t steady = UINT64_MAX;
    size_t kept = 0;
    for (size_t i = 0; i < c->left_count; i++) {
        const Sample *sample = c->left[i];
        if (!agree(sample, group.leader, group.words)) {
            c->left[kept++] = sample;
            continue;
        }
        for (uint32_t word = 0; word < c->survey->word_count; word++)
            steady &= ~((uint64_t)(sample->values[word] != group.leader->values[word]) << word);
    }
    c->left_count = kept;
    return steady;
}

/* Strides come along with a word that pays for the branch. Addresses do not: they would differ in
 * the next run. */
static Guard guard_for(const HoneSurvey *survey, const Sample *sample, uint64_t steady,
                       bool takes_floats) {
    Guard guard = {0};
    bool pays = false;
    for (uint32_t i = 0; i < survey->word_count; i++) {
        uint32_t traits = survey->words[i].traits, bits = sample->values[i];
        bool is_float = traits & HONE_WORD_FLOAT;
        bool folds = traits & HONE_WORD_DECISIVE || (is_float && (bits == 0 || bits == FLOAT_ONE));
        if (!(steady >> i & 1) || !(is_float ? takes_floats && folds : folds || is_count(bits)))
            continue;
        guard.values[guard.count++] = (HoneWordValue){survey->words[i].address, bits};
        pays |= folds;
    }
    guard.count = pays ? guard.count : 0;
    return guard;
}

static Guards choose_guards(const Subject *subject, bool takes_floats) {
    Chooser c = {.survey = &subject->survey};
    for (; c.left_count < subject->sample_count && c.left_count < MOST_SAMPLES; c.left_count++)
        c.left[c.left_count] = &subject->samples[c.left_count];
    uint64_t decisive =
        words_with(c.survey, HONE_WORD_DECISIVE) & ~words_with(c.survey, HONE_WORD_FLOAT);
    uint64_t total = largest_group(&c, 0).invocations, left = total;

    Guards guards = {0};
    while (left && left * 100 >= total * NEGLIGIBLE_SHARE && guards.count < HONE_MAX_GUARDS) {
        uint64_t worthy = total * WORTHY_SHARE / 100, most = left * LAST_SHARE / 100;
        bool is_last = guards.count + 1 == HONE_MAX_GUARDS || most < worthy;
        Group group = common_group(&c, decisive, is_last ? most : worthy);
        Guard guard = guard_for(c.survey, group.leader, take_group(&c, group), takes_floats);
        guards_add(&guards, &guard);
        left -= group.invocations;
    }
    return guards;
}

static int compare_samples(const void *left, const void *right) {
    const Sample *a = left, *b = right;
    return (a->invocations < b->invocations) - (a->invocations > b->invocations);
}

static size_t value_count(const Guards *guards) {
    size_t count = 0;
    for (uint32_t i = 0; i < guards->count; i++)
        count += guards->items[i].count;
    return count;
}

void choose_candidates(Subject *subject, const Guards *earlier) {
    if (!subject->sample_count)
        return;
    qsort(subject->samples, subject->sample_count, sizeof(Sample), compare_samples);
    size_t values_before = 0;
    for (int takes_floats = 0; takes_floats < MAX_CANDIDATES; takes_floats++) {
        Guards guards = choose_guards(subject, takes_floats);
        if (value_count(&guards) == values_before)
            continue;
        values_before = value_count(&guards);
        for (uint32_t i = 0; i < earlier->count; i++)
            guards_add(&guards, &earlier->items[i]);
        APPEND(subject->candidates, subject->candidate_count)->guards = guards;
    }
}
