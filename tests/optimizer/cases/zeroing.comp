#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_null_initializer : require
layout(local_size_x = 16, local_size_y = 4) in;
layout(binding = 0) buffer Input { uint src[]; };
layout(binding = 1) buffer Output { uint dst[]; };
#define ID gl_LocalInvocationIndex
#define READ dst[ID] = tile[src[ID] & 63]
// passes: -copies

// case: workgroup: each invocation writes its element
// fired: +zeroing
// absent: OpConstantNull
shared uint tile[64] = {};
void main() {
    tile[ID] = src[ID];
    barrier();
    READ;
}

// case: workgroup: by two ids
// fired: +zeroing
// absent: OpConstantNull
shared uint tile[64] = {};
void main() {
    tile[gl_LocalInvocationID.y * 16 + gl_LocalInvocationID.x] = src[ID];
    barrier();
    READ;
}

// case: workgroup: some invocations write several
// fired: +zeroing
// absent: OpConstantNull
shared uint tile[64] = {};
void main() {
    if (ID < 8)
        for (uint i = ID; i < 64; i += 8) tile[i] = src[i];
    barrier();
    READ;
}

// case: workgroup: in both arms of an if
// fired: +zeroing
// absent: OpConstantNull
shared uint tile[64] = {};
void main() {
    [[dont_flatten]] if (ID < src[0]) tile[ID] = src[ID]; else tile[ID] = 1;
    barrier();
    READ;
}

// case: workgroup: one element is left out
// fired: -zeroing
shared uint tile[64] = {};
void main() {
    if (ID != 63) tile[ID] = src[ID];
    barrier();
    READ;
}

// case: workgroup: the write depends on memory
// fired: -zeroing
shared uint tile[64] = {};
void main() {
    if (src[ID] != 0) tile[ID] = src[ID];
    barrier();
    READ;
}

// case: workgroup: so does its place
// fired: -zeroing
shared uint tile[64] = {};
void main() {
    tile[(ID + src[ID]) & 63] = 1;
    barrier();
    READ;
}

// case: workgroup: no barrier shares the writes
// fired: -zeroing
shared uint tile[64] = {};
void main() {
    tile[ID] = src[ID];
    READ;
}

// case: workgroup: a read comes first
// fired: -zeroing
shared uint tile[64] = {};
void main() {
    READ;
    tile[ID] = src[ID];
    barrier();
    dst[ID] += tile[3];
}

// case: workgroup: an invocation may leave early
// fired: -zeroing
shared uint tile[64] = {};
void main() {
    if (src[ID] == 0) return;
    tile[ID] = src[ID];
    barrier();
    READ;
}

// case: workgroup: in each round of a uniform loop
// fired: +zeroing
// absent: OpConstantNull
shared uint tile[64] = {};
layout(binding = 2) uniform Sizes { uint tiles; };
void main() {
    for (uint t = 0; t < tiles; t++) { tile[ID] = src[t + ID]; barrier(); READ; barrier(); }
}

// case: workgroup: that loop may not run before a later read
// fired: -zeroing
shared uint tile[64] = {};
layout(binding = 2) uniform Sizes { uint tiles; };
void main() {
    for (uint t = 0; t < tiles; t++) { tile[ID] = src[t + ID]; barrier(); READ; barrier(); }
    dst[0] = tile[1];
}

// case: workgroup: zeroing by a store
// fired: +zeroing
// count: 2 OpStore
shared uint tile[64];
void main() {
    tile[ID] = 0;
    barrier();
    tile[63 - ID] = src[ID];
    barrier();
    READ;
}

// case: workgroup: such a store is needed if only a part is written again
// count: 3 OpStore
shared uint tile[64];
void main() {
    tile[ID] = 0;
    barrier();
    tile[ID / 2] = src[ID];
    barrier();
    READ;
}

// case: local: a loop fills it
// fired: +zeroing
// absent: OpConstantNull
void main() {
    uint tile[200] = {};
    for (uint i = 0; i < 200; i++) tile[i] = src[i];
    READ;
}

// case: local: it stops one short
// fired: -zeroing
void main() {
    uint tile[200] = {};
    for (uint i = 0; i < 199; i++) tile[i] = src[i];
    READ;
}

// case: local: it may stop early
// fired: -zeroing
void main() {
    uint tile[200] = {};
    for (uint i = 0; i < 200; i++) { if (src[i] == 0) break; tile[i] = 1; }
    READ;
}

// case: local: it reads as it goes
// fired: -zeroing
void main() {
    uint tile[200] = {};
    for (uint i = 0; i < 200; i++) tile[i] = tile[199 - i] + src[i];
    READ;
}
