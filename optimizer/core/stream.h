/* From words to a module, and back. */
#ifndef HONE_STREAM_H
#define HONE_STREAM_H

#include "core/module.h"

enum {
    HEADER_WORDS = 5
};

typedef enum ReadExtent {
    READ_ALL,
    READ_DECLARATIONS
} ReadExtent;

/* Checks what passes rely on: operands fit the grammar, sections and blocks are in order, and
 * every id is defined once, before its uses and in their function. Types are not checked.
 *
 * With the pass strip-debug, NonSemantic.Shader.DebugInfo is left out. */
INTERNAL void read_module(Module *m, const uint32_t *words, size_t word_count, ReadExtent extent);

/* Fails on a capability or extension that reviewed.txt lacks: it could change what any instruction
 * means. */
INTERNAL void check_reviewed(Module *m, Id inst);

/* Notes what a declaration before the first function says about the whole module. */
INTERNAL void read_module_facts(Module *m, Id inst);

/* The one compaction. Fills in the output's words, which the caller frees even after a failure,
 * and its instruction count. Ids of the input keep their numbers, unless they were sparse. */
INTERNAL void write_module(Module *m, HoneOutput *output);

#endif
