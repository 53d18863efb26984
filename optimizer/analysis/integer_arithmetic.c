/* Integer and logical arithmetic, in unsigned host arithmetic. The opcode gives the signedness.
 * Where SPIR-V leaves the result undefined, there is no answer. */
#include "analysis/arithmetic.h"

static uint64_t as_signed(const LaneOperation *op, uint64_t bits) {
    return (uint64_t)sign_extend(bits, op->width);
}

static bool is_negative(const LaneOperation *op, uint64_t bits) {
    return sign_extend(bits, op->width) < 0;
}

static bool signed_less(const LaneOperation *op, uint64_t a, uint64_t b) {
    return sign_extend(a, op->width) < sign_extend(b, op->width);
}

static uint64_t highest_bit(uint64_t bits) {
    return bits ? last_set_bit(bits) : UINT64_MAX;
}

static bool divide(const LaneOperation *op, uint64_t *result) {
    if (!op->b)
        return false;
    if (op->code == SpvOpUDiv || op->code == SpvOpUMod)
        return answer(result, op->code == SpvOpUDiv ? op->a / op->b : op->a % op->b);
    int64_t a = sign_extend(op->a, op->width), b = sign_extend(op->b, op->width);
    if (b == -1 && op->a == (uint64_t)1 << (op->width - 1))
        return false;
    if (op->code == SpvOpSDiv)
        return answer(result, (uint64_t)(a / b));
    int64_t remainder = a % b;
    if (op->code == SpvOpSMod && remainder && (remainder < 0) != (b < 0))
        remainder += b;
    return answer(result, (uint64_t)remainder);
}

static bool shift(const LaneOperation *op, uint64_t *result) {
    if (op->b >= op->width)
        return false;
    if (op->code == SpvOpShiftLeftLogical)
        return answer(result, op->a << op->b);
    if (op->code == SpvOpShiftRightArithmetic && is_negative(op, op->a))
        return answer(result, ~(~as_signed(op, op->a) >> op->b));
    return answer(result, op->a >> op->b);
}

static bool bit_field(const LaneOperation *op, uint64_t *result) {
    bool inserts = op->code == SpvOpBitFieldInsert;
    uint64_t offset = inserts ? op->c : op->b, count = inserts ? op->d : op->c;
    if (offset > op->width || count > op->width - offset)
        return false;
    if (!count)
        return answer(result, inserts ? op->a : 0);
    uint64_t mask = low_bits((uint32_t)count), field = op->a >> offset & mask;
    if (inserts)
        return answer(result, (op->a & ~(mask << offset)) | (op->b & mask) << offset);
    if (op->code == SpvOpBitFieldSExtract)
        field = (uint64_t)sign_extend(field, (uint32_t)count);
    return answer(result, field);
}

static uint64_t reverse_bits(uint64_t bits, uint32_t width) {
    uint64_t reversed = 0;
    for (uint32_t i = 0; i < width; i++)
        reversed = reversed << 1 | (bits >> i & 1);
    return reversed;
}

static bool evaluate_integer_call(const LaneOperation *op, uint64_t *result) {
    uint64_t a = op->a, b = op->b, c = op->c;
    switch (op->code) {
    case GLSL(SAbs):
        return answer(result, is_negative(op, a) ? -a : a);
    case GLSL(SSign):
        return answer(result, is_negative(op, a) ? UINT64_MAX : a != 0);
    case GLSL(UMin):
        return answer(result, a < b ? a : b);
    case GLSL(UMax):
        return answer(result, a < b ? b : a);
    case GLSL(SMin):
        return answer(result, signed_less(op, a, b) ? a : b);
    case GLSL(SMax):
        return answer(result, signed_less(op, a, b) ? b : a);
    case GLSL(UClamp):
        a = a < b ? b : a;
        return b <= c && answer(result, c < a ? c : a);
    case GLSL(SClamp):
        a = signed_less(op, a, b) ? b : a;
        return !signed_less(op, c, b) && answer(result, signed_less(op, c, a) ? c : a);
    case GLSL(FindILsb):
        return answer(result, highest_bit(a & -a));
    case GLSL(FindUMsb):
        return answer(result, highest_bit(a));
    case GLSL(FindSMsb):
        return answer(result, highest_bit(is_negative(op, a) ? ~as_signed(op, a) : a));
    default:
        return false;
    }
}

