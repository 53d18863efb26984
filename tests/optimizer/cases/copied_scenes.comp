struct Light { vec4 place; vec3 color; float radius; };
struct Scene { Light lights[32]; uint count; };
layout(binding = 2) uniform U { Scene scene; mat4 bones[64]; };
layout(binding = 3) readonly buffer B { Scene scenes[]; };
layout(binding = 4) readonly buffer A { uint table[256]; } arrays[4];
layout(push_constant) uniform Push { uint k; };
const uint T[32] = uint[](1,2,3,4,5,6,7,8,9,0,1,2,3,4,5,6,7,8,9,0,1,2,3,4,5,6,7,8,9,0,1,2);
Scene global;
uint G[32] = uint[](1,2,3,4,5,6,7,8,9,0,1,2,3,4,5,6,7,8,9,0,1,2,3,4,5,6,7,8,9,0,1,2);
Scene fetch(uint i) { return scenes[i]; }
void load(out Scene s) { s = scene; }
float sum(Scene s) { float t = 0.0; for (uint i = 0u; i < s.count; i++) t += s.lights[i].radius; return t; }
float outer(const Scene s) { return sum(s) * s.lights[src[0]].place.x; }
float from_global(uint i) { float t = 0.0; for (uint j = 0u; j < i; j++) t += global.lights[j].radius * src[j]; return t; }
uint pick(uint t[32], uint i) { return t[i] + t[i >> 8u]; }

// case: a global copy that a shared function reads
// absent: OpVariable %_ptr_@(Function|Private)_Scene* @(Function|Private)
global = scene;
dst[0] = uint(from_global(src[0]) + from_global(src[1]) + from_global(src[2]));
