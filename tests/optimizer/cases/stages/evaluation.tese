#version 460
layout(triangles) in;
layout(location = 0) in vec4 unread[];

// case: unused inputs and built-in members stay
// spirv: 1.2
// expect: OpEntryPoint TessellationEvaluation * %unread
// expect: OpMemberDecorate * BuiltIn PointSize
int corner = 1;
gl_Position = gl_in[corner + 1].gl_Position; // stores: Load(AccessChain(%gl_in,2,0))
