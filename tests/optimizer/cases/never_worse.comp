// case: a variable that few cases of a switch write stays in memory
// expect: OpVariable * Function
// count: 1 OpPhi
uint a = src[0], b = src[1];
for (uint pc = 0; pc < src[2]; pc++) {
    switch (src[pc]) {
    case 0: a += b; break;
    case 1: b ^= a; break;
    case 2: dst[1] = a; break;
    case 3: dst[2] = b; break;
    }
}

// case: one that most cases write is promoted
// absent: OpVariable * Function
uint a = src[0];
switch (src[1]) {
case 0: a += 3; break;
case 1: a ^= 5; break;
case 2: a *= 7; break;
case 3: dst[2] = a; break;
}
dst[0] = a;

// case: so is the first kind, once the switch is decided
// spec: 0=1
// absent: OpVariable * Function
layout(constant_id = 0) const uint MODE = 0;
void main() {
    uint a = src[0];
    switch (MODE) {
    case 0: dst[1] = 1; break;
    case 1: a ^= 5; break;
    case 2: dst[2] = 2; break;
    case 3: dst[3] = 3; break;
    }
    dst[0] = a;
}

// case: a loop carries only the lanes that it writes
// fired: +components
// absent: OpPhi %v4uint
uvec4 c = uvec4(src[0], src[1], src[2], src[3]);
for (uint k = 0; k < (c.y & 3); k++)
    c.z += src[c.x + k];
dst[0] = c.x ^ c.y ^ c.z ^ c.w;

// case: or the whole vector, if it writes them all
// expect: OpPhi %v2uint
uvec2 c = uvec2(src[0], src[1]);
for (uint k = 0; k < src[2]; k++)
    c = c.yx * c + 1;
dst[0] = c.x ^ c.y;

// case: a nested struct that is often copied whole is not split
// fired: -split
struct S0 { uint a, b, c, d, e, f, g, h; };
struct S1 { S0 a, b, c, d, e, f, g, h; };
struct S2 { S1 a, b, c, d, e, f, g, h; };
#define STEP(to, from, n) from.a.b.c = src[n]; if (src[n + 1] > 9) to = from; dst[n] = to.a.b.d;
#define STEPS(n) STEP(x, y, n) STEP(y, x, n + 2) STEP(x, y, n + 4) STEP(y, x, n + 6)
void main() {
    S2 x, y;
    STEPS(0) STEPS(8) STEPS(16)
}

// case: two arms of vector arithmetic stay arms
// fired: -select
uvec3 v = uvec3(src[0], src[1], src[2]);
if (src[3] > 4) v *= 3; else v += 5;
dst[0] = v.x ^ v.y ^ v.z;

// case: a uniform matrix is loaded for each use
// count: 2 OpLoad %mat4v4float
layout(binding = 2) uniform Camera { mat4 view; };
void main() {
    dst[0] = uint((view * vec4(src[0])).x);
    dst[1] = uint((vec4(src[1]) * view).y);
}

// case: a later break that hands a value on keeps its arm
// count: 1 OpSelectionMerge
uint found = 0;
for (uint i = 0; i < src[0]; i++)
    if (src[i] == 7) { found = 1; break; }
dst[0] = found;

// case: a variable that a case hands to the next by falling through stays in memory
// expect: OpVariable * Function
uint a = src[0];
switch (src[1]) {
case 0: a += 3;
case 1: a ^= 5; break;
case 2: a *= 7; break;
}
dst[0] = a;

// case: a function that returns from a loop is not inlined for nothing
// fired: -inline
uint find(uint x) {
    for (uint i = 0; i < 9; i++) if (src[i] == x) return i;
    return 9;
}
void main() { dst[0] = find(src[10]); }

// case: an array that a callee indexes is read in place, and its loop stays
// fired: +copies, -unroll, -split
// count: 1 OpVariable * Function
uint pick(uint words[20], uint at) { return words[at % 20]; }
void main() {
    uint table[20], sum = 0;
    for (uint i = 0; i < 20; i++) table[i] = src[i] * 3;
    for (uint i = 0; i < src[20]; i++) sum += pick(table, sum);
    dst[0] = sum;
}

// case: so is one that is filled without a loop
// fired: +copies, -split
// absent: OpCompositeConstruct
#define FILL(i) table[i] = src[i] * 3; table[i + 1] = src[i] * 5; table[i + 2] = src[i] * 7;
uint pick(uint words[18], uint at) { return words[at % 18]; }
void main() {
    uint table[18], sum = 0;
    FILL(0) FILL(3) FILL(6) FILL(9) FILL(12) FILL(15)
    for (uint i = 0; i < src[20]; i++) sum += pick(table, sum);
    dst[0] = sum;
}

// case: one that the callee walks with a counter still becomes scalars
// absent: OpVariable * Function
uint fold(uint words[20], uint sum) {
    for (uint i = 0; i < 20; i++) sum = sum * 7 + words[i];
    return sum;
}
void main() {
    uint table[20];
    for (uint i = 0; i < 20; i++) table[i] = src[i] * 3;
    dst[0] = fold(table, src[20]);
}
