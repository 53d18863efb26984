// The application enables nothing: with +replicate the layer turns the feature on itself.
// passes: +replicate
// extension: VK_EXT_shader_replicated_composites
// fired: replicate
// spec: 0=11
layout(local_size_x = 64) in;
layout(constant_id = 0) const uint SEED = 6u;
const uvec3 seeded = uvec3(SEED, SEED, SEED);
const uvec2 nested[2][3] = uvec2[][](uvec2[](uvec2(4u), uvec2(4u), uvec2(4u)), uvec2[](uvec2(4u), uvec2(4u), uvec2(4u)));
const uint nearly[3] = uint[](9u, 9u, 8u);
void main() {
    uint id = gl_LocalInvocationIndex, x = src[id];
    uvec3 v = uvec3(x, x >> 3, id) * seeded + uvec3(7u);
    i16vec2 narrow = i16vec2(v.xy) * i16vec2(-3);
    dst[id * 16u] = v[x % 3u] + uint(narrow[x & 1u]);
    dst[id * 16u + 1u] = nested[x & 1u][x % 3u][id & 1u] + nearly[x % 3u];
}
