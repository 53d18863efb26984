#ifndef HONE_DECLARATIONS_H
#define HONE_DECLARATIONS_H

#include "core/module.h"

/* Classifies one of the input's globals, and lets `declare` find it. Those before it have had their
 * turn. Returns an equal one among them, or 0. */
INTERNAL Id index_declaration(Module *m, Id inst);

#endif
