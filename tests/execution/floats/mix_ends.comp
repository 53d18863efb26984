// The bits must be those that the driver gives without Hone, which the whole rewrite would move.
// by-default
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer I { uint src[]; };
layout(binding = 1) buffer O { uint dst[]; };
void main() {
    uint id = gl_LocalInvocationID.x;
    float low = 0.3, high = 0.7;
    dst[id] = floatBitsToUint(mix(low, high, float(src[id] & 0xffffu) / 65536.0));
}
