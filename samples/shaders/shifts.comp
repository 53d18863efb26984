// Shifts by zero, and shifts of constants.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "buffers.glsl"

uint mix_in(uint hash, uint word) {
    int none = 0, mask = 65535;
    ivec3 lanes = ivec3(1, -1, 127), counts = ivec3(31, 16, 13);
    ivec3 moved = (lanes << counts) >> counts;
    uint high = uint(mask << 17);
    return (hash << none) * 33u + ((word >> none) ^ high) + uint(moved.x + moved.y + moved.z);
}
