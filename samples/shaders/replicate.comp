// Constants whose constituents are all equal.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "buffers.glsl"

const uvec4 weights[4] = uvec4[](uvec4(33u), uvec4(33u), uvec4(33u), uvec4(33u));

uint mix_in(uint hash, uint word) {
    uvec4 lanes = uvec4(hash, word, hash >> 7, word >> 9) * weights[word & 3u] + uvec4(7u);
    return lanes.x ^ lanes.y ^ lanes.z ^ lanes.w;
}
