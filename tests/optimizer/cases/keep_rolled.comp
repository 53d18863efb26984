// passes: +keep-rolled
layout(local_size_x = 64) in;
shared uvec4 tile[512];
#define id gl_LocalInvocationIndex
#define START tile[id] = uvec4(src[id]); barrier(); uvec4 sum = uvec4(1u);
#define FINISH dst[id] = sum.x + sum.y + sum.z + sum.w;
#define ROUND sum = sum * tile[id + k] + tile[id + k + 64u] * tile[id + k + 128u] + tile[id + k + 192u] * tile[id + k + 256u];

// case: long rounds stay rolled, which compiles sooner
// fired: keep-rolled
// expect: OpLoopMerge * DontUnroll
// worth: sooner
START for (uint k = 0u; k < 8u; k++) ROUND FINISH

// case: work that unrolling would have shared leaves the loop
// fired: keep-rolled, hoist
// expect: OpUDiv
// then: OpLoopMerge * DontUnroll
START uint a = src[id + 1u]; for (uint k = 0u; k < 8u; k++) { ROUND sum.x ^= id / (a | 1u); } FINISH

// case: only when asked
// passes: -keep-rolled
// absent: DontUnroll
START for (uint k = 0u; k < 8u; k++) ROUND FINISH

// case: short rounds gain from unrolling
// fired: -keep-rolled
START for (uint k = 0u; k < 8u; k++) sum = sum * 3u + tile[id + k]; FINISH

// case: many short rounds are joined into long ones
// fired: keep-rolled
// expect: OpLoopMerge * DontUnroll
// count: 1 OpULessThan
// count: 8 OpIMul
START for (uint k = 0u; k < 32u; k++) sum = sum * 3u + tile[id + k]; FINISH

// case: not if they are too many for the driver to unroll
// fired: -keep-rolled
START for (uint k = 0u; k < 64u; k++) sum = sum * 3u + tile[id + k]; FINISH

// case: not if their number is prime
// fired: -keep-rolled
START for (uint k = 0u; k < 31u; k++) sum = sum * 3u + tile[id + k]; FINISH

// case: nor if one may end the loop
// fired: -keep-rolled
START for (uint k = 0u; k < 32u; k++) { sum = sum * 3u + tile[id + k]; if (sum.x == 7u) break; } FINISH

// case: a loop that indexes a local array needs unrolling
// passes: -unroll
// fired: -keep-rolled
START uint kept[8];
for (uint k = 0u; k < 8u; k++) { ROUND kept[k] = sum.x; }
dst[id] = kept[1] + kept[7];

// case: as does one whose weights unrolling works out
// fired: -keep-rolled
START for (uint k = 0u; k < 32u; k++) sum += uvec4(vec4(tile[id + k]) * exp(-float(k * k) / 99.0)); FINISH

// case: the source's own wish is kept
// passes: -unroll
// fired: -keep-rolled
START [[unroll]] for (uint k = 0u; k < 8u; k++) ROUND FINISH

// case: a loop that cannot be unrolled needs no mark
// fired: -keep-rolled
START for (uint k = 0u; k < src[0]; k++) ROUND FINISH
