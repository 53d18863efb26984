// Ways in which a large struct or array comes to be copied.
// absent: OpVariable * Function
struct Light { vec4 place; vec3 color; float radius; };
struct Scene { Light lights[32]; uint count; };
layout(binding = 2) uniform U { Scene scene; mat4 bones[64]; };
layout(binding = 3) readonly buffer B { Scene scenes[]; };
layout(binding = 4) readonly buffer A { uint table[256]; } arrays[4];
layout(push_constant) uniform Push { uint k; };
Scene fetch(uint i) { return scenes[i]; }
void load(out Scene s) { s = scene; }
float sum(Scene s) { float t = 0.0; for (uint i = 0u; i < s.count; i++) t += s.lights[i].radius; return t; }
float outer(const Scene s) { return sum(s) * s.lights[src[0]].place.x; }

// case: a return value
Scene s = fetch(k);
dst[0] = uint(s.lights[src[0]].radius);

// case: an out parameter
Scene s; load(s);
for (uint i = 0u; i < s.count; i++) dst[i] = uint(s.lights[i].radius);

// case: nested by value, twice
dst[0] = uint(outer(scene) + outer(scenes[k]));

// case: nested by value, before SPIR-V 1.4
// spirv: 1.0
dst[0] = uint(outer(scene) + outer(scenes[k]));

// case: matrices
mat4 m[64] = bones;
dst[0] = uint((m[src[0]] * vec4(1)).x);

// case: from an array of descriptors
uint t[256] = arrays[k].table;
dst[0] = t[src[0]];

// case: a copy in a loop over scenes
float t = 0.0;
for (uint i = 0u; i < k; i++) { Scene s = scenes[i]; t += s.lights[src[i]].radius; }
dst[0] = uint(t);

// case: a copy of a copy
Scene s = scene; Light l[32] = s.lights;
dst[0] = uint(l[src[0]].radius);

// case: a copy whose scalar member is changed
Scene s = scene;
s.count = min(s.count, 8u);
dst[0] = uint(sum(s));

// case: a member-wise copy in a loop
Light l[32];
for (uint i = 0u; i < 32u; i++) { l[i].place = scene.lights[i].place; l[i].radius = scene.lights[i].radius; }
dst[0] = uint(l[src[0]].radius);

// case: an element-wise copy of structs, read as far as it goes
Light l[32];
for (uint i = 0u; i < scene.count; i++) l[i] = scene.lights[i];
for (uint i = 0u; i < scene.count; i++) dst[i] = uint(l[i].radius);

// case: the same with a signed count and a tested index, before SPIR-V 1.4
// spirv: 1.0
Light l[32];
int count = int(src[1]), j = int(src[0]);
for (int i = 0; i < count; i++) l[i] = scene.lights[i];
if (j < count) dst[0] = uint(l[j].radius);

// case: a copy in a loop, under a test in an outer loop
for (uint n = 0u; n < k; n++) {
    if (src[n] == 0u) continue;
    Light l[32];
    [[dont_unroll]] for (uint i = 0u; i < 32u; i++) l[i] = scene.lights[i];
    for (uint i = 0u; i < k; i++) if (src[i] > 1u) dst[i] = uint(l[src[i]].radius);
}
