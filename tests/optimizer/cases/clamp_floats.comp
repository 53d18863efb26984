layout(binding = 2) buffer Floats { float f; double d; float16_t h; vec3 v; float bounds[2]; };
#define CHAIN(T, io, lo, less, hi) { T x = io, m = T(lo) less x ? x : T(lo); io = m less T(hi) ? m : T(hi); }
#define NAN uintBitsToFloat(0x7fc00000u)

// case: NClamp at every width
// count: 3 NClamp
// absent: OpSelect
CHAIN(float, f, -1.5, <, 2) // stores: NClamp(*,-1.5,2)
CHAIN(double, d, 1, <=, 1)  // stores: NClamp(*,1,1)
CHAIN(float16_t, h, 1, <, 2) // stores: NClamp(*,0x1p+0,0x1p+1)

// case: vectors
// stores: NClamp(*,(1,2,3),(4,5,6))
vec3 x = v, m = mix(vec3(1, 2, 3), x, lessThan(vec3(1, 2, 3), x));
v = mix(vec3(4, 5, 6), m, lessThan(m, vec3(4, 5, 6)));

// case: mirrored comparisons
// stores: NClamp(*,1,2)
float x = f, m = x > 1.0 ? x : 1.0;
f = m >= 2.0 ? 2.0 : m;

// case: FClamp at level fast, whatever the zeros
// level: fast
// stores: FClamp(*,0,1)
CHAIN(float, f, 0.0, <=, 1)

// case: zeros that agree
// count: 2 NClamp
CHAIN(float, f, 0.0, <, 1)
CHAIN(double, d, -1, <=, 0.0)

// case: zeros that could differ
// absent: ?Clamp
CHAIN(float, f, -0.0, <, 1)
CHAIN(double, d, -1, <, 0.0)
CHAIN(float, bounds[0], 0.0, <=, 1)
CHAIN(float, bounds[1], -1, <=, -0.0)

// case: chains that do not turn a NaN into the lower bound
// absent: ?Clamp
float x = f, kept = x < 1.0 ? 1.0 : x, upper = x < 2.0 ? x : 2.0;
bounds[0] = kept > 2.0 ? 2.0 : kept;
bounds[1] = 1.0 < upper ? upper : 1.0;

// case: crossed, unknown and NaN bounds, even at level fast
// level: fast
// absent: ?@(Clamp|Min|Max)
float lo = bounds[0], hi = bounds[1];
CHAIN(double, d, 2, <, 1)
CHAIN(float, f, lo, <, hi)
CHAIN(float, v.x, NAN, <, 1)
CHAIN(float, v.y, 1, <, NAN)

// case: FClamp at level fast, where NClamp would do
// level: fast
// stores: FClamp(*,1,2)
CHAIN(float, f, 1, <, 2)
