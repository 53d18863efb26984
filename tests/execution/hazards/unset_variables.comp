// Reading these is undefined, but games do it. The output must be what the driver alone gives.
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { uint src[]; };
layout(binding = 1) buffer Out { uint dst[]; };
#define ID gl_LocalInvocationIndex
#define RARELY (src[ID] & 7u) == 0u
bool seen;
void look(uint v) { if ((v & 7u) == 0u) seen = true; }

// case: a global flag
look(src[ID]); look(src[ID + 64u]);
dst[ID] = seen ? 1u : 2u;

// case: a local flag
bool found;
if (RARELY) found = true;
dst[ID] = found ? 1u : 2u;

// case: a local number
uint n;
if (RARELY) n = 7u;
dst[ID] = n + 1u;

// case: a member
struct Hit { bool found; uint depth; } hit;
if (RARELY) hit = Hit(true, src[ID + 1u]);
dst[ID] = hit.found ? 1u : 2u;

// case: a table
uint table[4];
for (uint i = 0u; i < (src[ID] & 1u); i++) table = uint[](3u, 5u, 7u, 9u);
dst[ID] = table[ID & 3u] + 1u;

// case: half of a copy
uint copy[8];
[[dont_unroll]] for (uint i = 0u; i < 4u; i++) copy[i] = src[i];
dst[ID] = copy[ID & 7u] + 1u;

// case: a copy of a length that varies
uint copy[8];
for (uint i = 0u; i < (src[ID] & 7u); i++) copy[i] = src[i];
dst[ID] = copy[ID & 7u] + 1u;
