// Push constants that decide something in a function which is not inlined.
layout(push_constant) uniform Push { uint a, b, c; } push;
uint mode;
uint scramble(uint x, uint n) { x = x * 3u + src[x]; x ^= src[x] * 5u; x += src[x] >> 3u; dst[x] = x; return x % n; }
void work(uint x) { for (uint i = 0u; i < mode; i++) dst[i] += src[i + x] * x + src[i]; }
void bounded(inout uint n) { for (uint i = 0u; i < n; i++) dst[i] += src[i] * src[i + 1u]; n++; }

// case: a divisor in a function of one block that has several calls
// decisive: 0
dst[0] = scramble(src[0], push.a) + scramble(src[1], push.a) + scramble(src[2], push.a);

// case: a bound that travels through a Private variable
// decisive: 4
mode = push.b;
work(src[0]); work(src[1]); work(src[2]);

// case: a bound that travels through an inout parameter
// decisive: 8
uint n = push.c;
bounded(n); bounded(n); bounded(n);

// case: words that floats depend on are decisive like any other
// decisive: 0 4
float x = float(push.c);
for (uint i = 0u; i < push.a; i++) { x *= float(i + src[i]); if (push.b == i) x = sin(x); }
dst[0] = floatBitsToUint(x);
