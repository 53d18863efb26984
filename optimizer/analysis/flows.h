/* A walk back from values to what flows into them. Its user says which flows there are, besides
 * those from operands, and which operands to follow. */
#ifndef HONE_FLOWS_H
#define HONE_FLOWS_H

#include "core/calls.h"

/* Above its lowest bit, a note leads to the list of what flows into an instruction. */
enum {
    FLOW_VISITED = 1,
    FLOW_SHIFT = 1
};

typedef struct Flows {
    Module *m;
    Notes *notes;
    IdList links;   /* pairs of a source and the next link */
    IdList pending; /* where the walk has yet to go */
} Flows;

static inline uint32_t first_link(const Flows *f, Id value) {
    return note(f->notes, value) >> FLOW_SHIFT;
}

/* All flows are added before the walk starts. */
static inline void add_flow(Flows *f, Id from, Id into) {
    push(f->m, &f->links, from);
    push(f->m, &f->links, first_link(f, into));
    set_note(f->notes, into, (f->links.count - 1) << FLOW_SHIFT);
}

static inline void push_flows_into(Flows *f, Id value) {
    for (uint32_t link = first_link(f, value); link; link = f->links.items[link])
        push(f->m, &f->pending, f->links.items[link - 1]);
}

/* The next pending value that the walk has not been to; or 0 at the end. */
static inline Id visit_next(Flows *f) {
    while (f->pending.count) {
        Id value = pop(&f->pending);
        if (!value || note(f->notes, value) & FLOW_VISITED)
            continue;
        add_note_bits(f->notes, value, FLOW_VISITED);
        return value;
    }
    return 0;
}

#endif
