#ifndef HONE_RELOAD_H
#define HONE_RELOAD_H

#include "analysis/origins.h"

/* Loads from that place, in the manner of the origin's own load. */
INTERNAL Id emit_load(Module *m, Id before, const Origin *origin);

#endif
