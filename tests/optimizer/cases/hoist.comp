// What leaves a loop comes before its first phi.
layout(push_constant) uniform Push { uint count, a, b, mode; int c, d; float x, y; uint table[4]; } p;
layout(binding = 2) uniform Sizes { uint first, count, last; uint table[4]; } u;
layout(binding = 3) uniform Other { uint value; } other;
layout(binding = 4) uniform sampler2D picture;
layout(binding = 5) uniform sampler2D pictures[4];
layout(binding = 6) buffer Rest { uint rest[]; };
#define id gl_GlobalInvocationID.x
#define LOOP(i) for (uint i = 0u; i < p.count; i++)

// case: integer work leaves a branch
// fired: hoist
// count: 1 OpBitwiseXor
// expect: OpBitwiseXor
// then: OpPhi
LOOP(i) if (src[i] == 7u) dst[i] = id ^ p.a;

// case: and a whole nest, each part as far as it can
// count: 1 OpBitwiseXor
// count: 1 OpBitwiseOr
// expect: OpBitwiseXor
// then: OpPhi
// then: OpBitwiseOr
// then: OpPhi
LOOP(i) LOOP(k) if (src[k] == 7u) dst[k] = (id ^ p.a) | i;

// case: a sum is regrouped, so that one addition stays
// count: 4 OpI@(Add|Sub)
// expect: OpI@(Add|Sub)
// then: OpI@(Add|Sub)
// then: OpPhi
LOOP(i) dst[0] = ((src[i] + id) - p.a) + p.b;

// case: a product too
// count: 2 OpIMul
// expect: OpIMul
// then: OpPhi
LOOP(i) dst[0] = (src[i] * id) * p.a;

// case: a part that has another user is not taken apart
// count: 3 OpIAdd
// expect: OpPhi
// then: OpIAdd
// then: OpIAdd
// then: OpIAdd
LOOP(i) { uint part = src[i] + id; dst[0] = part + p.a; dst[1] = part; }

// case: a helper that is called in a loop is inlined for it
// absent: OpFunctionCall
// expect: OpIMul
// then: OpPhi
uint place(uint k) { return (k ^ 5u) + (k >> 3) + (k & 9u) + (k | 3u) + p.a * p.b; }
void main() { LOOP(i) if (src[i] == 7u) { dst[place(i)] = 1u; dst[place(src[i + 1u])] = 2u; } }

// case: a buffer that may be written is read each time
// expect: OpPhi
// then: OpBitwiseXor
LOOP(i) if (src[i] == 7u) dst[i] = dst[5] ^ id;

// case: a uniform word leaves if a later one is sure to be read
// expect: OpBitwiseXor
// then: OpPhi
for (uint i = 0u; i < u.count; i++) if (src[i] == 7u) dst[i] = u.first ^ id;

// case: also if that is read only after the loop
// expect: OpBitwiseXor
// then: OpPhi
LOOP(i) if (src[i] == 7u) dst[i] = u.first ^ id;
dst[0] = u.last;

// case: but not if the loop may end the shader first
// expect: OpPhi
// then: OpBitwiseXor
LOOP(i) { if (src[i] == 7u) dst[i] = u.first ^ id; if (src[i] == 8u) return; }
dst[0] = u.last;

// case: the buffer may end before a word that is not sure to be read
// expect: OpPhi
// then: OpBitwiseXor
for (uint i = 0u; i < u.count; i++) if (src[i] == 7u) dst[i] = u.last ^ id;

// case: unless access is robust
// robust
// expect: OpBitwiseXor
// then: OpPhi
for (uint i = 0u; i < u.count; i++) if (src[i] == 7u) dst[i] = u.last ^ id;

// case: a descriptor that is not sure to be used may be stale, robust or not
// robust
// expect: OpPhi
// then: OpBitwiseXor
for (uint i = 0u; i < u.count; i++) if (src[i] == 7u) dst[i] = other.value ^ id;

// case: a loop may have no rounds
// expect: OpPhi
// then: OpBitwiseXor
LOOP(i) dst[i] = other.value ^ id;

// case: unless constants decide that it has one
// expect: OpBitwiseXor
// then: OpPhi
for (uint i = 0u; i < 500u; i++) dst[i] = other.value ^ id;

// case: a read under a condition vouches only for what is under it too
// expect: OpPhi
// then: OpBitwiseXor
if (src[0] == 1u) dst[1] = other.value;
LOOP(i) if (src[i] == 7u) dst[i] = other.value ^ id;

