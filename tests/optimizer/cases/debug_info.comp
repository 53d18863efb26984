#extension GL_EXT_debug_printf : require
// expect: OpString "x is %u"
// count: 1 OpExtInst %void * @(1|DebugPrintf) *
// absent: Op@(FunctionCall|Variable * Function)
// stores: 6
uint twice(uint x) { if (x > 9u) return 0u; debugPrintfEXT("x is %u", x); return x * 2u; }
void main() { dst[0] = twice(3u); }

// case: printing is a side effect

// case: lines
// debug: -g
// expect: OpLine

// case: NonSemantic debug information goes whole
// debug: -gVS
// absent: OpExtInstImport *DebugInfo*
