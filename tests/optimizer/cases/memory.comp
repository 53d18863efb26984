#extension GL_EXT_buffer_reference : require
layout(binding = 2) buffer Other { uint other[4]; };
layout(binding = 3) restrict buffer Apart { uint apart[4]; };
layout(binding = 4) uniform Settings { uint setting; };
layout(binding = 5) buffer Many { uint cell; } many[2];
layout(buffer_reference) buffer Far { uint far; };
layout(push_constant) uniform Push { Far near; };
layout(binding = 6, r32ui) uniform uimageBuffer texels;
shared uint tile[4];
void touch() { dst[src[9]] = 1u; }

// case: loads merge
// count: 1 OpLoad
// fired: +memory
dst[1] = dst[0];
dst[2] = dst[0];

// case: a store through another buffer may alias
// count: 2 OpLoad
uint x = dst[0];
other[1] = 1u;
dst[2] = x + dst[0];

// case: so may one through another descriptor of an array
// count: 2 OpLoad
uint x = many[0].cell;
many[1].cell = 1u;
dst[2] = x + many[0].cell;

// case: so may one through an address
// count: 3 OpLoad
// expect: OpStore * Aligned 16
uint x = dst[0];
near.far = 1u;
dst[2] = x + dst[0];

// case: Restrict, uniform buffers and shared memory do not alias
// count: 2 OpLoad
uint x = dst[0] + setting;
apart[0] = 1u;
tile[0] = 2u;
dst[2] = x + dst[0];
dst[3] = setting;

// case: calls, atomics and barriers invalidate loads
// passes: -inline
// count: 5 OpLoad
uint x = other[0];
touch();
x += other[0];
atomicAdd(dst[0], 1u);
x += other[0];
barrier();
dst[2] = x + other[0];

// case: a back edge invalidates loads
// count: 2 OpLoad
uint x = dst[0];
for (uint i = 0u; i < x; i++) dst[0] = dst[0] + i;

// case: a store on one path invalidates loads
// count: 2 OpLoad
if (dst[0] > 1u) dst[0] = 7u;
dst[1] = dst[0];

// case: shared memory is forwarded, but not past a barrier
tile[0] = 7u;
dst[0] = tile[0] + 1u; // stores: 8
barrier();
dst[1] = tile[0];      // stores: Load(AccessChain(%tile,0))

// case: an overwritten store goes
// count: 1 OpStore
dst[0] = 1u;
dst[0] = 2u; // stores: 2

// case: a store that an alias, a barrier or an atomic may see stays
// count: 5 OpStore
dst[0] = 1u;
uint x = other[1];
dst[0] = 2u;
memoryBarrierBuffer();
dst[0] = 3u;
atomicAdd(other[0], 1u);
dst[0] = 4u;
dst[1] = x;

// case: under robust access a store may be dropped, so it is not forwarded
uint i = src[0];
other[i] = 7u;
dst[0] = other[i]; // stores: Load(AccessChain(*,0,Load(*)))

// case: an access is no proof that its index is in range
// expect: OpULessThan
uint i = src[0], x = other[i];
if (i < 4u) dst[0] = x;

// case: an image store may alias a buffer
// count: 2 OpLoad %uint
uint x = other[0];
imageStore(texels, 0, uvec4(1));
dst[0] = x + other[0];
