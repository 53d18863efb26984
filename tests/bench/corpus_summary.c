#include "corpus.h"

#include "support/spirv_opt.h"
#include "targets.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MEGABYTE 1e6

typedef struct Totals {
    double bytes, seconds;
    size_t before, after, passed_through;
} Totals;

typedef double Score(const Sample *sample);

static double bytes_of(const Sample *sample) {
    return (double)sample->input.count * sizeof *sample->input.words;
}

static double memory_share(const Sample *sample) {
    return (double)sample->peak_memory / memory_target(bytes_of(sample));
}

static double instructions_over_baseline(const Sample *sample) {
    return (double)sample->hone.instructions - (double)sample->baseline.instructions;
}

static double instructions_over_input(const Sample *sample) {
    return (double)sample->hone.instructions - (double)sample->instructions;
}

static double microseconds(const Sample *sample) {
    return sample->hone.seconds * 1e6;
}

static int compare_scores(const void *a, const void *b, void *score) {
    Score *function = *(Score **)score;
    return (function(a) < function(b)) - (function(a) > function(b));
}

static void sort_worst_first(Corpus *corpus, Score *score) {
    qsort_r(corpus->samples, corpus->count, sizeof *corpus->samples, compare_scores, &score);
}

/* Speed counts only the modules that both optimizers finished. */
static Totals add_up(const Corpus *corpus, bool baseline) {
    Totals totals = {0};
    for (const Sample *s = corpus->samples; s < corpus->samples + corpus->count; s++) {
        const Measurement *measurement = baseline ? &s->baseline : &s->hone;
        totals.before += s->instructions;
        totals.after += measurement->instructions ? measurement->instructions : s->instructions;
        totals.passed_through += measurement->passed_through[0] != 0;
        if (s->result == HONE_SUCCESS && !s->hone.crashed && !s->baseline.passed_through[0]) {
            totals.bytes += bytes_of(s);
            totals.seconds += measurement->seconds;
        }
    }
    return totals;
}

static void print_row(const char *name, Totals totals, long resident_kb) {
    printf("%-10s %10.2f %9.2f %13zu %7.3f %15zu %12.1f\n", name, totals.seconds * 1e3,
           totals.seconds > 0 ? totals.bytes / MEGABYTE / totals.seconds : 0, totals.after,
           (double)totals.after / (double)totals.before, totals.passed_through,
           (double)resident_kb * 1024 / MEGABYTE);
}

static void print_totals(Corpus *corpus) {
    Totals hone = add_up(corpus, false), baseline = add_up(corpus, true);
    printf("%zu modules, %zu instructions; %.2f MB timed, best of %u; Hone %s, spirv-opt %s\n\n",
           corpus->count, hone.before, hone.bytes / MEGABYTE, corpus->rounds, hone_version(),
           spirv_opt_version());
    printf("%-10s %10s %9s %13s %7s %15s %12s\n", "", "CPU ms", "MB/s", "instructions", "out/in",
           "passed through", "resident MB");
    print_row("Hone", hone, corpus->hone_resident_kb);
    if (!corpus->hone_only)
        print_row("spirv-opt", baseline, corpus->baseline_resident_kb);
    if (!corpus->hone_only && hone.seconds > 0)
        printf("\nHone is %.1f times as fast, and leaves %.3f of spirv-opt's instructions.",
               baseline.seconds / hone.seconds, (double)hone.after / (double)baseline.after);

    sort_worst_first(corpus, memory_share);
    const Sample *worst = corpus->samples;
    printf("\nHone's peak memory is at worst %.0f%% of %s (%zu bytes for %.0f).\n",
           100 * memory_share(worst), MEMORY_TARGET_TEXT, worst->peak_memory, bytes_of(worst));
}

static int compare_reasons(const void *a, const void *b) {
    return strcmp(((const Sample *)a)->hone.passed_through,
                  ((const Sample *)b)->hone.passed_through);
}

static void print_passed_through(Corpus *corpus) {
    static const char *const results[] = {"unchanged",    "malformed",     "unsupported",
                                          "past a limit", "out of memory", "bad options"};
    qsort(corpus->samples, corpus->count, sizeof *corpus->samples, compare_reasons);
    const Sample *end = corpus->samples + corpus->count;
    for (const Sample *first = corpus->samples, *next = first; first < end; first = next) {
        while (next < end && compare_reasons(first, next) == 0)
            next++;
        if (first->hone.passed_through[0] && !first->hone.crashed)
            printf("Hone passed %td through, %s: %s (such as %s)\n", next - first,
                   results[first->result], first->hone.passed_through, first->path);
    }
    for (const Sample *s = corpus->samples; s < end; s++)
        if (s->baseline.passed_through[0])
            printf("spirv-opt failed on %s: %s\n", s->path, s->baseline.passed_through);
}

static void print_worst(Corpus *corpus, const char *title, Score *score) {
    sort_worst_first(corpus, score);
    printf("\n%s\n%8s %8s %10s %10s %8s %10s\n", title, "input", "Hone", "spirv-opt", "Hone us",
           "MB/s", "peak/input");
    for (size_t i = 0; i < corpus->listed && i < corpus->count && score(&corpus->samples[i]) > 0;
         i++) {
        const Sample *s = &corpus->samples[i];
        printf("%8zu %8zu %10zu %10.0f %8.1f %10.1f  %s\n", s->instructions, s->hone.instructions,
               s->baseline.instructions, microseconds(s), bytes_of(s) / microseconds(s),
               (double)s->peak_memory / bytes_of(s), s->path);
    }
}

static size_t print_faults(const Corpus *corpus) {
    size_t faults = 0, came_invalid = 0;
    for (const Sample *s = corpus->samples; s < corpus->samples + corpus->count; s++) {
        came_invalid += s->came_invalid;
        if (s->fault.text[0]) {
            printf("FAULT %s: %s\n", s->path, s->fault.text);
            faults++;
        }
    }
    if (corpus->validate)
        printf("\nValidated %zu modules, of which %zu came invalid: %zu faults.\n", corpus->count,
               came_invalid, faults);
    return faults;
}

size_t summarize_corpus(Corpus *corpus) {
    print_totals(corpus);
    print_passed_through(corpus);
    if (corpus->listed) {
        if (!corpus->hone_only)
            print_worst(corpus, "Most instructions over spirv-opt's", instructions_over_baseline);
        print_worst(corpus, "Most growth", instructions_over_input);
        print_worst(corpus, "Most time", microseconds);
        print_worst(corpus, "Most memory", memory_share);
    }
    return print_faults(corpus);
}
