/* Names and decorations. Each is chained to its target, and is written only if the target is. */
#ifndef HONE_ANNOTATIONS_H
#define HONE_ANNOTATIONS_H

#include "core/module.h"

/* Chains a name or decoration to its target, and sums it up in the target's flags. */
INTERNAL void attach_annotation(Module *m, Id annotation);

/* Gives each target of a decoration group decorations of its own. */
INTERNAL void expand_decoration_groups(Module *m);

/* The OpDecorate or OpMemberDecorate of this kind, or 0. */
INTERNAL Id find_decoration(Module *m, Id target, SpvDecoration decoration);
INTERNAL Id find_member_decoration(Module *m, Id type, uint32_t member, SpvDecoration decoration);

INTERNAL void remove_decoration(Module *m, Id target, Id decoration);
INTERNAL void copy_decorations(Module *m, Id from, Id to);

/* Gives `to` those of RelaxedPrecision, NoContraction and NonUniform that are in `flags`. */
INTERNAL void add_decorations(Module *m, Id to, uint32_t flags);

static inline void inherit_decorations(Module *m, Id from, Id to, uint32_t flags) {
    if (has_flag(m, from, flags))
        add_decorations(m, to, m->rows[from].flags & flags);
}

/* NonUniform is always safe to add, and wrong to lose. */
INTERNAL void inherit_non_uniform(Module *m, Id from, Id to);

#endif
