#include "core/renumbering.h"

Renumbering start_renumbering(Module *m) {
    uint32_t slots = 16;
    while (slots < m->input.bound * 2)
        slots *= 2;
    return (Renumbering){.slots = scratch_array(m, struct Renumbered, slots), .mask = slots - 1};
}

Id renumber(Module *m, Renumbering *renumbering, uint32_t given) {
    for (uint32_t at = given * 0x9E3779B1u >> 7;; at++) {
        struct Renumbered *slot = &renumbering->slots[at & renumbering->mask];
        spend(m, 1);
        if (!slot->given) {
            if (++renumbering->count >= m->input.bound)
                malformed(m, "it names more ids than it defines");
            *slot = (struct Renumbered){given, renumbering->count};
        }
        if (slot->given == given)
            return slot->dense;
    }
}
