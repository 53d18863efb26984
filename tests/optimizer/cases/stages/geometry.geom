#version 460
layout(points) in;
layout(points, max_vertices = 2) out;
layout(location = 0) out int layer;
void emit(int i) { layer = i + 1; EmitVertex(); }

// case: each emitted vertex keeps its outputs
// spirv: 1.0
// absent: OpFunctionCall
// expect: OpStore %layer %int_1
// then: OpEmitVertex
// then: OpStore %layer %int_1
// then: OpEmitVertex
emit(0);
emit(0);
