#include "shapes.h"

#include "support/files.h"

#include <stdlib.h>
#include <string.h>

/* Writes `text` with '#' replaced by i and '>' by i + 1. */
static void emit(FILE *out, unsigned i, const char *text) {
    for (; *text; text++) {
        if (*text == '#' || *text == '>')
            fprintf(out, "%u", i + (*text == '>'));
        else
            fputc(*text, out);
    }
    fputc('\n', out);
}

static void repeat(FILE *out, unsigned count, const char *text) {
    for (unsigned i = 0; i < count; i++)
        emit(out, i, text);
}

static void repeat_backwards(FILE *out, unsigned count, const char *text) {
    while (count-- > 0)
        emit(out, count, text);
}

#define CONSTANT "%k# = OpConstant %uint # "
#define VARIABLE "%v# = OpVariable %local Function "
#define ADD(value)                                                                                 \
    "%old# = OpLoad %uint %sum %new# = OpIAdd %uint %old# " value " OpStore %sum %new# "
#define MIX "%was# = OpLoad %uint %sum %now# = OpIMul %uint %was# %x OpStore %sum %now# "
#define TEST "%seen# = OpLoad %uint %sum %test# = OpULessThan %bool %seen# %x "
#define IF                                                                                         \
    TEST "OpSelectionMerge %end# None OpBranchConditional %test# %then# %end# %then# = OpLabel "
#define END_IF "OpBranch %end# %end# = OpLabel "
#define LOOP                                                                                       \
    "OpBranch %head# %head# = OpLabel " TEST "OpLoopMerge %end# %next# None "                      \
    "OpBranchConditional %test# %body# %end# %body# = OpLabel "
#define END_LOOP "OpBranch %next# %next# = OpLabel " MIX "OpBranch %head# %end# = OpLabel "
#define FOR                                                                                        \
    "OpBranch %pre# %pre# = OpLabel OpBranch %head# %head# = OpLabel "                             \
    "%i# = OpPhi %uint %zero %pre# %stepped# %next# %more# = OpSLessThan %bool %i# %x "            \
    "OpLoopMerge %end# %next# None OpBranchConditional %more# %body# %end# %body# = OpLabel "
#define END_FOR                                                                                    \
    "OpBranch %next# %next# = OpLabel %stepped# = OpIAdd %uint %i# %one OpBranch %head# "          \
    "%end# = OpLabel "
/* The same in every round, and another for each #. */
#define INVARIANT                                                                                  \
    "%size_at# = OpAccessChain %pushed %sizes %zero %size# = OpLoad %uint %size_at# "              \
    "%mixed# = OpBitwiseXor %uint %size# %k# %stride# = OpIMul %uint %mixed# %x "
#define BOUNDS_TEST(variable, next)                                                                \
    "%scaled# = OpIMul %uint " variable " %size# %place# = OpISub %uint %scaled# %mixed# "         \
    "%low# = OpSLessThan %bool %place# %zero %high# = OpSGreaterThanEqual %bool %place# %stride# " \
    "%outside# = OpLogicalOr %bool %low# %high# OpSelectionMerge %inside# None "                   \
    "OpBranchConditional %outside# %skip# %inside# %skip# = OpLabel OpBranch " next " "            \
    "%inside# = OpLabel "
/* Extends the address %a# to %a>, and reads there. */
#define ADDRESS(variable)                                                                          \
    "%row# = OpIMul %uint %a# %stride# %a> = OpIAdd %uint %row# " variable " "                     \
    "%at# = OpAccessChain %stored %buffer %zero %a> %read# = OpLoad %uint %at# " ADD("%read#")
#define TESTED_FOR FOR INVARIANT BOUNDS_TEST("%i#", "%next#") ADDRESS("%place#")
#define FUNCTION "%f# = OpFunction %uint None %unary %p# = OpFunctionParameter %uint %e# = OpLabel "
#define RETURN(value) "OpReturnValue " value " OpFunctionEnd "

static void blocks(const Sections *out, unsigned n) {
    repeat(out->body, n, IF MIX "OpStore %result %now# " END_IF);
}

static void selections(const Sections *out, unsigned n) {
    repeat(out->body, n, IF "OpStore %sum %one " END_IF MIX);
}

static void constant_branches(const Sections *out, unsigned n) {
    emit(out->body, 0, "OpStore %sum %one");
    repeat(out->globals, n + 1, CONSTANT);
    repeat(out->body, n,
           "%seen# = OpLoad %uint %sum %test# = OpIEqual %bool %seen# %k> "
           "OpSelectionMerge %end# None OpBranchConditional %test# %then# %end# "
           "%then# = OpLabel " ADD("%one") END_IF);
}

