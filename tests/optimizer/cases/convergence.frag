#version 460
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_EXT_demote_to_helper_invocation : require
#extension GL_EXT_nonuniform_qualifier : require
layout(binding = 0) uniform texture2D pictures[];
layout(binding = 1) uniform sampler nearest;
layout(location = 0) in vec2 uv;
layout(location = 1) flat in int which;
layout(location = 0) out vec4 color;
#define PICTURE sampler2D(pictures[0], nearest)
float cut(float x) { if (x < 0.5) discard; return x; }
vec2 warp(vec2 p) { if (p.x > 1.0) return p.yx; color.w = 1.0; return p; }
vec4 fetch(int i) { return texture(nonuniformEXT(sampler2D(pictures[nonuniformEXT(i)], nearest)), uv); }

// case: derivatives, implicit samples and subgroup operations are not merged across control flow
// count: 2 OpDPdx
// count: 2 OpImageSampleImplicitLod
// count: 2 OpGroupNonUniformFAdd
color = texture(PICTURE, uv) + dFdx(uv.x) + subgroupAdd(uv.y);
if (which > 0) color *= texture(PICTURE, uv) + dFdx(uv.x) + subgroupAdd(uv.y);

// case: nor hoisted
// expect: OpBranchConditional
// then: OpDPdx
// then: OpBranchConditional
// then: OpGroupNonUniformFAdd
float a = 0.0, b = 0.0;
if (which > 0) a = dFdx(uv.x);
if (which > 1) b = subgroupAdd(uv.y);
color = vec4(a, b, 0, 0);

// case: nor sunk
// expect: OpFwidth
// then: OpBranchConditional
float width = fwidth(uv.x);
if (which > 0) color = vec4(width);

// case: images and samplers stay in their consumer's block
// count: 2 OpSampledImage
// count: 2 OpLoad * %nearest
color = textureLod(PICTURE, uv, 0.0);
if (which > 0) color += textureLod(PICTURE, uv, 1.0);

// case: also when a call between them is inlined
// absent: OpFunctionCall
// expect: OpPhi
// then: OpLoad * %nearest
// then: OpSampledImage
color = texture(PICTURE, warp(uv));

// case: a discard is inlined
// absent: OpFunctionCall
// count: 1 OpKill
color = vec4(cut(uv.x));

// case: but never into a continue construct
// count: 1 OpFunctionCall
for (float x = uv.x; x < 9.0; x += cut(x)) color += x;

// case: HelperInvocation is read each time
// spirv: 1.6
// count: 2 OpLoad %bool %gl_HelperInvocation*
// expect: OpDemoteToHelperInvocation*
bool before = gl_HelperInvocation;
if (which > 0) demote;
color = vec4(before, gl_HelperInvocation, 0, 0);

// case: NonUniform survives copies and calls
// absent: OpFunctionCall
// count: 4 OpDecorate * NonUniform
color = fetch(which);

// case: an unused SampleId still asks for sample shading
// expect: OpLoad %int %gl_SampleID
int unused = gl_SampleID;
color = vec4(1);
