// The interface of the compute samples.
layout(local_size_x = 64) in;
layout(set = 0, binding = 0) readonly buffer In { uint src[1024]; };
layout(set = 0, binding = 1) buffer Out { uint dst[1024]; };

// Every workgroup does the same work: 64 rounds of `mix_in` for each of its 64 results.
uint mix_in(uint hash, uint word);

void main() {
    uint i = gl_LocalInvocationIndex, hash = i;
    for (uint k = 0u; k < 64u; k++) hash = mix_in(hash, src[(i + 13u * k) & 1023u]);
    dst[i] = hash;
}
