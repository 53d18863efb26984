#version 450
// A fragment is sampled by its place in the picture.
// sampling: 0x8000
// level: fast
layout(binding = 0) uniform Parameters { float gamma; };
layout(location = 0) in vec4 light;
layout(location = 0) out vec4 color;

// case: its position is added to the interface
// count: 1 BuiltIn FragCoord
// count: 1 OpAtomicIAdd
void main() { color = pow(light, vec4(gamma)); }

// case: a position that the shader has is used
// count: 1 BuiltIn FragCoord
// count: 1 OpAtomicIAdd
void main() { color = pow(gl_FragCoord, vec4(gamma)); }
