// The bits must be those that the driver gives without Hone, which the whole rewrite would move.
// by-default
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { uint src[1024]; };
layout(binding = 1) buffer Out { float dst[1024]; };
shared float tile[64];
void main() {
    uint i = gl_LocalInvocationIndex, q = src[i] & 0xffffu;
    float x = float(q) * 0.001 + float(src[i + 64] & 255u);
    tile[i] = x * 0.9;
    dst[i] = tile[min(i, 63u)] * 0.7;
}
