// Each case switches off every use of heavy().
// specialize
// absent: OpUMod
layout(constant_id = 0) const uint BITS = 5u;
layout(constant_id = 1) const int LIGHTS = 3;
struct Config { uint bits; bool fog; float gain; uint modes[4]; };
Config config;
uint heavy(uint x) { return x % src[7]; }
bool has(Config c, uint bit) { return (c.bits & bit) != 0u; }
void set_up(out Config c) { c.bits = BITS; c.fog = BITS > 9u; c.gain = uintBitsToFloat(src[3]); for (int i = 0; i < 4; i++) c.modes[i] = BITS >> i & 1u; }
void apply(inout Config c, inout uint x) { if (has(c, 2u)) x = heavy(x); if (c.fog) { x = heavy(x + 1u); return; } c.gain *= 2.0; }
uint first_mode(Config c) { for (int i = 0; i < 4; i++) if (c.modes[i] == 0u) return i; return heavy(3u); }
uint layer(int i, uint x) { if ((BITS >> i & 8u) != 0u) return heavy(x); return x + src[i]; }

// case: bits in an inout struct, in a loop
Config c; set_up(c); uint x = src[0];
for (uint i = 0u; i < src[1]; i++) apply(c, x);
dst[0] = x + uint(c.gain);

// case: bits in a Private struct
set_up(config); uint x = src[0];
apply(config, x); apply(config, x);
dst[0] = x + first_mode(config);

// case: a counter picks the bits
uint x = src[0];
for (int i = 0; i < LIGHTS; i++) x = layer(i, x);
dst[0] = x;

// case: a counter indexes a table of features
uint x = src[0];
uint on[3] = uint[](BITS & 2u, BITS & 8u, BITS & 16u);
for (int i = 0; i < 3; i++) if (on[i] != 0u) x = heavy(x);
dst[0] = x;

// case: a known false and an unknown
uint x = src[0];
for (uint i = 0u; i < src[1]; i++) { if (src[i] > 1u && BITS > 9u) x = heavy(x); if ((src[i] & BITS & 2u) != 0u) x = heavy(x); }
dst[0] = x;
