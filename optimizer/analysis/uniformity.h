#ifndef HONE_UNIFORMITY_H
#define HONE_UNIFORMITY_H

#include "core/cfg.h"

/* Whether all invocations that run `user` together are sure to have the same `value`: it comes from
 * constants, uniform memory and the counters of loops around `user`. */
INTERNAL bool is_dynamically_uniform(Module *m, const Function *function, Id value,
                                     const Block *user);

#endif
