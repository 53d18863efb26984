#version 460
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_EXT_nonuniform_qualifier : require
layout(local_size_x = 64) in;
layout(binding = 0) buffer Input { uint src[]; };
layout(binding = 1) buffer Output { uint dst[]; };
layout(binding = 2) uniform Light { uint power; uint range; } lights[4];
layout(binding = 3) uniform Table { uvec4 rows[8]; } tables[4];
layout(binding = 4) buffer Sink { uint word; } sinks[4];
layout(push_constant) uniform Push { uint chosen; };
struct Copy { uint power; uint range; };

// case: constant descriptor indices do not become a divergent one
// fired: -copies
void main() {
    Copy all[4];
    for (int i = 0; i < 4; i++)
        all[i] = Copy(lights[i].power, lights[i].range);
    dst[gl_LocalInvocationID.x] = all[gl_LocalInvocationID.x & 3].power;
}

// case: an array of descriptors is never loaded whole
// absent: OpLoad * %lights
uint brightest(Copy all[4], uint id) {
    all[src[id] & 3].power += id;
    return all[id & 3].power;
}
void main() {
    Copy all[4];
    for (int i = 0; i < 4; i++)
        all[i] = Copy(lights[i].power, lights[i].range);
    dst[gl_LocalInvocationID.x] = brightest(all, gl_LocalInvocationID.x);
}

// case: a read stays in the loop in which its index is uniform
// fired: -copies
void main() {
    uint id = gl_LocalInvocationID.x;
    uvec4 rows[8];
    for (;;) {
        uint first = subgroupBroadcastFirst(id & 3);
        if (first == (id & 3)) {
            rows = tables[first].rows;
            break;
        }
    }
    dst[id] = rows[src[id] & 7].x;
}

// case: and so does a read of plain memory
// fired: -copies
layout(binding = 5) readonly restrict buffer Rows { uint table[4][8]; };
void main() {
    uint id = gl_LocalInvocationID.x, row[8];
    for (;;) {
        uint first = subgroupBroadcastFirst(id & 3);
        if (first == (id & 3)) {
            row = table[first];
            break;
        }
    }
    dst[id] = row[src[id] & 7];
}

// case: a copy from one descriptor with a uniform index is read in place
// fired: +copies
void main() {
    uvec4 rows[8] = tables[chosen].rows;
    dst[gl_LocalInvocationID.x] = rows[src[gl_LocalInvocationID.x] & 7].x;
}

// case: so is one with a NonUniform index, which stays so
// fired: +copies
// expect: OpDecorate * NonUniform
void main() {
    uvec4 rows[8] = tables[nonuniformEXT(gl_LocalInvocationID.x & 3)].rows;
    dst[gl_LocalInvocationID.x] = rows[src[gl_LocalInvocationID.x] & 7].x;
}

// case: stores whose index is uniform in each arm are not joined
// fired: -select
void main() {
    uint half_index = gl_LocalInvocationID.x & 1;
    if (half_index == 0)
        sinks[half_index].word = 3;
    else
        sinks[half_index].word = 5;
}

// case: stores to one constant descriptor are
// fired: +select
void main() {
    if (src[0] == 0)
        sinks[1].word = 3;
    else
        sinks[1].word = 5;
}
