#version 460
// level: fast
layout(location = 0) in vec4 position;
layout(location = 0) out vec4 color;
layout(location = 1) invariant out vec4 shade;
invariant gl_Position;
vec4 third(vec4 v) { return v / vec4(3.0); }

// case: only what feeds no Invariant output is loosened
gl_Position = position / vec4(4.0); // stores: FDiv(*,(4,4,4,4))
shade = third(position) + vec4(0.0); // stores: FAdd(FDiv(*,(3,3,3,3)),(0,0,0,0))
color = position / vec4(8.0);       // stores: FMul(*,(0.125,0.125,0.125,0.125))

// case: through a local array
// count: 1 OpFDiv
vec4 corners[40];
corners[gl_VertexIndex] = position / vec4(4.0);
gl_Position = corners[gl_InstanceIndex];

// case: through another output
// count: 1 OpFDiv
color[gl_VertexIndex] = position.x / 4.0;
gl_Position = color;

// case: through a branch
// count: 1 OpFDiv
if (position.x / 3.0 > 1.0) gl_Position = position;
