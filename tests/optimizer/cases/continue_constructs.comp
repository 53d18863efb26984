// A continue construct must lead to its back edge from every block, reachable or not.
// expect: OpLoopMerge
uint pick(bool k, uint a) {
    if (a > 3u) { if (k) return dst[a]; } else { dst[9] = a; return 2u; }
    dst[8] = a;
    return 3u;
}
uint count_up(uint n) { uint s = 0u; [[unroll]] for (uint i = 0u; i < 3u; i++) { if (src[i] == n) break; s += dst[i]; } return s; }
uint trapped(uint x) { for (uint i = 0u; i < src[0]; i++) if (src[i] == x) return i; return 1u; }
uint spin(bool k, uint x) { while (k || x < src[1]) { if (atomicAdd(dst[0], 1u) > x) return 1u; } return 2u; }
uint cases(uint k, uint x) { switch (x) { case 0u: if (k == 1u) return 4u; break; default: return dst[x]; } return dst[1]; }

// case: a call whose argument leaves a merge block unreachable
for (uint i = 0u; i < src[0]; i += pick(true, i)) dst[i] = i;

// case: an unrolled loop in a continue construct
for (uint i = 0u; i < src[0]; i += count_up(i)) dst[i] = i;

// case: returns from loops and switches in continue constructs
for (uint i = 0u; i < src[0]; i += trapped(i) + spin(true, i) + cases(1u, i)) dst[i] = i;

// case: returns from loops and switches in a do-while's test
uint i = 0u;
do dst[i++] = 1u; while (src[i] > 1u && (spin(true, i) > 1u || cases(1u, i) > 2u));
