// The built-ins that lower-math expands. Each result is the bits of a float sum.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "buffers.glsl"

uint mix_in(uint sum, uint word) {
    float x = float(word >> 22) / 1024.0;
    return floatBitsToUint(uintBitsToFloat(sum) + inversesqrt(x + 1.0) + tan(x) + tanh(4.0 * x));
}
