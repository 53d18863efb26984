layout(local_size_x = 64) in;
layout(constant_id = 0) const bool FEATURE = false;
shared uint tile[64];
#define I gl_LocalInvocationIndex
#define STIR(h) h = (h ^ h >> 7u) * src[h & 1023u];
#define STIR8(h) STIR(h) STIR(h) STIR(h) STIR(h) STIR(h) STIR(h) STIR(h) STIR(h)
#define STIR32(h) STIR8(h) STIR8(h) STIR8(h) STIR8(h)

// case: tidying is what a driver does anyway
// worth: nothing
// fired: +ssa, +shifts
uint h = src[I] << 0u;
STIR32(h)
dst[I] = h;

// case: baking makes most of it dead
// specialize
// worth: sooner
uint h = src[I];
if (FEATURE) { STIR32(h) }
dst[I] = h;

// case: the same code with the feature on
// spec: 0=true
// worth: nothing
uint h = src[I];
if (FEATURE) { STIR32(h) }
dst[I] = h;

// case: too little is dead
// specialize
// worth: nothing
uint h = src[I];
if (FEATURE) { STIR8(h) }
dst[I] = h;

// case: too small a share is dead
// specialize
// worth: nothing
uint h = src[I];
STIR32(h) STIR32(h) STIR32(h)
if (FEATURE) { STIR32(h) }
dst[I] = h;

// case: a dead call counts as often as it is made
// specialize
// worth: sooner
uint stir(uint h) { if (FEATURE) { STIR8(h) } return h; }
void main() { dst[I] = stir(stir(stir(stir(src[I])))); }

// case: code that only moves values between variables
// worth: sooner
#define SWAP t = a; a = b; b = t;
#define SWAP16 SWAP SWAP SWAP SWAP SWAP SWAP SWAP SWAP SWAP SWAP SWAP SWAP SWAP SWAP SWAP SWAP
#define SWAP64 SWAP16 SWAP16 SWAP16 SWAP16
uint a = src[0], b = src[1], t;
SWAP64 SWAP64 SWAP64
dst[I] = a - b;

// case: a copied array that is indexed at run time
// worth: faster
uint table[1024] = src;
dst[I] = table[src[I] & 1023u];

// case: a copied array that fits in registers
// worth: nothing
// fired: +copies
layout(binding = 2) uniform U { uvec4 few[3]; };
void main() { uvec4 table[3] = few; dst[I] = table[src[I] % 3u].x; }

// case: one stray clamp
// worth: nothing
// fired: +ranges
// final
uint h = 0u;
for (uint k = 0u; k < src[0] % 64u; k++) h += tile[min(k, 63u)];
dst[I] = h;

// case: a clamp on every index of a loop
// worth: faster
// final
uint h = 0u;
for (uint k = 0u; k < 60u; k++)
    h += tile[min(k, 63u)] ^ tile[min(k + 1u, 63u)] ^ tile[min(k + 2u, 63u)] ^ tile[min(k + 3u, 63u)];
dst[I] = h;

// case: workgroup memory that is zeroed for nothing
// worth: faster
tile[I] = 0u;
barrier();
tile[I] = src[I];
barrier();
dst[I] = tile[63u - I];

// case: integers have no rounding
// floats: fixed
dst[I] = src[I] * 3u;

// case: a chain of products may be regrouped
// floats: free
dst[I] = floatBitsToUint(float(src[I]) * 0.9 * 0.7);

// case: unless it is precise
// floats: fixed
precise float x = uintBitsToFloat(src[I]) * 0.9 * 0.7;
dst[I] = floatBitsToUint(x);

// case: precise does not reach inside a function
// floats: free
precise float x = mix(0.3, 0.7, uintBitsToFloat(src[I]));
dst[I] = floatBitsToUint(x);

// case: one product of an integer has nothing to be regrouped with
// floats: fixed
dst[I] = floatBitsToUint(max(floor(float(src[I]) * 0.1), 2.0));

// case: a quotient may become a product with the reciprocal
// floats: free
dst[I] = floatBitsToUint(float(src[I]) / 255.0);

// case: which is exact for a power of two
// floats: fixed
dst[I] = floatBitsToUint(float(src[I]) / 256.0);

// case: packing rounds, though its result is an integer
// floats: free
dst[I] = packHalf2x16(vec2(uintBitsToFloat(src[I])));

// case: a lone operation that is folded away
// floats: fixed
float scale = 2.5;
dst[I] = src[I] + uint(scale * 4.0);

// case: floats in a function that is called
// floats: free
float wave(float x) { return sin(x); }
void main() { dst[I] = floatBitsToUint(wave(float(src[I]))); }
