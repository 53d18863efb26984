layout(constant_id = 0) const uint BITS = 5u;
layout(constant_id = 1) const bool FANCY = false;
layout(constant_id = 2) const float GAIN = 0.0;
struct Material { uvec2 bits; vec4 color; };
struct Surface { Material m; vec3 normal; uint kinds[2]; };
uint heavy(uint x) { return x % src[7]; }
Material make() { Material m; m.bits = uvec2(BITS, src[0]); m.color = vec4(src[1]); return m; }
Material tinted(Material m) { if (src[2] > 0u) { m.color *= 2.0; return m; } m.color.x = 0.0; return m; }
Material searched(Material m) { for (uint i = 0u; i < src[3]; i++) { m.color.x += src[i]; if (m.color.x > 9.0) return m; } return m; }
uint use(Surface s, uint x) { if ((s.m.bits.x & 2u) != 0u) return heavy(x); return uint(s.m.color.x); }
bool wants(uint x) { if (!FANCY) return false; return src[x] > 1u; }
bool never(uint x) { for (uint i = 0u; i < x; i++) if (FANCY && src[i] > 0u) return true; return false; }
uint flags() { uint f = 0u; if (src[0] > 0u) f |= 1u; if (FANCY) f |= 2u; return f; }
// specialize
// absent: OpUMod

// case: through early returns
Surface s; s.m = tinted(make());
dst[0] = use(s, src[4]) + use(s, src[5]);

// case: through a return in a loop
Surface s; s.m = searched(make());
dst[0] = use(s, src[4]);

// case: an array of surfaces in a loop
Surface s[2];
for (int i = 0; i < 2; i++) s[i].m = make();
for (int i = 0; i < 2; i++) dst[i] = use(s[i], src[i]);

// case: predicates
if (wants(src[0]) || never(src[1])) dst[0] = heavy(src[2]);

// case: a float gain
if (GAIN > 0.0 || abs(GAIN) >= 1.0) dst[0] = heavy(src[2]);

// case: known bits
if ((flags() & 2u) != 0u) dst[0] = heavy(src[2]);

// case: a mask of unknown flags
uint f = src[0] & BITS;
if ((f & 2u) != 0u || (f >> 1u & 1u) == 1u) dst[0] = heavy(src[2]);

// case: bits consumed in a loop
for (uint b = BITS; b != 0u; b &= b - 1u) switch (findLSB(b)) { case 0: dst[0] = 1u; break; case 1: dst[1] = heavy(src[1]) + heavy(src[2]); break; case 2: dst[2] = 3u; }

// case: a vector updated in a loop
uvec2 v = uvec2(BITS, 0u);
for (uint i = 0u; i < src[0]; i++) { v.y += src[i]; if (v.x == 2u) v.y = heavy(v.y); }
dst[0] = v.y;

// case: min with a constant of zero
for (uint i = 0u; i < min(src[0], BITS & 2u); i++) dst[i] = heavy(i);
