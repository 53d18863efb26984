/* Tells which words of an instruction are ids, where its length alone does not. */
#ifndef HONE_OPERANDS_H
#define HONE_OPERANDS_H

#include "core/module.h"

/* The instruction's id mask. Fails unless its operands fit the grammar. A switch's cases are
 * `case_words` wide. */
INTERNAL uint32_t decode_operands(Module *m, Id inst, uint32_t case_words);

#endif
