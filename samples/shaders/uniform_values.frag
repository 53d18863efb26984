#version 450
#extension GL_GOOGLE_include_directive : require
#include "uniform_values.glsl"
layout(location = 0) out uint result;

void main() { result = gather(uint(gl_FragCoord.x) + 128u * uint(gl_FragCoord.y)); }
