// Which words are shown to leave floats alone. tests/execution/guarded_floats.c runs more of these.
#version 460
#extension GL_EXT_buffer_reference : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer A { float a[]; };
layout(binding = 1) buffer Out { float dst[]; };
layout(binding = 2) uniform Sizes { uint count, width, size; float ratio; uint rows[4]; } u;
layout(binding = 3) buffer Sums { uint sums[]; };
layout(binding = 4) readonly buffer B { float b[]; };
layout(binding = 5) uniform sampler2D picture;
layout(buffer_reference) buffer Floats { float at[]; };
layout(push_constant) uniform Push { Floats floats; } push;
#define id gl_GlobalInvocationID.x

// case: integer work before the floats
// words: 0.2+0! 0.2+4!
void main() {
    for (uint i = 0; i < u.count; i++) sums[i] /= u.width;
    dst[id] = a[id] * 0.3 * float(u.size);
}

// case: but not between them
// words: 0.2+4!
void main() {
    float x = a[id] * 0.3 * float(u.size);
    for (uint i = 0; i < u.count; i++) sums[i] /= u.width;
    dst[id] = x + 0.7;
}

// case: nor a return before them
// words: 0.2+4!
void main() {
    sums[id] /= u.width;
    if (id >= u.count) return;
    dst[id] = a[id] * 0.3 * b[id];
}

// case: one operation on two buffers
// words: 0.2+0! 0.2+4!
void main() { uint width = u.width; for (uint i = 0; i < u.count; i++) dst[i] = a[i] + b[i % width]; }

// case: but not two, whose first could come to be shared
// words: none
void main() { uint width = u.width; for (uint i = 0; i < u.count; i++) dst[i] = a[i % width] * 0.3 + b[i]; }

// case: a maximum that starts from a load could come to nothing
// words: none
void main() { float top = a[id]; for (uint i = 0; i < u.count; i++) top = max(top, a[i]); dst[id] = top; }

// case: or from infinity
// words: none
void main() { float top = -1.0 / 0.0; for (uint i = 0; i < u.count; i++) top = max(top, a[i]); dst[id] = top; }

// case: two texels could become one
// words: none
void main() { dst[id] = texelFetch(picture, ivec2(id + u.count, 0), 0).x - texelFetch(picture, ivec2(id, 0), 0).x; }

// case: and so could two loads through an address
// words: none
void main() { dst[id] = push.floats.at[id + u.count] - push.floats.at[id]; }

// case: unrolling could make a word of a load
// words: 0.2+4!
void main() {
    sums[id] = id / u.width / u.rows[1];
    float x = a[id];
    for (uint i = 0; i < floatBitsToUint(b[0]); i++) x *= float(u.rows[i]);
    dst[id] = x;
}

// case: a resize folds the divisors of its coordinates, but not its bound
// guard: 0.2+4=24 0.2+8=100
// words: 0.2+4!
// expect: OpUMod * %uint_24
void main() { if (id < u.size) dst[id] = a[uint(float(id % u.width) * u.ratio)]; }

// case: not where a coordinate has two values only
// guard: 0.2+4=2
// fired: -guard
void main() { if (id < u.size) dst[id] = a[uint(float(id % u.width) * u.ratio)]; }

// case: or where a test could tell the driver more
// words: none
void main() { if (id < 4) dst[id] = a[uint(float(id / u.width) * u.ratio)]; }

// case: or where the float is a result
// words: none
void main() { if (id < u.size) dst[id] = float(id % u.width) * u.ratio; }
