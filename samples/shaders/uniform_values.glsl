// Words of a uniform buffer serve as divisors, a loop bound and a mode. Compile with -DIDEAL for
// the form to reach when they are 24, 10, 3, 0.
layout(set = 0, binding = 0) readonly buffer In { uint src[1024]; };
#ifdef IDEAL
const uint width = 24u, height = 10u, taps = 3u, mode = 0u;
#else
layout(set = 0, binding = 2) uniform Sizes { uint width, height, taps, mode; };
#endif

uint gather(uint i) {
    uint h = 0u;
    for (uint n = 0u; n < 16u; n++) {
        uint e = i + 64u * n + (h & 1u);
        uint x = e % width, y = (e / width) % height, z = e / (width * height);
        for (uint k = 0u; k < taps; k++) h += src[(x + k + 7u * y + 31u * z) & 1023u] * (k + 1u);
        if (mode == 1u) h = floatBitsToUint(sin(float(h & 255u)));
        else if (mode == 2u) h = floatBitsToUint(pow(float(h & 255u), 2.2));
    }
    return h;
}
