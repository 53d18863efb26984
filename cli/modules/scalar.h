/* Numbers typed on the command line, as the bits that a shader would see. */
#ifndef HONE_CLI_MODULES_SCALAR_H
#define HONE_CLI_MODULES_SCALAR_H

#include <hone.h>

/* Integers are decimal, or a bit pattern after 0x, which floats take too. False if the text is no
 * value of this type, or is out of its range. */
bool parse_scalar(const char *spelling, HoneScalarKind kind, uint32_t width, uint64_t *bits);

/* Such as "a 16-bit signed integer". */
const char *scalar_type_name(HoneScalarKind kind, uint32_t width);

#endif
