// The bits must be those that the driver gives without Hone, which the whole rewrite would move.
// by-default
#version 450
layout(local_size_x = 64) in;
layout(binding=0) readonly buffer A { uint src[]; };
layout(binding=1) buffer B { vec4 dst[]; };
const float PI = 3.14159265359;
float unit(uint i) { return float((src[i & 1023u] * 2654435761u + i * 40503u) >> 8) / 16777216.0; }
vec3 unit3(uint i) { return vec3(unit(i), unit(i + 1u), unit(i + 2u)); }
vec3 dir(uint i) { return normalize(unit3(i) * 2.0 - 1.0 + vec3(0.0, 0.0, 1.5)); }

layout(constant_id=0) const int TARGETS = 3;
float key(float t, float a, float b, float c, float d) { return 0.5*(2.0*b+(c-a)*t+(2.0*a-5.0*b+4.0*c-d)*t*t+(3.0*b-a-3.0*c+d)*t*t*t); }
void main() { uint i = gl_LocalInvocationIndex; float t = unit(1000u), w[3]; w[0] = key(t,0.0,0.2,0.9,1.0); w[1] = key(t,1.0,0.7,0.1,0.0); w[2] = key(t,0.3,0.3,0.6,0.2);
 vec3 p = unit3(i*12u); for (int k = 0; k < TARGETS; k++) p += w[k]*(unit3(i*12u+3u+uint(k)*3u)-0.5)*0.1; dst[i] = vec4(p,1); }
