#version 460
layout(vertices = 3) out;
layout(location = 0) out float height[];

// case: outputs are shared at a barrier
// spirv: 1.1
// absent: OpVariable * Function
float start = 1.0;
height[gl_InvocationID] = start + 1.0; // stores: 2
barrier();
gl_TessLevelInner[0] = height[gl_InvocationID]; // stores: Load(AccessChain(%height,*))
