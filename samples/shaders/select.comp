// Branches that only choose a value.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "buffers.glsl"

uint mix_in(uint hash, uint word) {
    uint factor, addend;
    if ((word & 1u) != 0u) factor = 33u; else factor = 31u;
    if (hash < word) addend = word; else addend = hash;
    return hash * factor + addend;
}