static bool compare_integers(const LaneOperation *op, uint64_t *result) {
    uint64_t a = op->a, b = op->b;
    switch (op->code) {
    case SpvOpIEqual:
    case SpvOpLogicalEqual:
        return answer(result, a == b);
    case SpvOpINotEqual:
    case SpvOpLogicalNotEqual:
        return answer(result, a != b);
    case SpvOpULessThan:
        return answer(result, a < b);
    case SpvOpULessThanEqual:
        return answer(result, a <= b);
    case SpvOpUGreaterThan:
        return answer(result, a > b);
    case SpvOpUGreaterThanEqual:
        return answer(result, a >= b);
    case SpvOpSLessThan:
        return answer(result, signed_less(op, a, b));
    case SpvOpSLessThanEqual:
        return answer(result, !signed_less(op, b, a));
    case SpvOpSGreaterThan:
        return answer(result, signed_less(op, b, a));
    case SpvOpSGreaterThanEqual:
        return answer(result, !signed_less(op, a, b));
    default:
        return evaluate_integer_call(op, result);
    }
}

bool evaluate_integer(const LaneOperation *op, uint64_t *result) {
    uint64_t a = op->a, b = op->b;
    switch (op->code) {
    case SpvOpIAdd:
    case SpvOpIAddCarry:
        return answer(result, a + b);
    case SpvOpISub:
    case SpvOpISubBorrow:
        return answer(result, a - b);
    case SpvOpIMul:
    case SpvOpUMulExtended:
    case SpvOpSMulExtended:
        return answer(result, a * b);
    case SpvOpSNegate:
        return answer(result, -a);
    case SpvOpUDiv:
    case SpvOpSDiv:
    case SpvOpUMod:
    case SpvOpSRem:
    case SpvOpSMod:
        return divide(op, result);
    case SpvOpShiftLeftLogical:
    case SpvOpShiftRightLogical:
    case SpvOpShiftRightArithmetic:
        return shift(op, result);
    case SpvOpBitwiseAnd:
    case SpvOpLogicalAnd:
        return answer(result, a & b);
    case SpvOpBitwiseOr:
    case SpvOpLogicalOr:
        return answer(result, a | b);
    case SpvOpBitwiseXor:
        return answer(result, a ^ b);
    case SpvOpNot:
    case SpvOpLogicalNot:
        return answer(result, ~a);
    case SpvOpBitFieldInsert:
    case SpvOpBitFieldSExtract:
    case SpvOpBitFieldUExtract:
        return bit_field(op, result);
    case SpvOpBitReverse:
        return answer(result, reverse_bits(a, op->width));
    case SpvOpBitCount:
        return answer(result, set_bit_count(a));
    case SpvOpUConvert:
        return answer(result, a);
    case SpvOpSConvert:
        return answer(result, as_signed(op, a));
    case SpvOpSelect:
        return answer(result, a ? b : op->c);
    default:
        return compare_integers(op, result);
    }
}

static uint64_t high_product(uint64_t a, uint64_t b, uint32_t width) {
    if (width < 64)
        return a * b >> width;
    uint64_t a_low = (uint32_t)a, a_high = a >> 32, b_low = (uint32_t)b, b_high = b >> 32;
    uint64_t middle = a_high * b_low + (a_low * b_low >> 32);
    return a_high * b_high + (middle >> 32) + ((a_low * b_high + (uint32_t)middle) >> 32);
}

uint64_t evaluate_overflow(const LaneOperation *op) {
    uint64_t a = op->a, b = op->b;
    if (op->code == SpvOpIAddCarry)
        return ((a + b) & low_bits(op->width)) < a;
    if (op->code == SpvOpISubBorrow)
        return a < b;
    uint64_t high = high_product(a, b, op->width);
    if (op->code == SpvOpSMulExtended)
        high -= (is_negative(op, a) ? b : 0) + (is_negative(op, b) ? a : 0);
    return high;
}
