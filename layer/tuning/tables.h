/* The memory in which shaders count their values. Every observed shader has a holder for the
 * address of a table, but gets the table only when it is about to run. */
#ifndef HONE_LAYER_TUNING_TABLES_H
#define HONE_LAYER_TUNING_TABLES_H

#include "layer/base/device.h"

/* Zeroed memory, as the host and as a shader reach it. */
typedef struct Piece {
    void *mapped; /* NULL if there is none */
    uint64_t address;
} Piece;

typedef struct Pool {
    struct Slab *newest;
    size_t used; /* bytes of that */
} Pool;

/* All zeros is empty. The caller does the locking. */
typedef struct Tables {
    Pool holders, tables;
} Tables;

Piece tables_take_holder(const Device *device, Tables *tables);

/* Takes a table and puts its address in the holder. NULL if out of memory. */
volatile uint32_t *tables_fill_holder(const Device *device, Tables *tables, Piece holder);

void tables_free(const Device *device, Tables *tables);

#endif
