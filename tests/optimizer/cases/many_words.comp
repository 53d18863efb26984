// A guard can test hundreds of words, and at level fast floats of any value.
layout(binding = 2) uniform Parameters { vec4 rows[75]; };
#define ROW(i) sum = sum * rows[i] + x;
#define FIVE(i) ROW(i) ROW(i + 1) ROW(i + 2) ROW(i + 3) ROW(i + 4)
#define TWENTY_FIVE(i) FIVE(i) FIVE(i + 5) FIVE(i + 10) FIVE(i + 15) FIVE(i + 20)
void main() {
    vec4 x = vec4(src[0], src[1], src[2], src[3]), sum = x;
    TWENTY_FIVE(0) TWENTY_FIVE(25) TWENTY_FIVE(50)
    dst[0] = floatBitsToUint(dot(sum, x));
}

// case: the first and the last of 300 words
// level: fast
// guard: 0.2+0=0x3fd9999a 0.2+4=0x3fd9999a 0.2+8=0x3fd9999a 0.2+12=0x3fd9999a 0.2+1184=0x40200000 0.2+1188=0x40200000 0.2+1192=0x40200000 0.2+1196=0
// fired: +guard
// expect: OpConstantComposite %v4float %float_2_5 %float_2_5 %float_2_5 %float_0
// count: 7 OpBitwiseXor
// count: 1 OpIEqual

// case: all of them are counted
// level: fast
// sampling: 0x8000
// count: 301 OpStore

// case: level safe folds none
// guard: 0.2+1196=0
// fired: -guard
