#extension GL_EXT_buffer_reference2 : require
struct Item { uint id; uint table[64]; };
layout(binding = 2) readonly buffer Items { Item items[8]; };
layout(binding = 3) uniform Palette { vec4 palette[64]; };
layout(binding = 4) restrict readonly buffer Apart { uint apart[64]; };
layout(buffer_reference) buffer Far { uint table[64]; };
layout(binding = 5) uniform Address { uint64_t address; };
layout(push_constant) uniform Push { uint pushed[24]; };
const uint PRIMES[20] = uint[](2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53, 59, 61, 67, 71);
shared uint tile[64];
uint look_up(uint table[64], uint i) { return table[i & 63u] + table[i >> 26u]; }

// case: from a buffer, through OpCopyLogical
// absent: Op@(CopyLogical|Variable * Function)
// fired: +copies
Item item = items[src[0]];
dst[0] = item.table[src[1]]; // stores: Load(AccessChain(*,0,Load(*),1,Load(*)))

// case: member by member, before SPIR-V 1.4
// spirv: 1.0
// absent: Op@(CompositeExtract|Variable * Function)
Item item = items[src[0]];
dst[0] = item.table[src[1]] + item.id;

// case: element by element, in a loop
// absent: Op@(LoopMerge|Variable * Function)
uint copy[256];
for (uint i = 0u; i < 256u; i++) copy[i] = src[i];
dst[0] = copy[src[0] & 255u];

// case: through by-value parameters
// absent: Op@(FunctionCall|Variable * Function)
dst[0] = look_up(items[0].table, src[0]) + look_up(items[1].table, src[1]);

// case: sources that nothing can write are read past a store
// absent: OpVariable * Function
vec4 colors[64] = palette;
uint numbers[64] = apart;
dst[1] = 1u;
dst[0] = uint(colors[src[0]].x) + numbers[src[1]];

// case: push constants with a uniform index
// absent: OpVariable * Function
uint copy[24] = pushed;
dst[0] = copy[pushed[0]];

// case: push constants with any other index stay copied
// count: 1 OpVariable * Function
uint copy[24] = pushed;
dst[0] = copy[gl_LocalInvocationIndex];

// case: a constant table is filled once
// count: 1 OpVariable * Function %*
// count: 1 OpStore
for (uint i = 0u; i < src[0]; i++) dst[i] = PRIMES[src[i]] + PRIMES[i];

// case: a store that may alias keeps the copy
// count: 1 OpVariable * Function
uint copy[64] = items[0].table;
dst[1] = 1u;
dst[0] = copy[src[0]];

// case: so does one later in a loop
// count: 1 OpVariable * Function
uint copy[64] = items[0].table;
for (uint i = 0u; i < src[0]; i++) dst[i] = copy[i];

// case: so does a barrier
// count: 1 OpVariable * Function
uint copy[64] = tile;
barrier();
dst[0] = copy[src[0]];

// case: so does a write to the copy
// count: 1 OpVariable * Function
uint copy[64] = apart;
copy[src[1]] = 1u;
dst[0] = copy[src[0]];

// case: a copy made in an earlier iteration keeps its source
// count: 1 OpVariable * Function
uint copy[64], sum = 0u;
for (uint i = 0u; i < src[0]; i++) {
    if (i > 0u) sum += copy[src[i]];
    copy = items[i].table;
}
dst[0] = sum;

// case: a reversed copy is no copy
// count: 1 OpVariable * Function
uint copy[256];
for (uint i = 0u; i < 256u; i++) copy[255u - i] = src[i];
dst[0] = copy[src[0]];

// case: a copy below a branch is not read in place outside it
// expect: OpVariable * Function
uint copy[64];
Far far = Far(address);
if (address != 0ul) copy = far.table;
uint v = copy[src[0] & 63u];
dst[0] = address != 0ul ? v : 0u;

// case: a window of a buffer
// absent: OpVariable * Function
uint copy[64];
for (uint i = 0u; i < 64u; i++) copy[i] = src[pushed[0] + i];
dst[0] = copy[src[1] & 63u]; // stores: Load(AccessChain(*,0,IAdd(Load(*),BitwiseAnd(*,63))))

// case: a copy whose source the loop writes
// count: 1 OpVariable * Function
uint copy[256];
for (uint i = 0u; i < 256u; i++) { copy[i] = dst[i]; dst[i] = 0u; }
dst[0] = copy[src[0]];

// case: a window whose offset moves
// count: 1 OpVariable * Function
uint copy[256];
for (uint i = 0u; i < 256u; i++) copy[i] = src[src[i] + i];
dst[0] = copy[src[0]];

// case: a window that is the index twice
// count: 1 OpVariable * Function
uint copy[256];
for (uint i = 0u; i < 256u; i++) copy[i] = src[i + i];
dst[0] = copy[src[0]];

// case: a local source that changes
// count: 2 OpVariable * Function
uint a[40], b[40];
a[src[0]] = 1u;
b = a;
a[src[1]] = 2u;
dst[0] = b[src[2]] + a[src[3]];

// case: a diagonal is no copy
// count: 1 OpVariable * Function
uint copy[64];
[[dont_unroll]] for (uint i = 0u; i < 8u; i++) copy[i] = items[i].table[i];
dst[0] = copy[src[0]];
