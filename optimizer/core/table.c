#include "core/table.h"

void reserve_table(Module *m, Arena *arena, IdTable *table, uint32_t count) {
    IdTable old = *table;
    uint32_t size = 256;
    while (size < 2 * count)
        size *= 2;
    Id *slots = arena_take(&m->memory, arena, size * sizeof(Id));
    *table = (IdTable){.slots = memset(slots, 0, size * sizeof(Id)), .mask = size - 1};
    for (uint32_t i = 0; old.slots && i <= old.mask; i++)
        if (old.slots[i])
            *table_slot(m, arena, table, contents_of(m, old.slots[i])) = old.slots[i];
}
