#include "core/floats.h"

#include "core/constants.h"

#include <math.h>

enum {
    HALF_INFINITY = 0x7C00,
    HALF_NAN = 0x7E00
};

void use_default_float_environment(Module *m) {
    if (m->holds_float_environment)
        return;
    enter_default_float_environment(&m->host_float_environment);
    m->holds_float_environment = true;
}

static uint64_t smallest_normal(uint32_t width) {
    return (uint64_t)1 << (width == 16 ? 10 : width == 32 ? 23 : 52);
}

static uint64_t infinity(uint32_t width) {
    return sign_bit(width) - smallest_normal(width);
}

static uint64_t magnitude(uint64_t bits, uint32_t width) {
    return bits & (sign_bit(width) - 1);
}

bool is_ordinary_float(uint64_t bits, uint32_t width) {
    bits = magnitude(bits, width);
    return !bits || (bits >= smallest_normal(width) && bits < infinity(width));
}

bool is_infinite_float(uint64_t bits, uint32_t width) {
    return magnitude(bits, width) == infinity(width);
}

static double half_value(uint64_t bits) {
    int exponent = (int)(bits >> 10 & 31), fraction = (int)(bits & 1023);
    double value = exponent ? ldexp(1024 + fraction, exponent - 25) : ldexp(fraction, -24);
    if (exponent == 31)
        value = fraction ? NAN : INFINITY;
    return bits & sign_bit(16) ? -value : value;
}

static uint64_t half_bits(double value) {
    uint64_t sign = signbit(value) ? sign_bit(16) : 0;
    value = fabs(value);
    if (isnan(value))
        return HALF_NAN;
    if (value >= 65520)
        return sign | HALF_INFINITY;
    int exponent = value < 0x1p-14 ? -14 : ilogb(value);
    /* A significand that rounds up to 2048 carries into the exponent. */
    uint64_t significand = (uint64_t)nearbyint(ldexp(value, 10 - exponent));
    return sign | (((uint64_t)(exponent + 14) << 10) + significand);
}

typedef union Single {
    float value;
    uint32_t bits;
} Single;

typedef union Double {
    double value;
    uint64_t bits;
} Double;

double float_value(uint64_t bits, uint32_t width) {
    if (width == 16)
        return half_value(bits);
    return width == 32 ? (Single){.bits = (uint32_t)bits}.value : (Double){.bits = bits}.value;
}

uint64_t float_bits(double value, uint32_t width) {
    if (width == 16)
        return half_bits(value);
    return width == 32 ? (Single){.value = (float)value}.bits : (Double){.value = value}.bits;
}

Id make_float(Module *m, Id type, double value) {
    use_default_float_environment(m);
    return make_splat(m, type, float_bits(value, shape_of_type(m, type).width));
}

bool is_float_splat_of(Module *m, Id value, double expected) {
    if (!is_constant(m, value) || shape_of(m, value).kind != KIND_FLOAT)
        return false;
    use_default_float_environment(m);
    return is_splat_of(m, value, float_bits(expected, shape_of(m, value).width));
}
