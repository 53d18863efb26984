layout(constant_id = 0) const uint MODE = 0u;

uint shade(uint x) {
    if (MODE == 0u) return x * 3u;
    return x ^ MODE;
}

// case: a value picks its branch
// spec: 0=7
// absent: Op@(SpecConstant*|FunctionCall|BranchConditional|IMul)
// stores: BitwiseXor(*7*)
dst[0] = shade(src[0]);

// case: an unknown value keeps both
// expect: OpSpecConstant
// count: 1 OpIMul
// count: 1 OpBitwiseXor
dst[0] = shade(src[0]);

// case: without a value, the default
// specialize
// absent: Op@(SpecConstant*|Decorate * SpecId|BitwiseXor)
dst[0] = shade(src[0]); // stores: IMul(*,3)

// case: a constant as a loop bound
// spec: 0=0
// absent: OpLoopMerge
for (uint i = 0u; i < MODE; i++) dst[i] = shade(i);

// case: an unknown loop bound is not unrolled
// count: 1 OpLoopMerge
[[unroll]] for (uint i = 0u; i < MODE + 2u; i++) dst[i] = i;

// case: an unknown array length is not its default
// expect: OpTypeArray %uint %[0-9]*
// expect: OpVariable * Function
uint a[MODE + 2u];
a[1] = 5u;
a[src[0]] = 6u;
dst[0] = a[1] + a.length(); // stores: IAdd(Load(*),*SpecConstantOp*)

// case: a baked array length
// spec: 0=1
// absent: Op@(SpecConstant*|Variable * Function|LoopMerge)
uint a[MODE + 2u];
for (uint i = 0u; i < a.length(); i++) a[i] = i + 1u;
dst[0] = a[2] * 10u + a.length(); // stores: 33

// case: an array without elements is refused
// spec: 0=4294967294
// refused: argument *array*
uint a[MODE + 2u];
a[src[0]] = 1u;
dst[0] = a[src[1]];

// case: a bound of 1 leaves no loop
// spec: 0=1
// absent: OpLoopMerge
for (uint i = 0u; i < MODE; i++) dst[i] = src[i];
