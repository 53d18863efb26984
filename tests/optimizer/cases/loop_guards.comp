#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_null_initializer : require
layout(local_size_x = 64) in;
layout(binding = 0) buffer Input { uint src[]; };
layout(binding = 1) buffer Output { uint dst[]; };
// The counters of naga and of Tint, and an older one that counts up.
#define COUNTER(c) uvec2 c = uvec2(~0u)
#define NAGA(c) if (all(equal(uvec2(0), c))) break; c -= uvec2(c.y == 0 ? 1 : 0, 1)
#define TINT(c) if (all(equal(c, uvec2(0)))) break; c.x -= 1; c.y -= c.x == ~0u ? 1 : 0
#define UPWARD(c) if (all(equal(uvec2(~0u), c))) break; c += uvec2(c.y == ~0u ? 1 : 0, 1)
#define COUNTED(head) uint n = src[0], k = src[1]; COUNTER(c); head { NAGA(c); dst[i]++; }
// passes: -unroll

// case: ends: up to a run-time bound
// fired: +loop-guards
// absent: OpAll
void main() {
    COUNTED(for (uint i = 0; i < n; i++))
}

// case: ends: signed, down to a run-time bound
// fired: +loop-guards
// absent: OpAll
void main() {
    COUNTED(for (int i = int(k); i > int(n); i--))
}

// case: ends: signed, down to 0
// fired: +loop-guards
// absent: OpAll
void main() {
    COUNTED(for (int i = int(k); i >= 0; i -= 3))
}

// case: ends: a wide step with room at the top
// fired: +loop-guards
// absent: OpAll
void main() {
    COUNTED(for (uint i = k; i < n >> 1; i += 64))
}

// case: ends: a step that the bound is a multiple of
// fired: +loop-guards
// absent: OpAll
void main() {
    COUNTED(for (uint i = 0; i < n * 4; i += 4))
}

// case: ends: a run-time step that is never 0
// fired: +loop-guards
// absent: OpAll
void main() {
    COUNTED(for (uint i = 0; i < 100; i += (k & 7) + 1))
}

// case: ends: a test with an offset
// fired: +loop-guards
// absent: OpAll
void main() {
    COUNTED(for (uint i = 0; i + k < n; i++))
}

// case: ends: an odd step to an exact end
// fired: +loop-guards
// absent: OpAll
void main() {
    COUNTED(for (uint i = k; i != n; i += 3))
}

// case: ends: an even step that meets its end
// fired: +loop-guards
// absent: OpAll
void main() {
    COUNTED(for (uint i = 0; i != 12; i += 2))
}

// case: ends: doubling
// fired: +loop-guards
// absent: OpAll
void main() {
    COUNTED(for (int i = 1; i < int(n & 0xFFFF); i *= 2))
}

// case: ends: halving
// fired: +loop-guards
// absent: OpAll
void main() {
    COUNTED(for (uint i = n; i > 0; i >>= 1))
}

// case: ends: halving a signed number
// fired: +loop-guards
// absent: OpAll
void main() {
    COUNTED(for (int i = int(n); i > 0; i /= 2))
}

// case: ends: halving upwards, to 1
// fired: +loop-guards
// absent: OpAll
void main() {
    COUNTED(for (uint i = n; i > 1; i = (i - 1) / 2 + 1))
}

// case: ends: one of two tests
// fired: +loop-guards
// absent: OpAll
void main() {
    COUNTED(for (uint i = 0; i < n && src[i] != k; i++))
}

// case: ends: the second of two tests
// fired: +loop-guards
// absent: OpAll
void main() {
    COUNTED(for (uint i = 0; src[i] != k && i < src[2]; i++))
}

// case: may not end: the bound may be the largest value
// fired: -loop-guards
// expect: OpAll
void main() {
    COUNTED(for (uint i = 0; i <= n; i++))
}

// case: may not end: the step may jump over the top
// fired: -loop-guards
// expect: OpAll
void main() {
    COUNTED(for (uint i = 0; i < n; i += 2))
}

// case: may not end: the step may be 0
// fired: -loop-guards
// expect: OpAll
void main() {
    COUNTED(for (uint i = 0; i < 100; i += k))
}

// case: may not end: an unsigned value is never below 0
// fired: -loop-guards
// expect: OpAll
void main() {
    COUNTED(for (uint i = n; i >= k; i--))
}

// case: may not end: an even step may miss its end
// fired: -loop-guards
// expect: OpAll
void main() {
    COUNTED(for (uint i = 0; i != n; i += 2))
}

// case: may not end: the end is read anew
// fired: -loop-guards
// expect: OpAll
void main() {
    COUNTED(for (uint i = 0; i != src[2]; i++))
}

// case: may not end: doubling may overflow
// fired: -loop-guards
// expect: OpAll
void main() {
    COUNTED(for (uint i = 1; i < n; i *= 2))
}

