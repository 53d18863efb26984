layout(local_size_x = 64) in;
#define ID gl_LocalInvocationIndex
#define OUT(slot) dst[ID * 16u + slot]
struct State { uvec3 position; uint counts[2]; };
uint calls = 0u;
uint search(inout State state, uint limit) {
    calls++;
    for (uint i = 0u; i < 4u; i++) {
        switch ((state.position.x >> i) & 3u) {
        case 0u: state.counts[0]++;
        case 1u: continue;
        case 2u: if (i >= limit) return i; break;
        default: state.position = state.position.yzx;
        }
        state.counts[1] += i;
    }
    return 9u;
}

// case: a call with early returns, structs and a private variable
// fired: ssa
State state = State(uvec3(src[ID], src[ID + 64u], ID), uint[](0u, 1u));
OUT(0u) = search(state, 1u);
OUT(1u) = state.counts[0] * 100u + state.counts[1] + calls;
OUT(2u) = state.position.y;

// case: unrolling on request, with exits and wrap-around
// fired: unroll
uint x = src[ID], a = 1u, b = 2u;
[[unroll]] for (uint i = 0u; i < 5u; i++) { uint t = a; a = b; b = t + (x >> i); }
[[unroll]] for (uint i = 0xFFFFFFFEu; i != 2u; i++) { if ((x >> (i & 7u) & 1u) == 0u) continue; a += i; }
[[unroll]] for (int i = 6; i > 0; i -= 2) { if ((x & 7u) == uint(i)) break; b *= 3u; }
[[unroll]] for (uint8_t i = uint8_t(250); i != uint8_t(2); i += uint8_t(2)) a ^= uint(i) << 9;
[[unroll]] for (uint i = 3u; i < 3u; i++) a = 0u;
uint n = 0u;
[[unroll]] do { b += n * x; } while (++n < 3u);
OUT(0u) = a;
OUT(1u) = b + n;

// case: unrolling turns a local array into scalars
// fired: unroll, split
uint taps[3][2], sum = 0u;
for (uint i = 0u; i < 3u; i++)
    for (uint j = 0u; j < 2u; j++) taps[i][j] = src[ID + i * 2u + j];
for (int i = 2; i >= 0; i--) sum = sum * 5u + taps[i][0] - taps[2 - i][1];
OUT(0u) = sum;

// case: constants flow through branches, switches and phis
// fired: branches, blocks
uint x = src[ID], mode = 2u, same;
if (x > 5u) same = 4u; else same = mode * 2u;
switch (same) { case 1u: x = 0u; case 4u: x += 3u; case 5u: x *= 7u; break; default: x = 1u; }
while (mode == 3u) x++;
do { if (same == 4u) break; x = 0u; } while (x < 9u);
OUT(0u) = x;

// case: stores are forwarded only where nothing may alias
// fired: memory, value-numbering
uint i = src[ID] & 3u;
OUT(0u) = 5u;
OUT(0u) = 6u;
OUT(4u) = OUT(0u) + 1u;
OUT(i) = src[ID];
OUT(5u) = OUT(0u);
atomicAdd(OUT(5u), 2u);
OUT(6u) = OUT(5u) + (i * 3u + 1u) * (i * 3u + 1u);

// case: unread components
uvec4 v = uvec4(src[ID]);
v.y = src[ID + 1u];
v.w = src[ID + 2u];
if (v.x > 7u) v.z = v.w;
OUT(0u) = v.z + v.x;
