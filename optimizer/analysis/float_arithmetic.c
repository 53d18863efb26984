/* Float arithmetic. Narrower types are computed in double and rounded once more, which is exact
 * for the operations here. Denormals and NaNs get no answer, since devices treat them differently,
 * and neither does an operation that Vulkan lets a device approximate. */
#include "analysis/arithmetic.h"
#include "core/floats.h"

#include <math.h>

static bool rounded(const LaneOperation *op, uint64_t *result, double value) {
    *result = float_bits(value, op->result_width);
    bool underflows = value != 0 && float_value(*result, op->result_width) == 0;
    return is_ordinary_float(*result, op->result_width) && !underflows;
}

static bool exact(const LaneOperation *op, uint64_t *result, double value) {
    return rounded(op, result, value) &&
           (op->may_approximate || float_value(*result, op->result_width) == value);
}

static bool convert_to_float(const LaneOperation *op, uint64_t *result) {
    bool is_negative = op->code == SpvOpConvertSToF && sign_extend(op->a, op->width) < 0;
    uint64_t size = is_negative ? -(uint64_t)sign_extend(op->a, op->width) : op->a;
    /* Straight to float: by way of double, a 64-bit integer would be rounded twice. */
    double value = op->result_width == 32 ? (float)size : (double)size;
    value = is_negative ? -value : value;
    return op->result_width == 16 ? exact(op, result, value) : rounded(op, result, value);
}

static bool convert_to_integer(const LaneOperation *op, uint64_t *result, double value) {
    double limit = ldexp(1, (int)op->result_width - 1);
    value = trunc(value);
    if (op->code == SpvOpConvertFToU)
        return value >= 0 && value < 2 * limit && answer(result, (uint64_t)value);
    return value >= -limit && value < limit && answer(result, (uint64_t)(int64_t)value);
}

static bool compare_floats(uint32_t code, uint64_t *result, double a, double b) {
    /* Each ordered comparison is followed by its unordered form, and there is no NaN here. */
    switch (code & ~1u) {
    case SpvOpFOrdEqual:
        return answer(result, a == b);
    case SpvOpFOrdNotEqual:
        return answer(result, a != b);
    case SpvOpFOrdLessThan:
        return answer(result, a < b);
    case SpvOpFOrdGreaterThan:
        return answer(result, a > b);
    case SpvOpFOrdLessThanEqual:
        return answer(result, a <= b);
    default:
        return answer(result, a >= b);
    }
}

/* A device may take either of +0 and -0 for the smaller. */
static bool are_opposite_zeros(double a, double b) {
    return a == b && !signbit(a) != !signbit(b);
}

static bool approximate(const LaneOperation *op, uint64_t *result, double a, double b, double c) {
    static double (*const unary[])(double) = {
        [GLSLstd450Sin] = sin,     [GLSLstd450Cos] = cos,     [GLSLstd450Tan] = tan,
        [GLSLstd450Asin] = asin,   [GLSLstd450Acos] = acos,   [GLSLstd450Atan] = atan,
        [GLSLstd450Sinh] = sinh,   [GLSLstd450Cosh] = cosh,   [GLSLstd450Tanh] = tanh,
        [GLSLstd450Asinh] = asinh, [GLSLstd450Acosh] = acosh, [GLSLstd450Atanh] = atanh,
        [GLSLstd450Exp] = exp,     [GLSLstd450Log] = log,     [GLSLstd450Exp2] = exp2,
        [GLSLstd450Log2] = log2,   [GLSLstd450Sqrt] = sqrt,
    };
    const double degree = 0.017453292519943295;
    uint32_t function = op->code - GLSL(Bad);
    if (function < sizeof unary / sizeof *unary && unary[function])
        return rounded(op, result, unary[function](a));
    switch (op->code) {
    case GLSL(InverseSqrt):
        return rounded(op, result, 1 / sqrt(a));
    case GLSL(Pow):
        return a > 0 && rounded(op, result, pow(a, b));
    case GLSL(Atan2):
        return (a != 0 || b != 0) && rounded(op, result, atan2(a, b));
    case GLSL(Radians):
        return rounded(op, result, a * degree);
    case GLSL(Degrees):
        return rounded(op, result, a / degree);
    case GLSL(Fma):
        return rounded(op, result, a * b + c);
    case GLSL(FMix):
        return rounded(op, result, a * (1 - c) + b * c);
    case SpvOpFMod:
        return rounded(op, result, a - b * floor(a / b));
    case SpvOpFRem:
        return rounded(op, result, fmod(a, b));
    default:
        return false;
    }
}

