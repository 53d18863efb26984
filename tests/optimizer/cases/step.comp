layout(push_constant) uniform Push { uint count, stride, base; } p;
#define id gl_GlobalInvocationID.x

// case: a product with a counter becomes a counter
// fired: step
// absent: OpIMul
uint count = p.count, stride = src[id];
for (uint i = 0u; i < count; i++) dst[id + i * stride] = 1u;

// case: with any start and step
// count: 2 OpIMul
// expect: OpIMul
// then: OpIMul
// then: OpPhi
uint stride = src[id];
for (uint i = id; i > 3u; i -= 3u) dst[(i + 1u) * stride] = 1u;

// case: two products in one sum need one counter
// absent: OpIMul
// count: 2 OpPhi
uint a = src[id], b = src[id + 1u];
for (uint i = 0u; i < p.count; i++) dst[i * a + i * b] = 1u;

// case: a driver learns alignment from a constant factor
// fired: -step
for (uint i = id; i < p.count; i++) dst[i * 4u] = 1u;

// case: a loop that a driver may unroll stays
// fired: -step
uint stride = src[id];
for (uint i = 0u; i < 9u; i++) dst[id + i * stride] = 1u;

// case: a counter that some rounds do not step is not linear
// fired: -step
uint stride = src[id];
for (uint i = 0u; i < p.count;) { dst[i * stride] = 1u; i += src[i] == 7u ? 1u : 2u; }

// case: nor is its square
// fired: -step
for (uint i = id; i < p.count; i++) dst[i * i] = 1u;

// case: one multiply-add that all invocations share is as cheap as a step
// fired: -step
for (uint i = 0u; i < p.count; i++) dst[p.base + i * p.stride] = 1u;
