#version 460
layout(input_attachment_index = 0, binding = 0) uniform subpassInput previous;
layout(location = 0) out vec4 color;

// case: a subpass read's coordinate is not replicated
// needs: ReplicatedCompositesEXT
// passes: +replicate
// count-opcode: 1 4461
color = subpassLoad(previous) + vec4(0.5);
