// Constant expressions, identities, and vectors that are built only to be taken apart.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "buffers.glsl"

uint mix_in(uint hash, uint word) {
    uint zero = 0u, one = 1u;
    float scale = 2.5;
    uvec4 lanes = uvec4(zero);
    lanes.x = hash * one;
    lanes.y = ~~word | zero;
    lanes.z = uint(floor(abs(-scale) * 4.0));
    lanes.w = uint(int(word)) & ~zero;
    uvec2 pair = lanes.wzyx.xw;
    return !(pair.x == pair.y) ? pair.y * 33u + lanes.y + lanes.z : lanes.z;
}
