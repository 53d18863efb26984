/* Drivers tend to give undefined values as 0, which would hide a zeroing that was wrongly dropped.
 */
#ifndef TESTS_DIFFERENTIAL_POISON_H
#define TESTS_DIFFERENTIAL_POISON_H

#include "support/spirv.h"

/* A copy of a valid module whose entry point "main" is to run, in which OpUndef and variables
 * without an initializer hold other values than 0. */
Spirv poison_undefined_values(Spirv module);

#endif
