// The source of each release's shader.spv. Push word 1 bounds a loop; word 2 also becomes a float.
#version 450
layout(local_size_x = 64) in;
layout(constant_id = 0) const bool FLAG = false;
layout(constant_id = 1) const int OFFSET = -3;
layout(constant_id = 2) const uint STEP = 5u;
layout(constant_id = 7) const float SCALE = 1.5;
layout(push_constant) uniform Push { uint unused, count, width; };
layout(binding = 1) buffer Out { uint words[]; };

void main() {
    uint sum = uint(OFFSET);
    for (uint i = 0u; i < count; i++) sum += STEP;
    if (FLAG) sum = ~sum;
    words[gl_LocalInvocationIndex] = sum;
    if (width > 0u) words[64u + gl_LocalInvocationIndex] = floatBitsToUint(SCALE * float(width));
}
