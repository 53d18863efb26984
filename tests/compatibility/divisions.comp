// The source of divisions.spv, which gains from a guard on its push constants.
#version 450
layout(local_size_x = 64) in;
layout(push_constant) uniform Push { uint unused, count, width; };
layout(binding = 1) buffer Out { uint words[]; };

void main() {
    uint value = gl_LocalInvocationIndex + 1u;
    for (uint i = 0u; i < 60000u; i++) {
        value = value * 2654435761u + value / width;
        value = value * 2246822519u + value / count;
        value = value * 3266489917u + value % width;
        value = value * 668265263u + value % count;
    }
    words[gl_LocalInvocationIndex] = value;
}
