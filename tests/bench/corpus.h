/* What the corpus benchmark measures, and its summary. */
#ifndef TESTS_BENCH_CORPUS_H
#define TESTS_BENCH_CORPUS_H

#include "support/spirv.h"

#include <hone.h>

typedef struct Measurement {
    double seconds; /* the best of the rounds */
    size_t instructions;
    bool crashed;
    char passed_through[160]; /* why the input was left as it is; otherwise empty */
} Measurement;

typedef struct Sample {
    const char *path;
    Spirv input;
    size_t instructions;
    Measurement hone, baseline;
    HoneResult result;
    size_t peak_memory;
    bool came_invalid;
    Message fault; /* empty unless Hone crashed or broke a promise */
} Sample;

typedef struct Corpus {
    Sample *samples;
    size_t count;
    HoneOptions options;
    bool hone_only, validate;
    unsigned rounds, listed;
    long hone_resident_kb, baseline_resident_kb; /* growth of the process in the first round */
} Corpus;

/* Prints the summary, reordering the samples. Returns the number of modules with a fault. */
size_t summarize_corpus(Corpus *corpus);

#endif
