/* An estimate of the registers that each loop needs. A GPU runs fewer invocations at once when a
 * shader needs more, and only the most crowded place in the shader counts. */
#ifndef HONE_PRESSURE_H
#define HONE_PRESSURE_H

#include "analysis/loops.h"

/* Arrays go by a loop's place in Loops.items. */
typedef struct Pressure {
    const Loops *loops;
    const Notes *divergent;
    uint32_t limit;
    uint32_t *peak;  /* in the loop, without what was added to the loops around it */
    uint32_t *added; /* all through the loop */
} Pressure;

INTERNAL Pressure find_pressure(const Loops *loops);

/* In the units of policy.h. */
INTERNAL uint32_t registers_of(const Pressure *pressure, Id value);

/* Books registers for the whole of a loop, unless that would pass the limit. */
INTERNAL bool take_registers(Pressure *pressure, const Loop *loop, uint32_t registers);

#endif
