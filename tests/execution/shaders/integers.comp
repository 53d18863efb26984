// Each rule at every width. The constants sit in variables, so that glslang leaves them to Hone.
layout(local_size_x = 64) in;
#define ID gl_LocalInvocationIndex
#define SIGNED(TEST) TEST(int8_t, 8, 0u) TEST(int16_t, 16, 1u) TEST(int, 32, 2u) TEST(int64_t, 64, 3u)
#define UNSIGNED(TEST) TEST(uint8_t, 8, 4u) TEST(uint16_t, 16, 5u) TEST(uint, 32, 6u) TEST(uint64_t, 64, 7u)
#define WIDE ((uint64_t(src[ID + 64u]) << 32) | src[ID])
#define MIX(value) { uint64_t w = uint64_t(value); h = h * 31u + uint(w) - uint(w >> 32); }
#define BEGIN(T) { uint h = 1u; T x = T(WIDE), y = T(WIDE >> 5), zero = T(0), one = T(1), all = T(-1), k = T(0x9E3779B97F4A7C15ul);
#define END(slot) dst[ID * 16u + slot] = h; }

// case: shifts
// fired: shifts
#define TEST(T, W, slot) BEGIN(T) int none = 0, top = W - 1, some = W / 2 + 1; MIX(x << none) MIX(x >> none) MIX(k << top) MIX(k >> top) MIX(k >> some) MIX(all << some) MIX((x << some) << some) MIX((x >> some) >> some) MIX((x >> 1) >> 2) MIX((x << 3) >> 3) END(slot)
SIGNED(TEST) UNSIGNED(TEST)

// case: folding
// fired: fold
#define TEST(T, W, slot) BEGIN(T) T seven = T(7), low = one << (W - 1); MIX(k + k) MIX(low - one) MIX(k * k) MIX(k / seven) MIX((k & T(127)) % seven) MIX(-low) MIX(~k) MIX(k < one) MIX(low >= k) MIX(min(k, seven)) MIX(max(low, all)) MIX(clamp(k, one, seven)) MIX(int8_t(k)) MIX(uint16_t(k)) MIX(int64_t(low)) MIX(float(k >> (W - 7)) + 64.0) END(slot)
SIGNED(TEST) UNSIGNED(TEST)

// case: identities
// fired: identities
#define TEST(T, W, slot) BEGIN(T) MIX(x + zero) MIX(zero - x) MIX(x * one) MIX(x * zero) MIX(x * all) MIX(x / one) MIX(x & all) MIX(x | all) MIX(x ^ x) MIX(x - x) MIX(~(~x)) MIX(-(-x)) MIX((x + k) + k) MIX(!(x == y)) MIX(!(x != y)) MIX(x < x) MIX(x < y ? k : k) MIX((x + y) - y) END(slot)
SIGNED(TEST) UNSIGNED(TEST)

// case: clamps with ordered, crossed and unknown bounds
// fired: clamp
#define CHAIN(T, lo, hi, less) { T m = lo less x ? x : lo; MIX(m less hi ? m : hi) m = x > hi ? hi : x; MIX(m less lo ? lo : m) }
#define TEST(T, W, slot) BEGIN(T) T hundred = T(100); CHAIN(T, one, hundred, <) CHAIN(T, all, hundred, <=) CHAIN(T, hundred, one, <) CHAIN(T, y, hundred, <) END(slot)
SIGNED(TEST) UNSIGNED(TEST)

// case: selections
// fired: select
#define TEST(T, W, slot) BEGIN(T) T r; if (x < y) r = k; else r = x; MIX(r) if (x > k) r = y; MIX(r) END(slot) if (src[ID] > 9u) dst[ID * 16u + 8u + slot] = slot; else dst[ID * 16u + 8u + slot] = 99u;
SIGNED(TEST) UNSIGNED(TEST)

// case: vectors
// fired: shifts, composites
#define TEST(T, V, W, slot) BEGIN(T) V a = V(one, all, T(127)), v = V(x, y, k); ivec3 n = ivec3(W - 1, W / 2, 3); V s = (a << n) ^ (V(k) >> n) ^ (v >> ivec3(0)); s.y = v.z; s.zx = s.xy + v.yy; MIX(s.x) MIX(s.y) MIX(s[ID % 3u]) END(slot)
TEST(int8_t, i8vec3, 8, 0u) TEST(uint16_t, u16vec3, 16, 1u) TEST(int, ivec3, 32, 2u) TEST(uint64_t, u64vec3, 64, 3u)

// case: carries and extended multiplies
uint x = src[ID], o = ID * 16u, zero = 0u, one = 1u, big = 0xFFFFFFF1u, high, low;
int signed_high, signed_low;
dst[o] = uaddCarry(x, zero, high) + high * 3u;
dst[o + 1u] = uaddCarry(big, big, high) + high * 3u;
dst[o + 2u] = usubBorrow(x, zero, high) + high * 3u;
dst[o + 3u] = usubBorrow(one, big, high) + high * 3u;
umulExtended(x, one, high, low);
dst[o + 4u] = high * 3u + low;
umulExtended(big, big, high, low);
dst[o + 5u] = high * 3u + low;
imulExtended(int(x), int(one), signed_high, signed_low);
dst[o + 6u] = uint(signed_high * 3 + signed_low);
imulExtended(int(big), 0x7FFFFFFF, signed_high, signed_low);
dst[o + 7u] = uint(signed_high * 3 + signed_low);