static void loops(const Sections *out, unsigned n) {
    repeat(out->body, n, LOOP END_LOOP);
}

static void variables(const Sections *out, unsigned n) {
    repeat(out->variables, n, VARIABLE);
    repeat(out->body, n, MIX "OpStore %v# %now#");
    repeat(out->body, n, "%read# = OpLoad %uint %v# " ADD("%read#"));
}

/* Every variable lives across every block, which is quadratic for a dense SSA construction. */
static void variables_in_blocks(const Sections *out, unsigned n) {
    repeat(out->variables, n, VARIABLE "%one");
    repeat(out->body, n, IF MIX "OpStore %v# %now# OpStore %result %now# " END_IF);
    repeat(out->body, n, "%read# = OpLoad %uint %v# " ADD("%read#"));
}

static void privates(const Sections *out, unsigned n) {
    repeat(out->globals, n, "%v# = OpVariable %private Private");
    repeat(out->body, n, MIX "OpStore %v# %now#");
    repeat(out->body, n, "%read# = OpLoad %uint %v# " ADD("%read#"));
}

static void buffer_accesses(const Sections *out, unsigned n) {
    repeat(out->globals, n, CONSTANT);
    repeat(out->body, n,
           "%at# = OpAccessChain %stored %buffer %zero %k# %read# = OpLoad %uint %at# " ADD(
               "%read#") "OpStore %at# %new#");
}

static void constants(const Sections *out, unsigned n) {
    repeat(out->globals, n, CONSTANT "%twin# = OpConstant %uint #");
    repeat(out->body, n, "%square# = OpIMul %uint %k# %twin# " ADD("%square#") MIX);
}

static void calls(const Sections *out, unsigned n) {
    repeat(out->globals, n, CONSTANT);
    repeat(out->body, n, "%r# = OpFunctionCall %uint %f0 %k# " ADD("%r#") MIX);
    emit(out->functions, 0,
         FUNCTION "%small = OpULessThan %bool %p0 %one OpSelectionMerge %late None "
                  "OpBranchConditional %small %early %late %early = OpLabel OpReturnValue %one "
                  "%late = OpLabel %square = OpIMul %uint %p0 %p0 " RETURN("%square"));
}

static void functions(const Sections *out, unsigned n) {
    repeat(out->body, n, MIX "%r# = OpFunctionCall %uint %f# %now# " ADD("%r#"));
    repeat(out->functions, n, FUNCTION "%q# = OpIMul %uint %p# %p# " RETURN("%q#"));
}

static void call_first_function(const Sections *out, unsigned last, const char *argument) {
    fprintf(out->body, "%%r = OpFunctionCall %%uint %%f0 %s OpStore %%sum %%r\n", argument);
    emit(out->functions, last, FUNCTION RETURN("%p#"));
}

static void call_chain(const Sections *out, unsigned n) {
    call_first_function(out, n, "%x");
    repeat(out->functions, n,
           FUNCTION "%a# = OpFunctionCall %uint %f> %p# %b# = OpIMul %uint %a# %p# " RETURN("%b#"));
}

/* Inlining everything would make 2^n copies, and each call has a constant to tempt the inliner. */
static void exploding_calls(const Sections *out, unsigned n) {
    call_first_function(out, n, "%one");
    repeat(out->functions, n,
           FUNCTION
           "%a# = OpIAdd %uint %p# %p# %b# = OpFunctionCall %uint %f> %a# "
           "%c# = OpIAdd %uint %a# %one %d# = OpFunctionCall %uint %f> %c# "
           "%at# = OpAccessChain %stored %buffer %zero %b# OpStore %at# %d# " RETURN("%d#"));
}

static void nested_ifs(const Sections *out, unsigned n) {
    repeat(out->body, n, IF MIX);
    repeat_backwards(out->body, n, END_IF ADD("%one"));
}

static void nested_loops(const Sections *out, unsigned n) {
    repeat(out->body, n, LOOP);
    repeat_backwards(out->body, n, END_LOOP);
}

static void start_addresses(const Sections *out, unsigned count) {
    repeat(out->globals, count, CONSTANT);
    emit(out->body, 0, "%a0 = OpNot %uint %x");
}

/* Moving invariant work out one loop at a time is quadratic here, and a copy of each loop for the
 * rounds that fail its test is exponential. */
