#version 450
// A vertex is sampled by its index.
// sampling: 0x8000
layout(binding = 0) uniform Sizes { int columns; };
layout(location = 0) in int cell;
layout(location = 0) out int row;

// case: its index is added to the interface
// count: 1 BuiltIn VertexIndex
// count: 1 OpAtomicIAdd
void main() { row = cell / columns; }

// case: a signed index that the shader has is used
// count: 1 BuiltIn VertexIndex
// count: 1 OpAtomicIAdd
void main() { row = gl_VertexIndex / columns; }
