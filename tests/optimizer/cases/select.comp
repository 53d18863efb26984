struct Pair { uint a, b; };
layout(binding = 2) buffer Wide { uvec4 quad; Pair pair; int64_t wide; int16_t narrow; };
#define PICK(place, a, b) if (src[0] > 3u) place = a; else place = b;

// case: stores to one place, at several widths
// absent: OpBranchConditional
// count: 4 OpStore
// fired: +select
PICK(dst[0], 1u, 2u)             // stores: Select(UGreaterThan(*,3),1,2)
PICK(wide, -1l, 4294967296l)     // stores: Select(*,-1,4294967296)
PICK(narrow, -1s, 7s)            // stores: Select(*,-1,7)
PICK(quad, uvec4(1), uvec4(2))   // stores: Select(UGreaterThan(*),(1,1,1,1),(2,2,2,2))

// case: arms that only feed phis
// absent: Op@(Phi|BranchConditional)
// count: 2 OpSelect
uint x = src[1], a = 5u, b;
if (x > 3u) { a = x + 1u; b = 7u; } else b = x;
dst[0] = a; // stores: Select(*,IAdd(*,1),5)
dst[1] = b; // stores: Select(*,7,Load(*))

// case: before SPIR-V 1.4 a vector needs a vector of conditions
// spirv: 1.3
// stores: Select(CompositeConstruct(*),(1,1,1,1),(2,2,2,2))
PICK(quad, uvec4(1), uvec4(2))

// case: before SPIR-V 1.4 no struct is selected
// spirv: 1.3
// absent: OpSelect %Pair*
Pair p;
PICK(p, Pair(1u, 2u), Pair(3u, 4u))
dst[0] = p.a * p.b;

// case: stores to different places stay
// absent: OpSelect
if (src[0] > 3u) dst[0] = 1u; else dst[1] = 2u;

// case: a store in one arm stays
// absent: OpSelect
if (src[0] > 3u) dst[0] = 1u;

// case: no side effect, buffer load or division is speculated
// count: 3 OpBranchConditional
// absent: OpSelect
uint x = src[0], a = 0u, b = 0u, c = 0u;
if (x > 3u) a = atomicAdd(dst[1], 1u);
if (x < 1024u) b = src[x];
if (x != 0u) c = 100u / x;
dst[0] = a + b + c;

// case: DontFlatten
// expect: OpSelectionMerge * DontFlatten
[[dont_flatten]] PICK(dst[0], 1u, 2u)

// case: arms that store at the invocation's index
// absent: OpBranchConditional
if (src[0] > 3u) dst[gl_GlobalInvocationID.x] = 1u; else dst[gl_GlobalInvocationID.x] = 2u;

// case: a clamp straight from a buffer
// stores: UClamp(*,2,9)
uint m = 2u < src[0] ? src[0] : 2u;
dst[0] = m < 9u ? m : 9u;

// case: a clamp by two ifs
// stores: UClamp(*,2,9)
uint m = src[0];
if (m < 2u) m = 2u;
if (m > 9u) m = 9u;
dst[0] = m;
