// Clamps spelled as two comparisons and two selections.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "buffers.glsl"

uint mix_in(uint hash, uint word) {
    int number = int(word), raised = -1000 < number ? number : -1000;
    uint size = hash >> 12, least = 16u < size ? size : 16u;
    float fraction = float(word >> 20) / 2048.0, lit = 0.25 < fraction ? fraction : 0.25;
    return hash * 33u + uint(raised < 1000 ? raised : 1000) + (least < 65536u ? least : 65536u) +
           floatBitsToUint(lit < 0.75 ? lit : 0.75);
}
