struct Features { bool fog; uint mode; };
uint total;
uint early(uint x) { if (x > 9u) return 1u; dst[1] = x; return 2u; }
uint search(uint words[1024], uint x) {
    for (uint i = 0u; i < src[1]; i++)
        for (uint j = 0u; j < src[2]; j++)
            switch (words[i + j]) { case 1u: return i; case 2u: continue; default: if (j == x) return j; }
    return 77u;
}
void swap(inout uint a, inout uint b) { uint t = a; a = b; b = t; }
uint shade(uint mode, uint x) { if (mode == 0u) return x * 3u; if (mode == 1u) return x / 5u; return x % 7u; }
uint lit(Features f, uint x) { if (f.fog) x ^= 255u; return shade(f.mode, x); }
uint large(uint x) { for (uint i = 0u; i < x; i++) dst[i] += src[i] * x + (src[i + 1u] ^ i); return dst[x]; }
void add(uint x) { total += x; }
uint unused(uint x) { return x << 9u; }

// case: early returns
// count: 1 OpFunction
// fired: +inline
dst[0] = early(src[0]); // stores: Phi(@(1,*,2|2,*,1),*)

// case: returns from loops and a switch leave the callee, and not the caller's loop
// count: 1 OpFunction
// count: 1 OpReturn
for (uint i = 0u; i < src[3]; i++) dst[i] = search(src, i);

// case: inout parameters
// absent: Op@(FunctionCall|Variable * Function)
uint a = 1u, b = 2u;
swap(a, b);
dst[0] = a * 10u + b; // stores: 21

// case: only what the arguments reach is copied
// absent: Op@(FunctionCall|BranchConditional|Switch|UMod)
dst[0] = shade(0u, src[0]); // stores: IMul(*,3)
dst[1] = shade(1u, src[1]); // stores: UDiv(*,5)

// case: constants in a struct, through nested calls
// absent: Op@(FunctionCall|BranchConditional|Switch|UMod)
dst[0] = lit(Features(true, 0u), src[0]);  // stores: IMul(BitwiseXor(*,255),3)
dst[1] = lit(Features(false, 1u), src[1]); // stores: UDiv(Load(*),5)

// case: with no constants to exploit, a module does not grow
// at-most: input
// count: 4 OpFunctionCall
dst[0] = large(src[0]) + large(src[1]) + large(src[2]) + large(src[3]);

// case: a call in a loop's condition and one in its continue construct
// count: 1 OpReturn
for (uint i = 0u; i < early(src[i]); i += shade(src[1], i)) dst[i] = i;

// case: a Private variable becomes a value
// absent: Op@(FunctionCall|Variable * Private)
// fired: +localize
total = 1u;
add(2u);
add(src[0]);
dst[0] = total; // stores: IAdd(@(3,*|*,3))

// case: a Private variable that two functions share stays
// passes: -inline
// expect: OpVariable * Private
total = 1u;
add(src[0]);
dst[0] = total; // stores: Load(%total)

// case: a call whose result is unused keeps its effects
// passes: -inline
// count: 1 OpFunctionCall
early(src[0]);
shade(src[0], src[1]);
