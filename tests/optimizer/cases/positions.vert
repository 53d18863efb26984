#version 450
#extension GL_EXT_buffer_reference : require
#extension GL_KHR_shader_subgroup_arithmetic : require
// keeps-positions
layout(location = 0) in vec4 point;
layout(location = 0) out vec4 color;
layout(binding = 0) uniform U { mat4 matrix; int mode; };
layout(constant_id = 0) const bool BRIGHT = false;
vec4 lighten(vec4 c) { float gain = 2.0; if (BRIGHT) c = pow(c, vec4(gain)); return c; }
float shrink(float x) { float factor = 0.9; return x * factor; }

// case: a position straight from inputs holds nothing back
// specialize
// absent: Op@(FunctionCall|Variable * Function)
void main() { gl_Position = matrix * vec4(point.xyz, 1.0); color = lighten(point); }

// case: a position through variables keeps its function as it is, but not the others
// specialize
// expect: OpVariable * Function
// expect: OpStore %z *
// expect: OpFunctionCall * %lighten*
// absent: Pow
void main() { float z = point.z * 0.9; gl_Position = vec4(point.xy, z * 0.7, 1.0); color = lighten(point); }

// case: a branch on a baked constant stays in a position's way
// specialize
// expect: OpBranchConditional %BRIGHT * *
void main() { float z = point.z * 0.9; if (BRIGHT) z += 1.0; gl_Position = vec4(z * 0.7 * 0.3); }

// case: a function that returns a part of it
// expect: OpStore %factor *
// expect: OpFunctionCall * %shrink*
void main() { gl_Position = vec4(point.xy, shrink(point.z), 1.0); }

// case: a function that writes a part through a parameter
// expect: OpStore %scale *
void place(out float z) { float scale = 0.9; z = point.z * scale; }
void main() { float z; place(z); gl_Position = vec4(z * 0.7); }

// case: a function that writes a part to a global
// expect: OpStore %scale *
// expect: %depth = OpVariable * Private
float depth;
void prepare() { float scale = 0.9; depth = point.z * scale; }
void main() { prepare(); gl_Position = vec4(depth * 0.7); }

// case: a function that decides which position it is
// expect: OpStore %factor *
void main() { if (shrink(point.z) * 0.7 > 0.5) gl_Position = point; else gl_Position = point.yxzw; }

// case: a return that decides which position it is
// expect: OpStore %factor *
void main() { gl_Position = point; if (shrink(point.z) * 0.7 > 0.5) return; gl_Position = point.yxzw; }

// case: a function that writes it through an address
// expect: OpStore %scale *
layout(buffer_reference) buffer Place { vec4 at; };
layout(push_constant) uniform Push { Place place; };
void prepare() { float scale = 0.9; place.at = point * scale; }
void main() { prepare(); gl_Position = place.at; }

// case: a subgroup's sum rounds
// expect: OpStore %p *
void main() { vec4 p = point; gl_Position = subgroupAdd(p); }

// case: a position that is read back
// expect: OpLoad %float *
// expect: OpStore %half_ *
void main() { float half_ = 0.5; gl_Position = matrix * point; gl_Position.z *= 0.9; color = point * half_; }

// case: a position with no rounding holds nothing back
// absent: Op@(FunctionCall|Variable * Function)
void main() { vec4 p = point; gl_Position = p.yxzw; color = vec4(shrink(p.x)); }

// case: nor does an invariant one
// absent: Op@(FunctionCall|Variable * Function)
invariant gl_Position;
void main() { gl_Position = vec4(point.xy, shrink(point.z), 1.0); }

// case: the in-place passes still run
// absent: OpShiftLeftLogical
// expect: OpStore %z *
void main() { float z = float(gl_VertexIndex << 0) * 0.9; gl_Position = vec4(z * 0.7); }

// case: level fast leaves a direct position alone
// level: fast
// count: 2 OpVectorTimesScalar
void main() { gl_Position = point * 0.9 * 0.7; }

// case: and one through variables
// level: fast
// count: 2 OpFMul
void main() { float z = point.z * 0.9 * 0.7; gl_Position = vec4(z); }

// case: no guard is put round it
// guard: 0.0+64=1
// fired: -guard
void main() { float z = point.z * 0.9; gl_Position = vec4(z * 0.7); color = vec4(mode / (mode + 1)); }
