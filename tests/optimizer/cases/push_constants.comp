struct Range { uint first, last; };
layout(push_constant) uniform Push {
    uint mode;      // At 0
    int bound;      // At 4
    uint divisor;   // At 8
    float scale;    // At 12
    uvec2 size;     // At 16
    int64_t wide;   // At 24
    int16_t low, high; // At 32
    uint steps[3];  // At 36
    Range range;    // At 48
    layout(offset = 252) uint final;
    uint beyond;
} push;
uint wrap(uint x, uint n) { return x % n; }

// case: a branch, a loop bound and a divisor decide; data and floats do not
// decisive: 0 4 8
if (push.mode == 1u) dst[0] = push.size.x;
for (int i = 0; i < push.bound; i++) dst[i] += src[i] / push.divisor;
if (push.scale > 1.0) dst[push.size.y] = push.steps[0] / 3u;

// case: through switches, arithmetic, calls and copies
// decisive: 20 24 28 32 40 52
switch (push.size.y + 1u) { case 2u: dst[0] = 1u; }
if (push.wide > 5l && push.high > 1s) dst[1] = 1u;
Range range = push.range;
dst[2] = wrap(src[0], push.steps[1]) + wrap(range.first, range.last);

// case: an index decides nothing
// decisive:
if (src[push.mode] > 1u) dst[0] = 1u;

// case: only the first 64 words are reported
// decisive: 252
if (push.final > push.beyond) dst[0] = 1u;

// case: baked words remove what they decide
// push: 0=2 8=4
// absent: Op@(IMul|BranchConditional)
if (push.mode == 1u) dst[0] = src[0] * 3u;
dst[1] = src[1] / push.divisor; // stores: UDiv(*,4)
dst[2] = push.bound;            // stores: Bitcast(Load(*))

// case: every integer layout
// push: 16=3 20=5 24=0 28=-2 32=0xfffe0007 40=11 52=13 252=17
// absent: OpLoad
uvec2 size = push.size;
Range range = push.range;
dst[0] = size.x * size.y;          // stores: 15
dst[1] = uint(-push.wide >> 32);   // stores: 2
dst[2] = -push.low * push.high;    // stores: 14
dst[3] = push.steps[1] * range.last + push.final; // stores: 160

// case: floats, halves of a value and dynamic indices are not baked
// push: 12=0 24=1 36=1 40=1 44=1
// count: 4 OpLoad
dst[0] = uint(push.scale) + uint(push.wide) + push.steps[push.mode];
