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

layout(constant_id=0) const float DT = 0.016;
layout(constant_id=1) const int STEPS = 4;
layout(constant_id=2) const float DRAG = 0.98;
struct P { vec3 p, v; };
void integrate(inout P s, float dt) { s.v += vec3(0,-9.81,0)*dt; s.v *= DRAG; s.p += s.v*dt; if (s.p.y < 0.0) { s.p.y = -s.p.y; s.v.y *= -0.6; } }
void main() { uint i = gl_LocalInvocationIndex; P s = P(unit3(i*8u), unit3(i*8u+3u)*10.0-5.0);
 for (int k = 0; k < STEPS; k++) integrate(s, DT/float(STEPS)); dst[i] = vec4(s.p,1); dst[i+64u] = vec4(s.v,0); }