static void deep_nest(const Sections *out, unsigned n) {
    start_addresses(out, n);
    repeat(out->body, n, TESTED_FOR);
    repeat_backwards(out->body, n, END_FOR);
}

/* Three loops around n times `statement`. */
static void wide_nest(const Sections *out, unsigned n, const char *statement) {
    const unsigned depth = 3;
    start_addresses(out, depth + n);
    repeat(out->body, depth, TESTED_FOR);
    for (unsigned i = depth; i < depth + n; i++)
        emit(out->body, i, statement);
    repeat_backwards(out->body, depth, END_FOR);
}

static void invariants_in_nest(const Sections *out, unsigned n) {
    wide_nest(out, n, INVARIANT ADDRESS("%i1"));
}

static void tests_in_nest(const Sections *out, unsigned n) {
    wide_nest(out, n, INVARIANT BOUNDS_TEST("%i2", "%next2") ADD("%place#"));
}

/* One value to hoist, with n operands that have to go first. */
static void table_in_loop(const Sections *out, unsigned n) {
    repeat(out->globals, n + 1, CONSTANT);
    emit(out->globals, n, "%table = OpTypeArray %uint %k# %tables = OpTypePointer Function %table");
    emit(out->variables, 0, "%copy = OpVariable %tables Function");
    emit(out->body, 0, FOR "%size_at = OpAccessChain %pushed %sizes %zero");
    emit(out->body, 0, "%size = OpLoad %uint %size_at");
    repeat(out->body, n, "%entry# = OpBitwiseXor %uint %size %k>");
    emit(out->body, 0, "%whole = OpCompositeConstruct %table");
    repeat(out->body, n, "%entry#");
    emit(out->body, 0, "OpStore %copy %whole %at = OpAccessChain %local %copy %i#");
    emit(out->body, 0, "%read = OpLoad %uint %at " ADD("%read") END_FOR);
}

static void nests(const Sections *out, unsigned n) {
    start_addresses(out, 2 * n);
    for (unsigned outer = 0; outer < 2 * n; outer += 2) {
        unsigned inner = outer + 1;
        emit(out->body, outer, TESTED_FOR);
        emit(out->body, inner, FOR INVARIANT BOUNDS_TEST("%i#", "%next#"));
        emit(out->body, inner, "%at# = OpIAdd %uint %a# %place# " ADD("%at#") END_FOR);
        emit(out->body, outer, END_FOR);
        emit(out->body, inner, "%a> = OpLoad %uint %sum");
    }
}

static void switch_cases(const Sections *out, unsigned n) {
    repeat(out->globals, n, CONSTANT);
    emit(out->body, 0, "OpSelectionMerge %end None OpSwitch %x %end");
    repeat(out->body, n, "# %case#");
    repeat(out->body, n, "%case# = OpLabel " ADD("%k#") "OpBranch %end");
    emit(out->body, 0, "%end = OpLabel");
}

static void early_returns(const Sections *out, unsigned n) {
    emit(out->body, 0, "%r = OpFunctionCall %uint %f0 %x OpStore %sum %r");
    repeat(out->globals, n, CONSTANT);
    emit(out->functions, 0, FUNCTION);
    repeat(out->functions, n,
           "%test# = OpULessThan %bool %p0 %k# OpSelectionMerge %end# None "
           "OpBranchConditional %test# %then# %end# %then# = OpLabel OpReturnValue %k# "
           "%end# = OpLabel");
    emit(out->functions, 0, RETURN("%p0"));
}

/* Split into scalars, each copy would become 256 loads and stores, and then as many phis. */
static void nested_copies(const Sections *out, unsigned n) {
    repeat(out->globals, 4, CONSTANT);
    emit(out->globals, 0, "%s0 = OpTypeStruct %uint %uint %uint %uint");
    repeat(out->globals, 3, "%s> = OpTypeStruct %s# %s# %s# %s#");
    emit(out->globals, 0, "%nest = OpTypePointer Function %s3");
    repeat(out->variables, 3, "%n# = OpVariable %nest Function");
    for (unsigned i = 0; i < 2 * n; i++) {
        unsigned to = i % 3, from = (i + 1) % 3;
        char *path = format("%%k%u %%k%u %%k%u %%k%u", i % 4, i / 4 % 4, i / 16 % 4, i / 64 % 4);
        char *text =
            format("%s %%in# = OpAccessChain %%local %%n%u %s OpStore %%in# %%now# %s"
                   "%%whole# = OpLoad %%s3 %%n%u OpStore %%n%u %%whole# %s"
                   "%%out# = OpAccessChain %%local %%n%u %s %%read# = OpLoad %%uint %%out# %s",
                   MIX, from, path, IF, from, to, END_IF, to, path, ADD("%read#"));
        emit(out->body, i, text);
        free(text);
        free(path);
    }
}

