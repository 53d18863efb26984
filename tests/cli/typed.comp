// A specialization constant of each kind, and a push constant that bounds a loop.
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(constant_id = 0) const bool FLAG = false;
layout(constant_id = 1) const int8_t SMALL = int8_t(1);
layout(constant_id = 2) const uint64_t LARGE = 1ul;
layout(constant_id = 3) const float SCALE = 1.0;
layout(push_constant) uniform Push { uint unused, count; };
layout(binding = 0) buffer Out { int8_t small; uint64_t large; float scale; uint words[]; };

void main() {
    if (FLAG) small = SMALL;
    large = LARGE;
    scale = SCALE;
    for (uint i = 0u; i < count; i++) words[i] = i;
}
