// Nests of loops, with the hostile words of the input as starts, strides, bounds and divisors.
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { uint src[1024]; };
layout(binding = 1) buffer Out { uint dst[1024]; };
layout(push_constant) uniform Push { int rounds, width, stride; } p;
// push: 0=5 4=40 8=3
#define ID gl_LocalInvocationIndex
#define WORD(n) src[(ID + 64u * uint(n)) & 1023u]
#define SLOT(n) dst[ID * 16u + uint(n)]
#define LOOP(i) for (int i = 0; i < p.rounds; i++)

// case: hoisting and regrouping
// fired: hoist
uint a = WORD(0), b = WORD(1), h = 1u;
LOOP(i) LOOP(k) {
    if ((WORD(k) & 1u) == 0u && b != 0u) h = h * 31u + (a / b - (uint(k) - a * b) - uint(i) + b);
    else h ^= (h * a) * uint(i) * b;
}
SLOT(0) = h;

// case: stepping
// fired: step
uint a = WORD(0), b = WORD(1), h = 1u, last = 0u;
for (uint i = a; i != a - 3u * uint(p.rounds); i -= 3u) { last = (i * b + a) * a; h = h * 31u + last; }
SLOT(0) = h;
SLOT(1) = last;

// case: unsigned division by each word, of each word and its neighbours
// fired: reciprocals
uint d = max(WORD(0) >> (WORD(1) & 31u), 1u), h = 1u;
for (uint i = 0u; i < uint(p.width) * 24u; i++) {
    uint n = (i & 1u) == 0u ? src[i] : src[i] / 2u * d - (i >> 1 & 1u);
    h = (h * 31u + n / d) * 31u + n % d;
}
SLOT(0) = h;

// case: signed division as WebGPU tests it
// fired: reciprocals
int d = int(WORD(0)) >> (ID & 16u), h = 1;
for (int i = 0; i < p.width * 24; i++) {
    int n = int(src[i]);
    bool is_zero = d == 0, is_least = n == int(0x80000000u), negates = d == -1, overflows = is_least && negates;
    int tested = is_zero || overflows ? 1 : d, q = n / tested;
    h = (h * 31 + q) * 31 + (n - q * tested);
}
SLOT(0) = uint(h);

// case: limits, with tame and hostile starts and strides side by side
// fired: limits
int start = (ID & 1u) == 0u ? int(ID) - 20 : int(WORD(0)), width = (ID & 2u) == 0u ? p.width : int(WORD(1));
int stride = (ID & 4u) == 0u ? p.stride : int(WORD(2)), count = int(ID >> 3) - 1;
uint h = 1u;
LOOP(k) for (int i = 0; i < count; i++) { int x = start + i * stride; if (x < 0 || x >= width) continue; h = h * 31u + uint(x ^ i ^ k); }
SLOT(0) = h;
for (int i = -count; i <= count; i++) if (uint(start - i) <= uint(width)) h = h * 31u + uint(i);
SLOT(1) = h;

// case: loops kept rolled
// passes: +keep-rolled
// fired: keep-rolled
uint h = 1u;
#define FOUR(n) h = h * 31u + WORD(k + n) * WORD(k + n + 1u) + WORD(k + n + 2u) * WORD(k + n + 3u);
for (uint k = 0u; k < 4u; k++) { FOUR(0u) FOUR(4u) FOUR(8u) FOUR(12u) FOUR(16u) }
SLOT(0) = h;

// case: short rounds joined, with values that change places and a counter that is read afterwards
// passes: +keep-rolled
// fired: keep-rolled
uint a = 1u, b = 2u, k;
for (k = 3u; k < 67u; k += 2u) { uint old = a; a = b; b = old * 31u + WORD(k) * WORD(k + 1u); SLOT(k & 7u) += a; }
SLOT(8) = a; SLOT(9) = b; SLOT(10) = k;