const Shape shapes[] = {
    {"blocks", 2000, blocks},
    {"selections", 2000, selections},
    {"constant-branches", 2000, constant_branches},
    {"loops", 1000, loops},
    {"variables", 2000, variables},
    {"variables-in-blocks", 1000, variables_in_blocks},
    {"privates", 2000, privates},
    {"buffer-accesses", 2000, buffer_accesses},
    {"constants", 2000, constants},
    {"calls", 2000, calls},
    {"functions", 1000, functions},
    {"call-chain", 500, call_chain},
    {"exploding-calls", 100, exploding_calls},
    {"nested-ifs", 100, nested_ifs},
    {"nested-loops", 100, nested_loops},
    {"deep-nest", 100, deep_nest},
    {"invariants-in-nest", 500, invariants_in_nest},
    {"tests-in-nest", 200, tests_in_nest},
    {"table-in-loop", 1600, table_in_loop},
    {"nests", 200, nests},
    {"switch-cases", 1600, switch_cases},
    {"early-returns", 1000, early_returns},
    {"nested-copies", 50, nested_copies},
};
const size_t shape_count = COUNT_OF(shapes);

const Shape *shape_named(const char *name) {
    for (size_t i = 0; i < shape_count; i++)
        if (strcmp(shapes[i].name, name) == 0)
            return &shapes[i];
    die("there is no shape %s", name);
}

static const char *const frame[] = {
    "OpCapability Shader OpMemoryModel Logical GLSL450 OpEntryPoint GLCompute %main \"main\" "
    "OpExecutionMode %main LocalSize 1 1 1 OpDecorate %words ArrayStride 4 OpDecorate %block Block "
    "OpMemberDecorate %block 0 Offset 0 OpDecorate %buffer DescriptorSet 0 "
    "OpDecorate %constants Block OpMemberDecorate %constants 0 Offset 0 "
    "OpDecorate %buffer Binding 0 %void = OpTypeVoid %bool = OpTypeBool %uint = OpTypeInt 32 0 "
    "%nullary = OpTypeFunction %void %unary = OpTypeFunction %uint %uint "
    "%zero = OpConstant %uint 0 %one = OpConstant %uint 1 %words = OpTypeRuntimeArray %uint "
    "%block = OpTypeStruct %words %block_pointer = OpTypePointer StorageBuffer %block "
    "%stored = OpTypePointer StorageBuffer %uint %local = OpTypePointer Function %uint "
    "%constants = OpTypeStruct %uint %constants_pointer = OpTypePointer PushConstant %constants "
    "%pushed = OpTypePointer PushConstant %uint %sizes = OpVariable %constants_pointer "
    "PushConstant "
    "%private = OpTypePointer Private %uint %buffer = OpVariable %block_pointer StorageBuffer",
    "%main = OpFunction %void None %nullary %entry = OpLabel %sum = OpVariable %local Function",
    "%result = OpAccessChain %stored %buffer %zero %zero %x = OpLoad %uint %result "
    "%first = OpBitReverse %uint %x OpStore %sum %first",
    "%last = OpLoad %uint %sum OpStore %result %last OpReturn OpFunctionEnd"};

Spirv build_shape(const Shape *shape, unsigned size) {
    char *texts[COUNT_OF(frame)];
    size_t lengths[COUNT_OF(frame)];
    FILE *streams[COUNT_OF(frame)];
    for (size_t i = 0; i < COUNT_OF(frame); i++) {
        streams[i] = open_memstream(&texts[i], &lengths[i]);
        emit(streams[i], 0, frame[i]);
    }
    shape->write(&(Sections){streams[0], streams[1], streams[2], streams[3]}, size);
    for (size_t i = 0; i < COUNT_OF(frame); i++)
        fclose(streams[i]);

    char *text = format("%s%s%s%s", texts[0], texts[1], texts[2], texts[3]);
    Message error;
    Spirv module = spirv_assemble(text, 3, &error);
    if (!module.words)
        die("%s: %s", shape->name, error.text);
    for (size_t i = 0; i < COUNT_OF(frame); i++)
        free(texts[i]);
    free(text);
    return module;
}
