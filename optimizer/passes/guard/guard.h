/* Finding the words that a guard may test, observing their values, and adding guards. */
#ifndef HONE_GUARD_H
#define HONE_GUARD_H

#include "analysis/uniform_words.h"
#include "passes/passes.h"

enum {
    MAX_GATE_BLOCKS = 16,
    OBSERVING_DEPTH = 3 /* of the selections that it nests */
};

/* The first blocks of a function, which do nothing but let some invocations leave. */
typedef struct Gate {
    uint32_t end;     /* the position of the block where the others go on; 0 for no gate */
    WordSet readable; /* the words that those may read ahead */
} Gate;

/* The shortest gate behind which the most `wanted` words are readable. */
INTERNAL Gate choose_gate(Module *m, Function *function, const WordTable *table, WordSet wanted);

/* The words that may be guarded at this level. */
typedef struct Guardable {
    Function *entry;
    Gate gate;
    WordTable table; /* all that the shader uses */
    HoneSurvey found;
    uint16_t numbers[HONE_MAX_UNIFORM_WORDS]; /* of the found words, in the table */
    WordSet needs_values; /* words that shape floats at some values, which the level forbids */
} Guardable;

/* Finds none unless the module has one entry point, whose body may be put behind a branch. */
INTERNAL void find_guardable_words(Module *m, Guardable *guardable);

/* The bits of a guardable word, as an unsigned integer, loaded at the end of a block. */
INTERNAL Id emit_word(Module *m, Id label, const Guardable *guardable, uint32_t index);

/* These end the block `label`, and return the empty block where the code goes on. */
INTERNAL Id emit_gate(Module *m, Function *function, Gate gate, Id label);
INTERNAL Id emit_observation(Module *m, const Guardable *guardable, Id label);

#endif