static bool evaluate_float_call(const LaneOperation *op, uint64_t *result, double a, double b,
                                double c) {
    switch (op->code) {
    case GLSL(FAbs):
        return exact(op, result, fabs(a));
    case GLSL(FSign):
        return (a != 0 || !signbit(a)) && exact(op, result, (a > 0) - (a < 0));
    case GLSL(Floor):
        return exact(op, result, floor(a));
    case GLSL(Ceil):
        return exact(op, result, ceil(a));
    case GLSL(Trunc):
        return exact(op, result, trunc(a));
    case GLSL(RoundEven):
        return exact(op, result, nearbyint(a));
    case GLSL(Round): /* the device chooses which way a half goes */
        return fabs(a - trunc(a)) != 0.5 && exact(op, result, nearbyint(a));
    case GLSL(Fract):
        return a > 0 ? exact(op, result, a - floor(a)) : a <= -1 && exact(op, result, a - floor(a));
    case GLSL(Step):
        return exact(op, result, b >= a);
    case GLSL(FMin):
    case GLSL(NMin):
        return !are_opposite_zeros(a, b) && exact(op, result, fmin(a, b));
    case GLSL(FMax):
    case GLSL(NMax):
        return !are_opposite_zeros(a, b) && exact(op, result, fmax(a, b));
    case GLSL(FClamp):
    case GLSL(NClamp):
        return b <= c && !are_opposite_zeros(a, b) && !are_opposite_zeros(fmax(a, b), c) &&
               exact(op, result, fmin(fmax(a, b), c));
    default:
        return op->may_approximate && approximate(op, result, a, b, c);
    }
}

static bool is_portable(uint64_t bits, uint32_t width) {
    return is_ordinary_float(bits, width) || is_infinite_float(bits, width);
}

static uint64_t significand_of(double value) {
    int exponent;
    return (uint64_t)ldexp(frexp(fabs(value), &exponent), 53);
}

/* In integers, because not every C library's fma is exact. `a` is finite and `b` is not 0. */
static bool divides_exactly(double a, double b) {
    if (a / b * b != a)
        return false;
    uint64_t divisor = significand_of(b), odd_part = divisor / (divisor & -divisor);
    return significand_of(a) % odd_part == 0;
}

static bool evaluate_arithmetic(const LaneOperation *op, uint64_t *result, double a, double b) {
    switch (op->code) {
    case SpvOpFNegate:
        return exact(op, result, -a);
    case SpvOpFAdd:
        return rounded(op, result, a + b);
    case SpvOpFSub:
        return rounded(op, result, a - b);
    case SpvOpFMul:
    case SpvOpVectorTimesScalar:
        return (a * b != 0 || a == 0 || b == 0) && rounded(op, result, a * b);
    case SpvOpFDiv: /* a device may be 2.5 ULP off, so only a quotient that needs no rounding */
        return exact(op, result, a / b) && (op->may_approximate || divides_exactly(a, b));
    case SpvOpFConvert: /* devices round to 16 bits in different directions */
        return op->result_width == 16 ? exact(op, result, a) : rounded(op, result, a);
    case SpvOpQuantizeToF16: {
        uint64_t half = float_bits(a, 16);
        return is_ordinary_float(half, 16) && float_value(half, 16) == a && exact(op, result, a);
    }
    case SpvOpConvertFToS:
    case SpvOpConvertFToU:
        return convert_to_integer(op, result, a);
    default:
        return evaluate_float_call(op, result, a, b, float_value(op->c, op->width));
    }
}

bool evaluate_float(const LaneOperation *op, uint64_t *result) {
    uint32_t width = op->width;
    if (op->code == SpvOpConvertSToF || op->code == SpvOpConvertUToF)
        return convert_to_float(op, result);
    if (!is_portable(op->a, width) || !is_portable(op->b, width) || !is_portable(op->c, width))
        return false;
    if (op->code == SpvOpIsNan || op->code == SpvOpIsInf)
        return answer(result, op->code == SpvOpIsInf && is_infinite_float(op->a, width));
    double a = float_value(op->a, width), b = float_value(op->b, width);
    if (is_float_comparison(op->code))
        return compare_floats(op->code, result, a, b);
    return evaluate_arithmetic(op, result, a, b);
}
