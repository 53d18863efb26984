#extension GL_KHR_shader_subgroup_arithmetic : enable
layout(push_constant) uniform Push { int count, width, stride; } p;
#define id int(gl_GlobalInvocationID.x)
#define LOOP(i) for (int i = 0; i < p.count; i++)
#define ADD(x) sum += src[x]

// case: the tests become limits, and the loop stays for strides and starts that could wrap
// fired: limits
// count: 2 OpLoopMerge
// expect: OpLoopMerge
// then: OpLoad
// then: OpLoopMerge
// then: OpSLessThan * %int_0
uint sum = 0u;
LOOP(i) { int x = id + i; if (x < 0 || x >= p.width) continue; ADD(x); }
dst[id] = sum;

// case: where the ranges prove that nothing wraps, there is one loop, with no test in it
// fired: limits
// count: 1 OpLoopMerge
// count: 1 OpBranchConditional
uint sum = 0u;
int count = clamp(p.count, 1, 9);
for (int i = 0; i < count; i++) { int x = (id & 255) - 4 + i; if (x >= 0 && x < p.width) ADD(x); }
dst[id] = sum;

// case: one unsigned test for both ends
// fired: limits
uint sum = 0u;
for (int i = -p.count; i <= p.count; i++) if (uint(id + i) < uint(p.width)) ADD(id + i);
dst[id] = sum;

// case: a value that falls
// fired: limits
// count: 2 OpLoopMerge
uint sum = 0u;
LOOP(i) { int x = id - i; if (x < 0 || x >= p.width) continue; ADD(x); }
dst[id] = sum;

// case: a stride from outside, when an outer loop shares the division
// fired: limits
uint sum = 0u;
LOOP(k) LOOP(i) { int x = id + i * p.stride; if (x < 0 || x >= p.width) continue; ADD(x + k); }
dst[id] = sum;

// case: but not for one loop alone
// fired: -limits
uint sum = 0u;
LOOP(i) { int x = id + i * p.stride; if (x < 0 || x >= p.width) continue; ADD(x); }
dst[id] = sum;

// case: a round that is out of bounds still counts
// fired: -limits
uint sum = 0u, rounds = 1u;
LOOP(i) { int x = id + i; rounds *= 3u; if (x < 0 || x >= p.width) continue; ADD(x); }
dst[id] = sum + rounds;

// case: or does something else
// fired: -limits
uint sum = 0u;
LOOP(i) { int x = id + i; if (x < 0 || x >= p.width) sum ^= 1u; else ADD(x); }
dst[id] = sum;

// case: or ends the loop
// fired: -limits
uint sum = 0u;
LOOP(i) { int x = id + i; if (src[i + id] == 7u) break; if (x < 0 || x >= p.width) continue; ADD(x); }
dst[id] = sum;

// case: the counter is used after the loop
// fired: -limits
uint sum = 0u;
int i = 0;
for (; i < p.count; i++) { int x = id + i; if (x < 0 || x >= p.width) continue; ADD(x); }
dst[i] = sum;

// case: a bound that the loop changes
// fired: -limits
uint sum = 0u;
LOOP(i) { int x = id + i; if (x >= int(sum)) continue; ADD(x); }
dst[id] = sum;

// case: a test before the exit still protects its index when the loop ends
// fired: -limits
uint sum = 0u;
for (int i = 0;; i++) {
    bool is_inside = uint(id + i) < uint(p.width);
    uint value = src[is_inside ? id + i : 0];
    if (i >= p.count) break;
    if (is_inside) sum += value;
}
dst[id] = sum;

// case: a subgroup must stay in the same round
// fired: -limits
uint sum = 0u;
LOOP(i) { int x = id + i; if (x < 0 || x >= p.width) continue; sum += subgroupAdd(uint(i)); }
dst[id] = sum;

// case: as must invocations that write where others could see it
// fired: -limits
LOOP(i) { int x = id + i; if (x < 0 || x >= p.width) continue; dst[x] += 1u; }

// case: constant limits are left for a driver to unroll
// fired: -limits
uint sum = 0u;
for (int i = 0; i < 5; i++) { int x = id + i; if (x < 0 || x >= p.width) continue; ADD(x); }
dst[id] = sum;

// case: a GPU reads a weight once for all invocations, while they agree on the counter
// fired: -limits
uint sum = 0u;
LOOP(i) { int x = id + i; if (x < 0 || x >= p.width) continue; ADD(x) * src[i]; }
dst[id] = sum;

// case: a processor does not
// for-cpu
// fired: limits
uint sum = 0u;
LOOP(i) { int x = id + i; if (x < 0 || x >= p.width) continue; ADD(x) * src[i]; }
dst[id] = sum;
