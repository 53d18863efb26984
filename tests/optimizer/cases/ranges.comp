#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_null_initializer : require
layout(local_size_x = 16, local_size_y = 4) in;
layout(binding = 0) buffer Input { uint src[]; };
layout(binding = 1) buffer Output { uint dst[]; };
// passes: -unroll

// case: a mask decides a clamp, unless it is one off
// count: 1 UMin
void main() {
    dst[0] = min(src[0] & 7, 7u);
    dst[1] = min(src[0] & 8, 7u);
}

// case: a shift decides a clamp, unless it is one off
// count: 1 UMin
void main() {
    dst[0] = min(src[0] >> 29, 7u);
    dst[1] = min(src[0] >> 28, 7u);
}

// case: a remainder decides a clamp, unless it is one off
// count: 1 UMin
void main() {
    dst[0] = min(src[0] % 8, 7u);
    dst[1] = min(src[0] % 9, 7u);
}

// case: a run-time divisor decides a clamp, unless it is one off
// count: 1 UMin
void main() {
    dst[0] = min(src[0] % ((src[1] & 7) + 1), 7u);
    dst[1] = min(src[0] % (src[1] & 7), 7u);
}

// case: a run-time shift decides a clamp, unless it is one off
// count: 1 UMin
void main() {
    dst[0] = min(7u >> (src[0] & 31), 7u);
    dst[1] = min(7u >> src[0], 7u);
}

// case: a local id decides a clamp, unless it is one off
// count: 1 UMin
void main() {
    dst[0] = min(gl_LocalInvocationID.y + 4, 7u);
    dst[1] = min(gl_LocalInvocationID.y + 5, 7u);
}

// case: the local index decides a clamp, unless it is one off
// count: 1 UMin
void main() {
    dst[0] = min(gl_LocalInvocationIndex / 8, 7u);
    dst[1] = min(gl_LocalInvocationIndex / 7, 7u);
}

// case: a difference decides a clamp, unless it is one off
// count: 1 UMin
void main() {
    dst[0] = min(7 - (src[0] & 7), 7u);
    dst[1] = min(6 - (src[0] & 7), 7u);
}

// case: a select decides a clamp, unless it is one off
// count: 1 UMin
void main() {
    dst[0] = min(src[0] < 8 ? src[0] : 0, 7u);
    dst[1] = min(src[0] <= 8 ? src[0] : 0, 7u);
}

// case: a global id has no bound
// count: 1 UMin
void main() {
    dst[min(gl_GlobalInvocationID.x, 0xFFFFFFu)] = 1;
}

// case: nor has a local one whose size a pipeline can change
// final
// count: 1 UMin
layout(local_size_x_id = 0) in;
void main() {
    dst[min(gl_LocalInvocationID.x, 15u)] = 1;
}

// case: until that is baked
// spec: 0=16
// absent: UMin
layout(local_size_x_id = 0) in;
void main() {
    dst[min(gl_LocalInvocationID.x, 15u)] = 1;
}

// case: a condition decides it where it holds
// count: 1 UMin
void main() {
    uint i = src[0];
    if (i < 8) dst[min(i, 7u)] = 1; else dst[8] = 2;
    dst[min(i, 9u)] = 3;
}

// case: an index below a length needs no clamp to it
// absent: UMin
void main() {
    uint i = src[0], n = dst.length();
    if (i >= n) return;
    dst[min(i, n - 1)] = 1;
}

// case: a signed test says nothing of an unsigned clamp
// count: 1 UMin
void main() {
    int i = int(src[0]);
    if (i < 8) dst[min(uint(i), 7u)] = 1;
}

// case: memory may change between two reads
// count: 1 UMin
void main() {
    if (src[0] < 8) { dst[9] = 0; dst[min(src[0], 7u)] = 1; }
}

// case: an undefined value may change between two uses
// count: 1 UMin
void main() {
    uint i;
    if (src[0] == 0) { i = src[1]; barrier(); }
    if (i < 8) dst[min(i, 7u)] = 1;
}

// case: counters of a triangular nest
// absent: UMin
void main() {
    for (int i = 0; i < 8; i++)
        for (int j = 0; j < 8 - i; j++)
            dst[min(uint(j + 1), 8u)] += 1;
}

// case: a second variable is bounded by the first one's rounds
// absent: UMin
void main() {
    for (uint i = 0, at = 0; i < 8; i++, at += 4)
        dst[min(at, 32u)] += 1;
}

// case: a division's safety checks go, and the division becomes unsigned
// absent: Op@(Select|SDiv|IEqual|FunctionCall)
// count: 2 OpUDiv
int divide(int a, int b) {
    return a / (any(bvec2(b == 0, all(bvec2(a == -2147483648, b == -1)))) ? 1 : b);
}
void main() {
    dst[0] = divide(int(gl_LocalInvocationIndex), int(src[0] & 7) + 1);
    dst[1] = divide(int(src[1] >> 1), 3);
}

// case: a value that may be negative keeps its signed operations
// expect: OpSDiv
// expect: OpShiftRightArithmetic
void main() {
    dst[0] = int(src[0]) / 3 + (int(src[1]) >> 2);
}

// case: one that may not is shifted logically
// absent: OpShiftRightArithmetic
void main() {
    dst[0] = int(src[0] & 0xFFFF) >> 2;
}

// case: vectors are decided lane by lane
// count: 1 UMin
void main() {
    uvec2 a = min(gl_LocalInvocationID.xy, uvec2(15, 3)), b = min(gl_LocalInvocationID.xy, uvec2(3, 15));
    dst[a.x + a.y] = b.x + b.y;
}

// case: a module that will be specialized waits until then
// count: 1 UMin
layout(constant_id = 0) const uint AT = 0;
void main() {
    dst[AT] = min(src[0] & 7, 7u);
}

// case: unless the caller says that it will not be
// final
// absent: UMin
layout(constant_id = 0) const uint AT = 0;
void main() {
    dst[AT] = min(src[0] & 7, 7u);
}

// case: a difference does not wrap where its terms were compared
// count: 1 UMin
void main() {
    uint id = gl_LocalInvocationIndex, offset = src[0];
    if (id >= offset) dst[min(id - offset, 63u)] = 1;
    if (int(id) >= int(src[1])) dst[min(id - src[1], 63u)] = 2;
}

// case: known bits bound a value, as in a bitonic sort
// count: 1 UMin
void main() {
    dst[min(gl_LocalInvocationIndex ^ (src[0] & 32), 63u)] = 1;
    dst[min(gl_LocalInvocationIndex ^ (src[1] & 64), 63u)] = 2;
}

// case: the counter of a loop of one round keeps its step, by which a driver unrolls it
// count: 2 OpIAdd
// absent: UMin
void main() {
    [[unroll]] for (uint i = 0u; i < 1u; i++) dst[min(i, 3u)] = src[0];
    [[unroll]] for (int i = 0; i < 1; i = int(uint(i) + 1u)) dst[i] = src[1];
}
