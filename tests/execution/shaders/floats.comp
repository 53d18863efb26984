// The inputs are finite: without float controls a driver may do as it likes with NaN.
layout(local_size_x = 64) in;
#define ID gl_LocalInvocationIndex
#define INPUT(T) (T(int(src[ID] % 1001u) - 500) * T(0.125) + T(0.0625))
#define EACH(TEST) TEST(float16_t, 0u) TEST(float, 1u) TEST(double, 2u)
#define MIX(value) { uvec2 w = unpackDouble2x32(double(value)); h = h * 31u + w.x - w.y; }

// case: folding rounds in the type's own precision
// fired: fold
#define TEST(T, slot) { uint h = 1u; precise T a = T(0.1), b = T(3.7), c = T(-2049.0), r = a * b + c, s = (c - b) * a; MIX(r) MIX(s) MIX(abs(c)) MIX(floor(-b)) MIX(ceil(b)) MIX(min(a, c)) MIX(clamp(b, c, a)) MIX(int(-b)) MIX(floatBitsToUint(float(a))) MIX(a < b) dst[ID * 16u + slot] = h; }
EACH(TEST)

// case: clamps
// fired: clamp
#define CHAIN(T, low, high, less) { T lo = T(low), hi = T(high), m = lo less x ? x : lo; MIX(m less hi ? m : hi) }
#define TEST(T, slot) { uint h = 1u; T x = INPUT(T); CHAIN(T, -1.5, 20.0, <) CHAIN(T, 0.25, 1.0, <=) CHAIN(T, 20.0, -1.5, <) dst[ID * 16u + slot] = h; }
EACH(TEST)

// case: fast rules, on values for which they are exact
// level: fast
// fired: fast-math
#define TEST(T, slot) { uint h = 1u; T x = INPUT(T), zero = T(0.0), one = T(1.0), four = T(4.0); MIX(x + zero) MIX(x * one) MIX(x / four) MIX(x * zero + one) MIX((x - x) + one) MIX(-(-x)) dst[ID * 16u + slot] = h; }
EACH(TEST)

// case: fast rules stay close
// level: fast
// fired: fast-math
float x = abs(INPUT(float)), two = 2.0, three = 3.0, exact = float(src[1023] & 0u);
dst[ID * 16u] = uint(abs(pow(x, two) / (x * x) - 1.0) < 1e-3) + 2u * uint(abs(pow(x, three) / (x * x * x) - 1.0) < 1e-3);
dst[ID * 16u + 1u] = uint(abs(1.0 / sqrt(x) * sqrt(x + exact) - 1.0) < 1e-3) + 2u * uint(abs(x / three * 3.0 - x) < 1e-3);
dst[ID * 16u + 2u] = uint(abs(sin(two) - 0.9093) < 1e-3) + 2u * uint(abs(exp2(three) - 8.0) < 1e-3);

// case: precise values are left alone at level fast
// level: fast
float x = INPUT(float), three = 3.0, big = 16777216.0;
precise float third = x / three, absorbed = (x + big) - big;
dst[ID * 16u] = floatBitsToUint(third);
dst[ID * 16u + 1u] = floatBitsToUint(abs(absorbed));
