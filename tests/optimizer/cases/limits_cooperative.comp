// Invocations that disagree on whether the new limits are exact would run different loops.
// needs: CooperativeMatrixKHR
#extension GL_KHR_cooperative_matrix : enable
#extension GL_KHR_memory_scope_semantics : enable
#pragma use_vulkan_memory_model
layout(push_constant) uniform Push { int count, width; } p;
#define id int(gl_GlobalInvocationID.x)
#define Matrix coopmat<uint, gl_ScopeSubgroup, 8, 8, gl_MatrixUseAccumulator>

// case: a loop that adds cooperative matrices stays as it is
// fired: -limits
Matrix sum = Matrix(0u);
for (int i = 0; i < p.count; i++) { int x = id + i; if (x < 0 || x >= p.width) continue; sum += Matrix(1u); }
coopMatStore(sum, dst, 0, 8, gl_CooperativeMatrixLayoutRowMajor);

// case: one that adds numbers for such a matrix gets limits
// fired: limits
uint sum = 0u;
for (int i = 0; i < p.count; i++) { int x = id + i; if (x < 0 || x >= p.width) continue; sum += src[x]; }
coopMatStore(Matrix(sum), dst, 0, 8, gl_CooperativeMatrixLayoutRowMajor);
