#include "core/table.h"

void reserve_table(Module *m, Arena *arena, IdTable *table, uint32_t count) {
    IdTable old = *table;
    uint32_t size = 128;
    while (size < 2 * count)
        size *= 2;
    struct Slot *slots = arena_take(&m->memory, arena, size * sizeof *slots);
    *table = (IdTable){.slots = memset(slots, 0, size * sizeof *slots), .mask = size - 1};
    for (uint32_t i = 0; old.slots && i <= old.mask; i++) {
        if (!old.slots[i].id)
            continue;
        uint32_t at = old.slots[i].hash;
        while (slots[at & table->mask].id)
            at++;
        slots[at & table->mask] = old.slots[i];
        table->count++;
    }
}
