/* Speculation on uniform words: finding them, reporting their values, and guarding on them. */
#ifndef HONE_GUARD_H
#define HONE_GUARD_H

#include "analysis/uniform_words.h"
#include "passes/passes.h"

/* The words that may be guarded at this level. */
typedef struct Survey {
    Function *entry;
    HoneSurvey found;
    Place places[HONE_MAX_UNIFORM_WORDS];
} Survey;

/* Finds none unless the module has one entry point, whose body may be put behind a branch. */
INTERNAL void survey_words(Module *m, Survey *survey);

/* Gives the function an empty first block, with its variables, and returns the old first block. */
INTERNAL Id make_new_entry(Module *m, Function *function);

/* The bits at a place, as an unsigned integer, loaded at the end of a block. */
INTERNAL Id emit_word(Module *m, Id label, const Place *place);

INTERNAL void add_report(Module *m, const Survey *survey);
INTERNAL void add_guards(Module *m, const Survey *survey);

#endif
