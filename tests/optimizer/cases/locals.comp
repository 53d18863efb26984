struct Light { vec2 place; uint kind[2]; };
struct Mixed { uint count; uint items[40]; };

// case: structs, arrays, matrices and vectors become values
// absent: OpVariable * Function
// fired: +split, +ssa
Light l; mat2 m; u8vec4 v;
l.kind[1] = 3u; l.place.y = 4.0; m[1][0] = 5.0; v.z = uint8_t(6);
Light copy = l;
dst[0] = copy.kind[1] + uint(copy.place.y + m[1][0]) + v.z; // stores: 18

// case: a member is split from an array that must stay
// count: 1 OpVariable * Function
Mixed m;
m.count = 5u;
m.items[src[0]] = 1u;
dst[0] = m.count; // stores: 5
dst[1] = m.items[src[1]];

// case: a dynamic index may hit any element
uint a[40];
a[0] = 1u;
a[src[0]] = 2u;
dst[0] = a[0]; // stores: Load(AccessChain(%a,0))

// case: a store is forwarded past one to another element
uint a[40];
a[src[0]] = 2u;
a[0] = 7u;
a[1] = 8u;
dst[0] = a[0]; // stores: 7
dst[1] = a[src[1]];

// case: an array that is never read goes
// absent: OpVariable * Function
uint a[40];
for (uint i = 0u; i < src[0]; i++) a[i] = i;

// case: phis read at the same moment
// count: 3 OpPhi
uint a = 1u, b = 2u;
for (uint i = 0u; i < src[0]; i++) { uint t = a; a = b; b = t; }
dst[0] = a; // stores: Phi(1,*,Phi(2,*

// case: a copy is a snapshot
uint a[4] = uint[](1u, 2u, 3u, 4u), b[4] = a;
a[2] = 9u;
dst[0] = b[2] * 10u + a[2]; // stores: 39

// case: frexp and modf write through their pointers
float whole = 2.0;
int exponent = 3;
dst[1] = uint(modf(uintBitsToFloat(src[0]), whole) + frexp(uintBitsToFloat(src[1]), exponent));
dst[0] = uint(whole) + uint(exponent); // stores: IAdd(ConvertFToU(*),Bitcast(*))

// case: a store is live though the pointer that reads it was formed earlier
// count: 4 OpStore
uint a[2] = uint[2](src[0], src[1]);
dst[1] = a[1];
a[src[2]] = 7u;
dst[0] = a[1];
