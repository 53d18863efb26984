// Which words of uniform buffers can be guarded, and what a guard makes of the shader.
struct Extent { uint width, height; };
layout(binding = 2) uniform Sizes { uint count, mode, stride; float gain; Extent extent; uvec4 rows[2]; } u;
layout(binding = 3) uniform Many { uint count; } many[2];
layout(push_constant) uniform Push { uint divisor; uint16_t narrow; } push;
uint scramble(uint x) { x = x * 3u + src[x]; x ^= src[x] * 5u; x += src[x] >> 3u; dst[x] = x; return x % u.extent.height; }

// case: a bound and a divisor are decisive, and a stride is not
// words: 0.2+0! 0.2+8 push+0!
uint stride = u.stride;
for (uint i = 0u; i < u.count; i++) dst[i] = src[i * stride] / push.divisor;

// case: one lane of an array of vectors, through a cast
// words: 0.2+56!
dst[0] = uint(int(src[0]) / ivec4(u.rows[1]).z);

// case: a member of a nested struct, in a helper with several calls
// words: 0.2+20!
// guard: 0.2+20=8
// count: 3 OpUMod * %uint_8
dst[0] = scramble(src[0]) + scramble(src[1]) + scramble(src[2]);

// case: an index into a local array
// words: 0.2+4!
uint a[8] = {src[0], src[1], src[2], src[3], src[4], src[5], src[6], src[7] + 1u};
dst[0] = a[u.mode & 7u];

// case: words at varying addresses, behind an array of descriptors, or of other widths do not count
// words: none
dst[0] = src[0] / u.rows[src[1] & 1u].x / many[1].count / uint(push.narrow);

// case: the folded copy and the original both stay
// guard: 0.2+4=0
// fired: +guard
// count: 1 Sin
// count: 2 OpStore
// expect: OpIEqual * %uint_0
uint x = src[0];
if (u.mode == 1u) { for (uint i = 0u; i < src[1]; i++) x = floatBitsToUint(sin(float(x))); }
dst[0] = x;

// case: each guard has its own copy
// guard: push+0=3
// guard: push+0=5 0.2+8=2
// count: 3 OpUDiv
// expect: OpUDiv * %uint_3
// expect: OpUDiv * %uint_5
dst[0] = src[u.stride] / push.divisor;

// case: a guard on words that the shader does not read changes nothing
// guard: 0.2+4=0 1.2+0=7
// fired: -guard
dst[0] = src[0] / u.count;

// case: the pass can be switched off
// passes: -guard
// guard: 0.2+0=7
// count: 1 OpUDiv
dst[0] = src[0] / u.count;

// case: words that shape floats are not guarded at level safe, whoever asks
// guard: 0.2+0=3 0.2+12=0x3f800000
// words: none
// fired: -guard
float x = uintBitsToFloat(src[0]);
for (uint i = 0u; i < u.count; i++) x *= u.gain;
dst[0] = floatBitsToUint(x);

// case: nor is a word that is cast to a float
// words: 0.2+32!
dst[0] = floatBitsToUint(uintBitsToFloat(src[gl_LocalInvocationIndex / u.rows[0].x]) * uintBitsToFloat(u.rows[0].y));

// case: level fast guards floats too
// level: fast
// guard: 0.2+12=0x3f800000
// words: 0.2+12
// count: 1 OpFMul
dst[0] = floatBitsToUint(uintBitsToFloat(src[0]) * u.gain);

// case: a word is offered if some value of it leaves no float arithmetic
// guard: 0.2+0=7 0.2+4=0
// words: 0.2+0! 0.2+4!
// expect: OpUDiv * %uint_7
uint h = src[0] / u.count;
dst[0] = u.mode == 1u ? floatBitsToUint(sin(float(h))) : h;

// case: but is not folded at the other values
// guard: 0.2+0=7 0.2+4=1
// fired: -guard
uint h = src[0] / u.count;
dst[0] = u.mode == 1u ? floatBitsToUint(sin(float(h))) : h;

// case: level fast folds it at any value
// level: fast
// guard: 0.2+0=7 0.2+4=1
// expect: OpUDiv * %uint_7
uint h = src[0] / u.count;
dst[0] = u.mode == 1u ? floatBitsToUint(sin(float(h))) : h;

// case: barriers and early returns keep their places
// guard: 0.2+0=2
// count: 2 OpControlBarrier
if (u.count == 0u) return;
for (uint i = 0u; i < src[0]; i++) { dst[i] += src[i] / u.count; barrier(); }

// case: a report counts the values at an address
// report: 0x500008000
// expect: OpMemoryModel PhysicalStorageBuffer64
// count: 1 OpAtomicIAdd
// count: 3 OpStore
dst[0] = src[0] / u.count / push.divisor;

// case: a report needs no more than SPIR-V 1.0
// spirv: 1.0
// report: 0x8000
// expect: OpExtension "SPV_KHR_physical_storage_buffer"
dst[0] = src[0] / u.count;

// case: a report's address is aligned
// report: 0x8004
// refused: argument *address*
dst[0] = src[0] / u.count;
