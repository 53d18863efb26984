#version 450
layout(local_size_x = 64) in;
struct Light { uvec2 position; uint weights[6]; };
layout(binding = 0) readonly buffer In { Light lights[32]; uint src[72]; };
layout(binding = 1) buffer Out { uint rows[64][4][4]; };
layout(push_constant) uniform Push { Light pushed; };
const uint primes[8] = uint[](2u, 3u, 5u, 7u, 11u, 13u, 17u, 19u);
#define ID gl_LocalInvocationIndex
#define RESULT rows[ID][0]
uint weigh(Light light, uint i) { return light.weights[i % 6u] * 3u + light.position.y; }
uint pick(uint table[8], uint i) { return table[i & 7u]; }
// push: 0=5 4=6 8=70 12=71 16=72 20=73 24=74 28=75

// case: an array from a buffer
// fired: copies
uint table[72] = src, h = ID;
for (uint k = 0u; k < 8u; k++) h = h * 33u + table[(h + k) % 72u];
RESULT[0] = h;

// case: structs from a buffer and push constants, and a constant table, passed by value
// fired: copies
RESULT[0] = weigh(lights[ID & 31u], src[ID]);
RESULT[1] = weigh(pushed, src[ID]);
RESULT[2] = pick(primes, src[ID]);

// case: member-wise copies
// spirv: 1.3
// fired: copies
Light light = lights[ID & 31u];
RESULT[0] = light.weights[src[ID] % 6u];
RESULT[1] = weigh(pushed, src[ID]);

// case: a copy is a snapshot
for (uint i = 0u; i < 4u; i++) rows[ID][1][i] = src[ID + i];
uint before[4] = rows[ID][1];
rows[ID][1][src[ID] & 3u] = 7u;
RESULT[0] = before[src[ID] & 3u];
for (uint i = 0u; i < 3u; i++) {
    RESULT[1] += before[(src[ID] + i) & 3u];
    before = rows[ID][1];
    rows[ID][1][(src[ID] + i + 1u) & 3u] += i + 1u;
}

// case: a copy that is changed, or whose index is
uint i = ID & 31u;
Light light = lights[i], other = lights[i];
i = src[ID] & 31u;
if (i > 9u) other.weights[i % 6u] = 1u;
RESULT[0] = light.weights[i % 6u];
RESULT[1] = other.weights[ID % 6u];

// case: a counted copy, read as far as it goes
// fired: copies
uint table[72], count = src[ID] % 72u, h = ID;
for (uint i = 0u; i < count; i++) table[i] = src[i];
for (uint i = 0u; i < count; i++) h = h * 33u + table[i];
RESULT[0] = h;
