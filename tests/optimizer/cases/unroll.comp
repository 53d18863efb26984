#define UNROLLED(T, start, test, step) uint n = 0u; [[unroll]] for (T i = T(start); test; step) n++; dst[0] = n;

// case: the source asks for it
// absent: Op@(LoopMerge|Phi|BranchConditional)
// count: 4 OpStore
// fired: +unroll
[[unroll]] for (uint i = 0u; i < 4u; i++) dst[i] = i * i; // stores: 9

// case: it turns a local array into scalars
// absent: Op@(LoopMerge|Variable * Function)
uint a[4], x = src[0];
for (int i = 0; i < 4; i++) a[i] = x + i;
for (int i = 3; i > 0; i--) a[i - 1] *= a[i];
dst[0] = a[0];

// case: neither reason holds
// count: 1 OpLoopMerge
for (uint i = 0u; i < 16u; i++) dst[i] = i;

// case: DontUnroll
// expect: OpLoopMerge * DontUnroll
uint a[4];
[[dont_unroll]] for (int i = 0; i < 4; i++) a[i] = src[i] + 1u;
dst[0] = a[0] * a[3];

// case: a counter that wraps
UNROLLED(uint8_t, 250, i != uint8_t(4), i += uint8_t(2)) // stores: 5

// case: a counter that wraps below zero
UNROLLED(uint, 2, i < 3u, i--) // stores: 3

// case: a 64-bit counter that doubles
UNROLLED(int64_t, 1, i > 0l, i <<= 8) // stores: 8

// case: no trips
UNROLLED(int, 5, i < 5, i++) // stores: 0

// case: a step of 0
// count: 1 OpLoopMerge
[[unroll]] for (uint i = 0u; i < 4u; i += 0u) if (atomicAdd(dst[0], 1u) > 9u) break;

// case: a test at the bottom
uint n = 0u, i = 7u;
[[unroll]] do n += i; while (++i < 3u);
dst[0] = n * 10u + i; // stores: 78

// case: early exits and continues
uint n = 0u;
[[unroll]] for (uint i = 0u; i < 8u; i++) { if (i == 1u) continue; if (i == 4u) break; n += i; }
dst[0] = n; // stores: 5

// case: exits on unknown values stay
// count: 3 OpIEqual
uint i = 0u;
[[unroll]] for (; i < 3u; i++) if (src[i] == 9u) break;
dst[0] = i;

// case: nested loops whose bound is the outer counter
uint n = 0u;
[[unroll]] for (uint i = 0u; i < 4u; i++) [[unroll]] for (uint j = 0u; j < i; j++) n++;
dst[0] = n; // stores: 6

// case: growth has a budget
// at-most: input
[[unroll]] for (uint i = 0u; i < 1000000u; i++) dst[i & 7u] += i;

// case: an index may fold to a negative number in code that never runs
// absent: OpLoopMerge
[[unroll]] for (int i = 0; i < 3; i++) if (src[i] > 0u) dst[i] = dst[i - 1];

// case: matrices and vectors, in a while loop
// absent: OpVariable * Function
mat4 m; vec4 v; int i = 0;
while (i <= 3) { for (int j = 0; j < 4; ++j) m[i][j] = src[i * 4 + j]; v[i] = src[i]; i = 1 + i; }
dst[0] = uint((m * v).x);
