#extension GL_EXT_debug_printf : require
// expect: OpString "x is %u"
uint twice(uint x) { if (x > 9u) return 0u; debugPrintfEXT("x is %u", x); return (x << 0u) * 2u; }
void main() { uint three = 3u; dst[0] = twice(three); }

// case: printing is a side effect
// count: 1 OpExtInst %void * @(1|DebugPrintf) *
// absent: Op@(FunctionCall|Variable * Function)
// stores: 6

// case: lines
// debug: -g
// expect: OpLine
// absent: Op@(FunctionCall|Variable * Function)

// case: source-level debug information stays, with the variables and calls that it describes
// debug: -gVS
// expect: OpExtInstImport *DebugInfo*
// count: 2 DebugDeclare
// count: 2 DebugFunctionDefinition
// expect: OpStore %three %uint_3
// expect: OpFunctionCall
// absent: OpShiftLeftLogical
// fired: +shifts, -ssa, -inline, -memory, -strip-debug

// case: it stays at level fast, and when baking
// debug: -gVS
// level: fast
// specialize
// entry: main
// count: 2 DebugDeclare
// expect: OpFunctionCall

// case: strip-debug drops it, and every pass runs
// debug: -gVS
// passes: +strip-debug
// absent: OpExtInstImport *DebugInfo*
// absent: Op@(FunctionCall|Variable * Function)
// count: 1 OpExtInst %void * @(1|DebugPrintf) *
// stores: 6

// case: strip-debug has nothing to do without it
// passes: +strip-debug
// fired: -strip-debug
