#include "layer/adaptive/steady.h"

/* The sample that most others agree with in `words`; NULL if none has `quorum` on its side. */
static const PushWords *most_common(const Window *window, uint64_t words, unsigned quorum) {
    const PushWords *best = NULL;
    for (const PushWords *sample = window->samples; sample < window->samples + WINDOW_SIZE;
         sample++) {
        unsigned votes = 0;
        for (unsigned i = 0; i < WINDOW_SIZE && !(words & ~sample->known); i++)
            votes += push_words_agree(&window->samples[i], sample, words);
        if (votes >= quorum) {
            best = sample;
            quorum = votes + 1;
        }
    }
    return best;
}

static unsigned count_values(const Window *window, unsigned word) {
    uint64_t bit = (uint64_t)1 << word;
    unsigned count = 0;
    for (unsigned i = 0; i < WINDOW_SIZE; i++) {
        unsigned earlier = 0;
        while (earlier < i &&
               !push_words_agree(&window->samples[earlier], &window->samples[i], bit))
            earlier++;
        count += earlier == i && (window->samples[i].known & bit);
    }
    return count;
}

PushWords steady_words(const Window *window, uint64_t candidates) {
    /* Words with several values may vary independently, so that no set of them is common. */
    for (unsigned allowed = MAX_STEADY_VALUES; allowed > 0; allowed--) {
        PushWords chosen = {0};
        for_each_word (i, candidates) {
            unsigned count = count_values(window, i);
            chosen.known |= (uint64_t)(count > 0 && count <= allowed) << i;
        }
        const PushWords *sample =
            most_common(window, chosen.known, WINDOW_SIZE / MAX_STEADY_VALUES);
        if (!sample)
            continue;
        for_each_word (i, chosen.known)
            chosen.words[i] = sample->words[i];
        return chosen;
    }
    return (PushWords){0};
}
