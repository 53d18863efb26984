// A guard or a report reads no further into a uniform buffer than the shader is sure to.
layout(binding = 2) uniform Sizes { uint size, width, height, mode; uint steps[4]; uint last; } u;
layout(binding = 3) uniform Other { uint divisor; } other;
layout(push_constant) uniform Push { uint divisor; } push;
#define id gl_GlobalInvocationID.x

// case: a buffer that is read under a condition is left alone
// words: none
// guard: 0.3+0=3
// fired: -guard
dst[1] = 1u;
if (src[0] == 7u) dst[0] /= other.divisor;

// case: by a report too
// report: 0x8000
// count: 1 OpAtomicIAdd
// count: 1 OpAccessChain * %other *
dst[1] /= u.width;
if (src[0] == 7u) dst[0] /= other.divisor;

// case: push constants are always there
// words: push+0!
dst[1] = 1u;
if (src[0] == 7u) dst[0] /= push.divisor;

// case: a buffer may end after the last word that is sure to be read
// words: 0.2+0! 0.2+4!
dst[1] /= u.width;
if (src[0] == 7u) dst[0] /= u.size + u.height;

// case: a varying index vouches for what lies below its array
// words: 0.2+12!
dst[1] = u.steps[src[1]];
if (src[0] == 7u) dst[0] /= u.mode + u.steps[0] + u.last;

// case: where there is a barrier, only the very words that are read
// words: 0.2+4!
dst[1] /= u.width;
barrier();
if (src[0] == 7u) dst[0] /= u.size;

// case: both arms together vouch for what each of them does
// words: 0.2+4!
if (src[0] == 7u) dst[0] /= u.width; else dst[1] /= u.height;

// case: a loop may not run
// words: 0.2+0!
dst[0] = 1u;
for (uint i = 0u; i < u.size; i++) dst[i] /= u.width;

// case: unless its first iteration is certain
// words: 0.2+4! 0.3+0!
for (uint i = 0u; i < 500u; i++) for (uint k = 0u; k < 500u; k++) dst[i + k] /= u.width + other.divisor;

// case: which a break can cut short
// words: 0.2+4!
for (uint i = 0u; i < 500u; i++) { dst[i] /= u.width; if (src[i] == 7u) break; dst[i] /= u.height; }

// case: or a continue
// words: none
for (uint i = 0u; i < 500u; i++) { if (src[i] == 7u) continue; dst[i] /= u.height; }

// case: a later iteration is not certain
// words: none
for (uint i = 0u; i < 500u; i++) { if (i == 1u) dst[i] /= u.height; if (src[i] == 7u) return; }

// case: a guard stands behind an early return
// guard: 0.2+4=24 0.3+0=5
// words: 0.2+0! 0.2+4! 0.3+0!
// expect: OpAccessChain * %u %int_0
// then: OpBranchConditional
// then: OpAccessChain * %other
// then: OpUDiv * %uint_24
if (id >= u.size) return;
dst[id] = id / u.width / other.divisor;

// case: and so does a report
// report: 0x8000
// expect: OpULessThan
// then: OpBranchConditional
// then: OpAccessChain * %other
// then: OpAtomicIAdd
if (id < u.size) dst[id] = id / other.divisor;

// case: behind several, and behind a test in two parts
// guard: 0.3+0=5
// words: 0.2+0! 0.3+0!
// expect: OpUDiv * %uint_5
if (id >= u.size || gl_GlobalInvocationID.y >= u.width) return;
if (src[id] == 0u) return;
dst[id] = id / other.divisor;

// case: but not behind one that follows an effect
// words: 0.2+0!
dst[0] = 1u;
if (id >= u.size) return;
dst[id] = id / other.divisor;

// case: or that invocations decide together
// words: none
#extension GL_KHR_shader_subgroup_vote : require
void main() {
    if (subgroupAny(src[id] == 0u)) return;
    dst[id] = id / other.divisor;
}

// case: or whose invocations still have work
// words: 0.2+0!
if (id < u.size) dst[id] = id / other.divisor;
dst[0] = 1u;

// case: or that rounds floats
// level: fast
// words: none
if (uintBitsToFloat(src[id]) * 0.3 > 1.0) return;
dst[id] = id / other.divisor;
