layout(local_size_x = 64) in;

// case: an interpreter, and loops that write some lanes of a vector
// fired: +components
void main() {
    uint id = gl_LocalInvocationIndex;
    uint a = src[id], b = src[id + 64];
    uvec4 c = uvec4(a, b, id, 7);
    for (uint pc = 0; pc < 16; pc++) {
        switch (src[pc + id] % 6) {
        case 0: a += b; break;
        case 1: b ^= a;
        case 2: dst[id + 64] += a; break;
        case 3: continue;
        case 4: b *= 3; break;
        }
        dst[id + 128] ^= b;
    }
    for (uint k = 0; k < (c.y & 7); k++) {
        c.z += src[(c.x + k) & 1023];
        if (c.z > b)
            c.w ^= c.z;
    }
    dst[id] = a ^ c.x ^ c.y ^ c.z ^ c.w;
}
