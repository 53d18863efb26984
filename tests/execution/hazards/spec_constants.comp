// A specialization constant is unknown until the pipeline is made, as a value, array length, loop bound
// or condition. Run with defaults, and with ids 0..3 set to 7, 0, -20, 11 (id 0 must be in 1..16).
// spec: 0=7 1=false 2=-20 3=11
#version 450
layout(local_size_x = 64) in;
layout(set = 0, binding = 0, std430) readonly buffer In { uint src[1024]; };
layout(set = 0, binding = 1, std430) buffer Out { uint dst[1024]; };

layout(constant_id = 0) const uint COUNT = 3u;
layout(constant_id = 1) const bool ENABLED = true;
layout(constant_id = 2) const int BIAS = 0;
layout(constant_id = 3) const uint TWIN = 3u;
const uint DOUBLED = COUNT * 2u + 1u;
const int HALVED = BIAS >> 1;
const uint CHOSEN = ENABLED ? COUNT : TWIN;
const uvec2 BOTH = uvec2(COUNT, TWIN);

shared uint table[DOUBLED];

void main() {
    uint id = gl_LocalInvocationIndex, o = id * 16u, x = src[id];
    uint scratch[COUNT];
    uint three[3] = uint[](1u, 2u, 3u);
    for (uint i = 0u; i < COUNT; i++) scratch[i] = x + i;
    if (id < DOUBLED) table[id] = x;
    barrier();
    dst[o + 0u] = scratch[id % COUNT] + three[id % 3u];
    dst[o + 1u] = scratch[0] + uint(scratch.length());
    dst[o + 2u] = table[id % DOUBLED];
    if (ENABLED) dst[o + 3u] = x; else dst[o + 4u] = x;
    dst[o + 5u] = x + uint(BIAS);
    dst[o + 6u] = uint(HALVED);
    dst[o + 7u] = x * COUNT - x * TWIN + x * 3u;
    dst[o + 8u] = CHOSEN + BOTH[id & 1u];
    switch (TWIN) { case 3u: dst[o + 9u] = 1u; break; default: dst[o + 9u] = 2u; }
}
