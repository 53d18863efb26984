// What an unset variable holds is the driver's choice, so it never becomes another value.
struct Light { uint kind, radius; };
layout(binding = 2) uniform Scene { Light lights[64]; uint count; };
const uint ODD[4] = uint[](3u, 5u, 7u, 9u);
uint level;
void raise(uint v) { if (v == 0u) level = 7u; }
uint scaled(uint v) { return src[v] * level + src[v + 1u] * level + src[v + 2u]; }

// case: a local that one path sets
// expect: OpUndef
// fired: -select
uint n;
if (src[0] == 0u) n = 7u;
dst[0] = n;

// case: a local that a loop may set
// expect: OpUndef
uint n;
for (uint i = 0u; i < src[0]; i++) n = 7u;
dst[0] = n;

// case: a member that one path sets
// stores: CompositeExtract(*)
Light light;
if (src[0] == 0u) light = Light(7u, src[1]);
dst[0] = light.kind;

// case: lanes that are never set
// stores: Bitcast(Dot(VectorShuffle(*,Undef(),1,0,6,7),*))
vec4 whole = unpackUnorm4x8(src[0]), part;
part.xy = whole.yx;
dst[0] = floatBitsToUint(dot(part, whole));

// case: a global that a function may set
// passes: -inline
// expect: OpLoad %uint %level
raise(src[0]);
dst[0] = level;

// case: a global that is set after a call reads it
// passes: -inline
// expect: OpLoad %uint %level
dst[0] = scaled(0u);
level = 7u;
dst[1] = scaled(1u);

// case: a global that is set first is its constant
// passes: -inline
// absent: %level
level = 7u;
dst[0] = scaled(0u) + scaled(1u);

// case: a table that a loop may fill
// fired: -copies
uint table[4];
for (uint i = 0u; i < src[0]; i++) table = ODD;
dst[0] = table[src[1]];

// case: a copy that a loop may make
// fired: -copies
Light copy[64];
for (uint i = 0u; i < src[0]; i++) copy = lights;
dst[0] = copy[src[1]].kind;

// case: a copy that is read before it is made
// fired: -copies
Light copy[64];
dst[0] = copy[src[1]].kind;
copy = lights;
dst[1] = copy[src[2]].kind;

// case: two elements of a copy
// fired: -copies
Light copy[64];
copy[0] = lights[0]; copy[1] = lights[1];
dst[0] = copy[src[1]].kind;

// case: all of a copy but its last element
// fired: -copies
Light copy[64];
for (uint i = 0u; i < 63u; i++) copy[i] = lights[i];
dst[0] = copy[src[1]].kind;

// case: a member that is not copied
// fired: -copies
Light copy[64];
for (uint i = 0u; i < 64u; i++) copy[i].radius = lights[i].radius;
dst[0] = copy[src[1]].kind;

// case: a counted copy that is read anywhere
// fired: -copies
Light copy[64];
for (uint i = 0u; i < count; i++) copy[i] = lights[i];
dst[0] = copy[src[1]].kind;

// case: a counted copy that is read one further
// fired: -copies
Light copy[64];
for (uint i = 0u; i < count; i++) copy[i] = lights[i];
for (uint j = 0u; j <= count; j++) dst[j] = copy[j].kind;

// case: a counted copy that starts at 1
// fired: -copies
Light copy[64];
for (uint i = 1u; i < count; i++) copy[i] = lights[i];
for (uint j = 0u; j < count; j++) dst[j] = copy[j].kind;

// case: a counted copy that steps by 2
// fired: -copies
Light copy[64];
for (uint i = 0u; i < count; i += 2u) copy[i] = lights[i];
for (uint j = 0u; j < count; j++) dst[j] = copy[j].kind;

// case: a counted copy that skips rounds
// fired: -copies
Light copy[64];
for (uint i = 0u; i < count; i++) if (src[i] > 0u) copy[i] = lights[i];
for (uint j = 0u; j < count; j++) dst[j] = copy[j].kind;

// case: a counted copy that may stop early
// fired: -copies
Light copy[64];
for (uint i = 0u; i < count && src[i] > 0u; i++) copy[i] = lights[i];
for (uint j = 0u; j < count; j++) dst[j] = copy[j].kind;

// case: a counted copy that leaves a member out
// fired: -copies
Light copy[64];
for (uint i = 0u; i < count; i++) copy[i].radius = lights[i].radius;
for (uint j = 0u; j < count; j++) dst[j] = copy[j].kind;

// case: a counted copy that has a bound that changes
// fired: -copies
Light copy[64];
for (uint i = 0u; i < dst[9]; i++) copy[i] = lights[i];
for (uint j = 0u; j < dst[9]; j++) dst[j] = copy[j].kind;
