// In a shader with guards, a constant table with few distinct entries becomes selects.
// level: fast
layout(binding = 2) uniform Sizes { uint mode; } u;
const vec3 r = vec3(1, 0, 0), g = vec3(0, 1, 0), b = vec3(0, 0, 1);
const vec3 mask[2][3] = {{r, g, b}, {b, r, g}};

// case: in the body that keeps it
// guard: 0.2+0=0
// fired: +guard, +copies
// absent: OpVariable * Function
if (u.mode == 1u) dst[0] = floatBitsToUint(length(mask[src[0]][src[1]] * src[2]));

// case: one that both bodies read
// guard: 0.2+0=0
// absent: OpVariable * Function
dst[0] = floatBitsToUint(length(mask[src[0]][src[1]] * src[2]));
if (u.mode == 1u) dst[1] = floatBitsToUint(mask[src[3]][src[4]].y);

// case: not without a guard
// count: 1 OpVariable * Function*
if (u.mode == 1u) dst[0] = floatBitsToUint(length(mask[src[0]][src[1]] * src[2]));

// case: not at level safe
// level: safe
// guard: 0.2+0=0
// fired: +guard
// count: 1 OpVariable * Function*
if (u.mode == 1u) dst[0] = floatBitsToUint(mask[src[0]][src[1]].y);

// case: not if it has many distinct entries
// guard: 0.2+0=0
// count: 1 OpVariable * Function*
const uint primes[17] = {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53, 59};
if (u.mode == 1u) dst[0] = primes[src[0]];

// case: not if it is written
// guard: 0.2+0=0
// expect: OpVariable * Function*
if (u.mode == 1u) {
    uint flags[8] = {0, 1, 1, 0, 1, 0, 0, 1};
    flags[src[1]] = 2u;
    dst[0] = flags[src[0]];
}
