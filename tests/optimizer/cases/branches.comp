// case: constants pass through branches, switches and phis
// count: 1 OpLabel
// fired: +branches, +blocks
uint mode = 2u, x;
if (mode > 1u) x = 5u; else x = src[0];
switch (x) { case 4u: x = 0u; case 5u: x += 1u; case 6u: x *= 10u; break; default: x = 1u; }
dst[0] = x; // stores: 60

// case: a constant that only its own change could change
// absent: OpIMul
uint flag = 0u;
for (uint i = 0u; i < src[0]; i++) { if (flag != 0u) flag = src[i] * i; dst[i] = i; }
dst[0] = flag + 7u; // stores: 7

// case: a decided switch keeps its nested break
// count: 2 OpStore
uint mode = 1u;
switch (mode) { case 0u: dst[0] = 0u; case 1u: if (src[0] > 1u) break; dst[1] = 1u; default: dst[2] = 2u; }

// case: fall-through keeps its order
// expect: OpStore * %uint_10
// then: OpStore * %uint_20
// then: OpStore * %uint_30
bool never = false;
switch (src[0]) { case 3u: dst[0] = 10u; if (never) break; default: dst[1] = 20u; case 1u: dst[2] = 30u; }

// case: a decided break leaves no loop
// absent: OpLoopMerge
bool always = true;
for (;;) { dst[0] = 4u; if (always) break; dst[1] = 5u; }
do dst[2] = 6u; while (!always);

// case: a decided continue keeps the back edge
// count: 1 OpLoopMerge
// count: 1 OpStore
bool always = true;
for (uint i = 0u; i < src[0]; i++) { dst[i] = i; if (always) continue; dst[1] = 5u; }

// case: a loop that is never left stays
// count: 1 OpLoopMerge
bool always = true;
while (always) atomicAdd(dst[0], 1u);

// case: control flow without effects goes
// count: 1 OpLabel
uint x = src[0];
for (uint i = 0u; i < 100u; i++) if (src[i] > x) x++; else switch (x) { case 1u: x = 9u; }

// case: values are numbered over the dominator tree
// count: 1 OpIMul
// count: 2 OpUDiv
// fired: +value-numbering
uint x = src[0], y = src[1];
dst[0] = x * y;
if (x > 1u) { dst[1] = y * x; dst[2] = y / x; }
dst[3] = y / x;

// case: a short circuit keeps one of two opposite comparisons
// count: 1 OpS@(LessThan|GreaterThanEqual) * %int_0
int x = int(src[0]);
if (x < 0 || x >= int(src[1])) dst[0] = 1u;
