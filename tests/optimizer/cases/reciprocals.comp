layout(push_constant) uniform Push { uint count, width; int height; } p;
layout(binding = 2) uniform Other { uint divisor; } other;
#define LOOP(i) for (uint i = 0u; i < p.count; i++)

// case: a quotient and a remainder share one division before the loop
// fired: reciprocals
// count: 1 OpUDiv
// absent: OpUMod
// expect: OpUDiv * %uint_4294967295 *
// then: OpPhi
// then: OpUMulExtended
LOOP(i) dst[src[i] % p.width] = src[i] / p.width;

// case: WebGPU's test for overflow goes with the division
// absent: OpSDiv
// absent: OpLogicalAnd
LOOP(i) {
    int n = int(src[i]), d = p.height;
    bool is_zero = d == 0, is_least = n == int(0x80000000u), negates = d == -1, overflows = is_least && negates;
    int tested = is_zero || overflows ? 1 : d, q = n / tested;
    dst[q] = uint(n - q * tested);
}

// case: any other test makes it another divisor
// fired: -reciprocals
LOOP(i) { int n = int(src[i]); dst[i] = uint(n / (n == 5 ? 1 : p.height)); }

// case: a divisor that changes
// fired: -reciprocals
LOOP(i) dst[i] = src[i] / (p.width + i);

// case: a constant is the driver's to deal with
// fired: -reciprocals
LOOP(i) dst[i] = src[i] / 7u;

// case: a divisor in a buffer that may be stale
// fired: -reciprocals
LOOP(i) dst[i] = src[i] / other.divisor;

// case: a signed modulus stays, and so does the quotient that a driver shares with it
// fired: -reciprocals
LOOP(i) { int n = int(src[i]); dst[n % p.height] = uint(n / p.height); }

// case: two rounds do not repay it
// fired: -reciprocals
for (uint i = 0u; i < 2u; i++) dst[i] = src[i] / p.width;
