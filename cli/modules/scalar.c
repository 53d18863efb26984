#include "cli/modules/scalar.h"

#include "toolkit/support.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool parse_digits(const char *digits, int base, uint64_t max, uint64_t *value) {
    size_t length = strspn(digits, base == 16 ? "0123456789abcdefABCDEF" : "0123456789");
    errno = 0;
    *value = strtoull(digits, NULL, base);
    return length && !digits[length] && !errno && *value <= max;
}

static bool parse_signed(const char *spelling, uint64_t mask, uint64_t *bits) {
    bool negative = *spelling == '-';
    if (!parse_digits(spelling + negative, 10, mask / 2 + negative, bits))
        return false;
    if (negative)
        *bits = -*bits & mask;
    return true;
}

/* Rounds to the nearest half-precision value; false if a finite one is too large. */
static bool encode_half(double value, uint64_t *bits) {
    enum {
        SIGN = 0x8000,
        INFINITE = 0x7c00,
        QUIET_NAN = 0x7e00,
        FRACTION_BITS = 10,
        LEAST = -14
    };
    uint64_t magnitude = isnan(value) ? QUIET_NAN : INFINITE;
    if (isfinite(value)) {
        int exponent = fabs(value) < ldexp(1, LEAST) ? LEAST : ilogb(value);
        /* The significand's leading 1, and any carry out of it, add themselves to the exponent. */
        magnitude = ((uint64_t)(exponent - LEAST) << FRACTION_BITS) +
                    (uint64_t)nearbyint(ldexp(fabs(value), FRACTION_BITS - exponent));
    }
    *bits = (signbit(value) ? SIGN : 0) | magnitude;
    return !isfinite(value) || magnitude < INFINITE;
}

static bool parse_float(const char *spelling, uint32_t width, uint64_t *bits) {
    char *end;
    errno = 0;
    double value = strtod(spelling, &end);
    if (end == spelling || *end || (errno && isinf(value)))
        return false;
    if (width == 16)
        return encode_half(value, bits);
    if (width == 64) {
        memcpy(bits, &value, sizeof value);
        return true;
    }
    float single = strtof(spelling, NULL);
    uint32_t word;
    memcpy(&word, &single, sizeof word);
    *bits = word;
    return width == 32 && (!isinf(single) || isinf(value));
}

bool parse_scalar(const char *spelling, HoneScalarKind kind, uint32_t width, uint64_t *bits) {
    uint64_t mask = width < 64 ? ((uint64_t)1 << width) - 1 : UINT64_MAX;
    if (kind == HONE_SCALAR_BOOL) {
        *bits = same_text(spelling, "true");
        return *bits || same_text(spelling, "false") || parse_digits(spelling, 10, 1, bits);
    }
    if (spelling[0] == '0' && (spelling[1] == 'x' || spelling[1] == 'X'))
        return parse_digits(spelling + 2, 16, mask, bits);
    if (kind == HONE_SCALAR_FLOAT)
        return parse_float(spelling, width, bits);
    if (kind == HONE_SCALAR_SIGNED)
        return parse_signed(spelling, mask, bits);
    return parse_digits(spelling, 10, mask, bits);
}

const char *scalar_type_name(HoneScalarKind kind, uint32_t width) {
    static const char *const names[] = {[HONE_SCALAR_SIGNED] = "signed integer",
                                        [HONE_SCALAR_UNSIGNED] = "unsigned integer",
                                        [HONE_SCALAR_FLOAT] = "float"};
    if (kind == HONE_SCALAR_BOOL)
        return "a boolean";
    return text("%s %u-bit %s", width == 8 ? "an" : "a", (unsigned)width, names[kind]);
}