// case: an index may be out of range where the branch is not taken
// expect: OpPhi
// then: OpLoad
// then: OpLoad
// then: OpLoad
// then: OpBitwiseXor
dst[1] = u.table[3];
LOOP(i) if (src[i] == 7u) dst[i] = p.table[p.a] ^ u.table[p.b];

// case: a driver fetches a descriptor at the chain, and an array of them may end before this one
// expect: OpPhi
// then: OpAccessChain * %buffers
layout(binding = 7) buffer Each { uint words[]; } buffers[1000];
void main() { LOOP(i) if (src[i] == 7u) buffers[999].words[id] = i; }

// case: a division gets a test of its divisor
// count: 1 OpUDiv
// expect: OpSelect
// then: OpUDiv
// then: OpPhi
LOOP(i) if (src[i] == 7u) dst[i] = id / p.a;

// case: a signed one is also kept from overflowing
// count: 3 OpIEqual * %@(*int_0|*int_4294967295|*int_2147483648)
// expect: OpSelect
// then: OpSDiv
// then: OpPhi
LOOP(i) if (src[i] == 7u) dst[i] = uint(p.c / p.d);

// case: one that has its test gets no other
// count: 1 OpSelect
// expect: OpUDiv
// then: OpPhi
LOOP(i) if (src[i] == 7u) dst[i] = id / (p.a == 0u ? 1u : p.a);

// case: the size of an image that is in use
// count: 1 OpImageQuerySizeLod
// expect: OpImageQuerySizeLod
// then: OpPhi
dst[0] = uint(texelFetch(picture, ivec2(0), 0).x);
LOOP(i) if (src[i] == 7u) dst[i] = uint(textureSize(picture, 0).x);

// case: but not of one that may be stale, or is one of an array
// expect: OpPhi
// then: OpImageQuerySizeLod
// then: OpImageQuerySizeLod
dst[0] = uint(texelFetch(pictures[1], ivec2(0), 0).x);
LOOP(i) if (src[i] == 7u) dst[i] = uint(textureSize(picture, 0).x + textureSize(pictures[p.a], 0).y);

// case: the length of a buffer that is in use
// expect: OpArrayLength
// then: OpPhi
rest[0] = 1u;
LOOP(i) if (src[i] == 7u) dst[i] = uint(rest.length());

// case: a float expression moves whole
// expect: OpFMul
// then: OpFAdd
// then: OpPhi
LOOP(i) if (uintBitsToFloat(src[i]) < p.x * p.y + 1.0) dst[i] = 1u;

// case: or not at all, since a driver fuses a product with the sum that it feeds
// expect: OpPhi
// then: OpFMul
// then: OpFAdd
LOOP(i) if (src[i] == 7u) dst[i] = floatBitsToUint(-(p.x * p.y) + float(i));

// case: nor for the sake of another user
// expect: OpPhi
// then: OpFMul
LOOP(i) if (src[i] == 7u) { float f = p.x * p.y; dst[i] = floatBitsToUint(f + float(i)); dst[0] = uint(f < 2.0); }

// case: a uniform switch may keep the work from ever running
// expect: OpPhi
// then: OpBitwiseXor
LOOP(i) if (p.mode == 3u) dst[i] = id ^ p.a;

// case: a driver that unrolls the loop shares the work itself
// fired: -hoist
for (uint i = 0u; i < 9u; i++) dst[i] = src[i] + (id ^ p.a);

// case: registers go to what saves the most
// expect: OpUDiv
// then: OpPhi
// then: OpBitwiseXor
#define CHEAP(n) dst[i + n] = id ^ (1000u + n);
#define EIGHT(n) CHEAP(n) CHEAP(n + 1u) CHEAP(n + 2u) CHEAP(n + 3u) CHEAP(n + 4u) CHEAP(n + 5u) CHEAP(n + 6u) CHEAP(n + 7u)
LOOP(i) if (src[i] == 7u) { EIGHT(0u) EIGHT(8u) EIGHT(16u) EIGHT(24u) EIGHT(32u) dst[0] = id / p.a; }

// case: much of a loop's work is worth a rewrite
// worth: faster
LOOP(i) if (src[i] == 7u) dst[i] = (id * p.a + p.b) / p.mode;

// case: a little of it is not
// fired: hoist
// worth: nothing
LOOP(i) if (src[i] == 7u) dst[i] = src[src[src[src[src[src[src[i + 1u]]]]]]] + (id ^ 9u);

// case: specialization constants may yet decide the loops
// fired: -hoist
layout(constant_id = 0) const uint rounds = 2u;
void main() { for (uint i = 0u; i < rounds; i++) if (src[i] == 7u) dst[i] = id ^ p.a; }
