/* SPIRV-Tools' optimizer, the baseline for Hone. Debian 12 has only its C++ interface. */
#ifndef TESTS_SUPPORT_SPIRV_OPT_H
#define TESTS_SUPPORT_SPIRV_OPT_H

#include "spirv.h"

/* spirv-opt -O with the validator off and the interface and bindings preserved. Specialization
 * constants are preserved too, or else frozen at their defaults. Returns the seconds that the
 * passes took, without their set-up. `output` is empty if spirv-opt refused the module. */
double spirv_opt(Spirv input, bool freeze_spec_constants, Spirv *output);

const char *spirv_opt_version(void);

#endif