// case: may not end: doubling may start at 0
// fired: -loop-guards
// expect: OpAll
void main() {
    COUNTED(for (uint i = k; i < 64; i *= 2))
}

// case: may not end: an arithmetic shift stops at -1
// fired: -loop-guards
// expect: OpAll
void main() {
    COUNTED(for (int i = int(n); i != 0; i >>= 1))
}

// case: may not end: either test keeps it going
// fired: -loop-guards
// expect: OpAll
void main() {
    COUNTED(for (uint i = 0; i < n || src[i] != k; i++))
}

// case: may not end: the step is sometimes skipped
// fired: -loop-guards
// expect: OpAll
void main() {
    COUNTED(for (uint i = 0; i < n; i += src[i] > 3 ? 1 : 0))
}

// case: Tint's counter, and a test at the bottom
// fired: +loop-guards
// absent: OpAll
void main() {
    COUNTER(c);
    uint i = src[0];
    do { TINT(c); dst[i]++; } while (++i < src[1]);
}

// case: a counter that counts up, and a loop left by a return
// fired: +loop-guards
// absent: OpAll
void main() {
    uvec2 c = uvec2(0);
    for (uint i = 0;; i++) { UPWARD(c); if (i >= src[0]) return; dst[i]++; }
}

// case: a counter of one word stays, since its test may be what decides a clamp
// fired: -loop-guards
void main() {
    uint64_t c = ~0ul;
    for (uint i = 0; i < src[0]; i++) { if (c == 0) break; c--; dst[i]++; }
}

// case: an inner counter that is set once goes, while the outer one stays
// count: 1 OpAll
void main() {
    COUNTER(outer);
    COUNTER(inner);
    while (src[0] != 7) {
        NAGA(outer);
        for (uint i = 0; i < src[1]; i++) { NAGA(inner); dst[i]++; }
    }
}

// case: an outer loop may be waiting for the inner counter
// fired: -loop-guards
// expect: OpAll
void main() {
    COUNTER(c);
    for (bool is_spent = false; !is_spent;)
        for (uint i = 0; i < src[1]; i++) { is_spent = true; NAGA(c); is_spent = false; dst[i]++; }
}

// case: a small start is ordinary code
// fired: -loop-guards
// expect: OpAll
void main() {
    uvec2 c = uvec2(0, 1000);
    for (uint i = 0; i < src[0]; i++) { NAGA(c); dst[i]++; }
}

// case: a start that a long run reaches is ordinary code
// fired: -loop-guards
// expect: OpAll
void main() {
    uvec2 c = uvec2(1, ~0u);
    for (uint i = 0; i < src[0]; i++) { NAGA(c); dst[i]++; }
}

// case: an unknown start is ordinary code
// fired: -loop-guards
// expect: OpAll
void main() {
    uvec2 c = uvec2(src[1], ~0u);
    for (uint i = 0; i < src[0]; i++) { NAGA(c); dst[i]++; }
}

// case: so is a counter that is changed on the way
// fired: -loop-guards
// expect: OpAll
void main() {
    COUNTER(c);
    for (uint i = 0; i < src[0]; i++) { NAGA(c); if (src[i] == 3) c = uvec2(0, 2); dst[i]++; }
}

// case: and one whose high word moves in every round
// fired: -loop-guards
// expect: OpAll
void main() {
    COUNTER(c);
    for (uint i = 0; i < src[0]; i++) { if (all(equal(c, uvec2(0)))) break; c -= 1; dst[i]++; }
}

// case: a counter is no proof that its own loop ends
// fired: -loop-guards
void main() {
    uint64_t c = ~0ul;
    while (src[0] != 7) { if (c == 0) break; c--; dst[0]++; }
}

// case: an outer test with more to it than a counter is no end
// fired: -loop-guards
void main() {
    COUNTER(outer);
    COUNTER(inner);
    for (bool is_spent = false; !is_spent;) {
        if (all(equal(uvec3(outer, src[0]), uvec3(0)))) break;
        outer -= uvec2(outer.y == 0 ? 1 : 0, 1);
        for (uint i = 0; i < src[1]; i++) { is_spent = true; NAGA(inner); is_spent = false; dst[i]++; }
    }
}

// case: may not end: the remainder of a negative number is undefined
// fired: -loop-guards
void main() {
    COUNTED(for (int i = 2; i != 0; i = (i - 4) % 2))
}

// case: a counter that another loop steps is ordinary code
// fired: -loop-guards
void main() {
    COUNTER(c);
    for (uint k = 0; k < src[0]; k++) c -= uvec2(c.y == 0 ? 1 : 0, 1);
    for (uint i = 0; i < src[1]; i++) { if (all(equal(c, uvec2(0)))) break; dst[i]++; }
}
