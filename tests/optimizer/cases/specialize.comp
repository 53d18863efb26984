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
