// With sampling, few invocations count their words, in a table whose address they load.
// sampling: 0x500000008
layout(binding = 2) uniform Sizes { uint count; } u;

// case: the invocation's id is added to the interface
// expect: OpEntryPoint GLCompute %main "main" * %*
// count: 1 BuiltIn GlobalInvocationId
// expect: OpULessThan
// then: OpBranchConditional
// then: OpLoad * Aligned 4
// then: OpBranchConditional
// then: OpAtomicIAdd
dst[0] = src[0] / u.count;

// case: an id that the shader has is used
// count: 1 BuiltIn GlobalInvocationId
// count: 1 OpAtomicIAdd
dst[gl_GlobalInvocationID.x] = src[0] / u.count;

// case: in SPIR-V 1.0
// spirv: 1.0
// count: 1 OpAtomicIAdd
dst[0] = src[0] / u.count;

// case: a shader with no word to guard counts nothing
// absent: OpAtomicIAdd
// absent: BuiltIn GlobalInvocationId
dst[0] = src[0] / src[1];

// case: the address is aligned
// sampling: 0x8004
// refused: argument *address*
dst[0] = src[0] / u.count;
