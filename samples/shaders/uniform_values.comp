#version 450
#extension GL_GOOGLE_include_directive : require
#include "uniform_values.glsl"
layout(local_size_x = 64) in;
layout(set = 0, binding = 1) buffer Out { uint dst[1024]; };

void main() { dst[gl_LocalInvocationIndex] = gather(gl_LocalInvocationIndex); }
