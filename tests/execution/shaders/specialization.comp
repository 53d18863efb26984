#define ID gl_LocalInvocationIndex
#define OUT(slot) dst[ID * 16u + slot]

// case: every width, and operations on them
// spec: 0=true 1=-128 2=0xFFFE 3=-7 4=0x8000000100000003 5=2.5 6=0xC008000000000000 7=0x3E00
layout(local_size_x = 64) in;
layout(constant_id = 0) const bool FLAG = false;
layout(constant_id = 1) const int8_t TINY = int8_t(3);
layout(constant_id = 2) const uint16_t SHORT = uint16_t(4);
layout(constant_id = 3) const int PLAIN = 5;
layout(constant_id = 4) const int64_t LONG = 6l;
layout(constant_id = 5) const float SINGLE = 0.5;
layout(constant_id = 6) const double DOUBLE = 0.25lf;
layout(constant_id = 7) const float16_t HALF = 2.0hf;
const ivec3 MIXED = ivec3(PLAIN, 1, PLAIN >> 1);
const int DERIVED = FLAG && PLAIN < 0 ? MIXED.z * int(TINY) : PLAIN / 2;
void main() {
    OUT(0u) = src[ID] + uint(int(TINY)) + uint(SHORT);
    OUT(1u) = uint(LONG >> 32) ^ uint(LONG);
    OUT(2u) = uint(DERIVED + MIXED[ID % 3u]);
    OUT(3u) = floatBitsToUint(SINGLE) + floatBitsToUint(float(DOUBLE)) * 3u + floatBitsToUint(float(HALF)) * 5u;
}

// case: array lengths and the workgroup size
// spec: 0=48 1=5
layout(local_size_x = 32, local_size_x_id = 0) in;
layout(constant_id = 1) const uint COUNT = 2u;
shared uint exchange[gl_WorkGroupSize.x];
void main() {
    uint history[COUNT + 1u];
    for (uint i = 0u; i <= COUNT; i++) history[i] = src[ID + i];
    exchange[ID] = history[src[ID] % (COUNT + 1u)];
    barrier();
    OUT(0u) = exchange[(ID + 1u) % gl_WorkGroupSize.x] + gl_WorkGroupSize.x;
}

// case: feature bits carried in a struct through nested calls
// spec: 0=5 1=3
layout(local_size_x = 64) in;
layout(constant_id = 0) const uint FEATURES = 2u;
layout(constant_id = 1) const uint STEPS = 0u;
struct Material { uint features, steps; };
bool has(Material material, uint bit) { return (material.features & bit) != 0u; }
uint stir(Material material, uint x) {
    if (!has(material, 1u)) return x + 1u;
    for (uint i = 0u; i < material.steps; i++) x = x * 1664525u + i;
    return has(material, 2u) ? ~x : x;
}
uint shade(Material material, uint x) {
    if (has(material, 4u)) { material.features ^= 2u; x = stir(material, x); }
    return stir(material, x);
}
void main() {
    OUT(0u) = shade(Material(FEATURES, STEPS), src[ID]);
    OUT(1u) = shade(Material(FEATURES >> 1, 2u), src[ID]);
}
