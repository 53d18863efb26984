/* A module in assembly, as a linker might leave it: several entry points with sizes of their own,
 * decoration groups, and one SpecId on constants of two types. Only "main" is run. */
#include "assembly.h"

enum {
    MAX_PARTS = 3
};

typedef struct Part {
    Text name;
    unsigned width;
    bool has_size_constant;
} Part;

static const char decorations[] = "OpDecorate %index BuiltIn LocalInvocationIndex\n"
                                  "OpDecorate %cell ArrayStride 4\n"
                                  "OpDecorate %input_row ArrayStride 4\n"
                                  "OpDecorate %input_rows ArrayStride 16\n"
                                  "OpDecorate %output_row ArrayStride 4\n"
                                  "OpDecorate %output_rows ArrayStride 64\n"
                                  "OpDecorate %In Block\n"
                                  "OpDecorate %Out Block\n"
                                  "OpDecorate %Push Block\n"
                                  "OpMemberDecorate %In 0 Offset 0\n"
                                  "OpMemberDecorate %Out 0 Offset 0\n"
                                  "OpMemberDecorate %Push 0 Offset 0\n"
                                  "OpDecorate %src Binding 0\n"
                                  "OpDecorate %dst Binding 1\n"
                                  "OpDecorate %set DescriptorSet 0\n"
                                  "%set = OpDecorationGroup\n"
                                  "OpGroupDecorate %set %src %dst\n";

static const char declarations[] = "%workgroup_memory = OpConstant %uint 264\n"
                                   "%enabled = OpSpecConstantTrue %bool\n"
                                   "%count = OpSpecConstant %uint 2\n"
                                   "%input_row = OpTypeArray %uint %4\n"
                                   "%input_rows = OpTypeArray %input_row %64\n"
                                   "%output_row = OpTypeArray %uint %16\n"
                                   "%output_rows = OpTypeArray %output_row %64\n"
                                   "%In = OpTypeStruct %input_rows\n"
                                   "%Out = OpTypeStruct %output_rows\n"
                                   "%Push = OpTypeStruct %input_row\n"
                                   "%Tile = OpTypeArray %uint %64\n"
                                   "%zero_tile = OpConstantNull %Tile\n"
                                   "%to_In = OpTypePointer StorageBuffer %In\n"
                                   "%to_Out = OpTypePointer StorageBuffer %Out\n"
                                   "%to_Push = OpTypePointer PushConstant %Push\n"
                                   "%to_Tile = OpTypePointer Workgroup %Tile\n"
                                   "%cell = OpTypePointer StorageBuffer %uint\n"
                                   "%view = OpTypePointer Workgroup %uint\n"
                                   "%local = OpTypePointer Function %uint\n"
                                   "%pushed = OpTypePointer PushConstant %uint\n"
                                   "%private = OpTypePointer Private %uint\n"
                                   "%built_in = OpTypePointer Input %uint\n"
                                   "%index = OpVariable %built_in Input\n"
                                   "%src = OpVariable %to_In StorageBuffer\n"
                                   "%dst = OpVariable %to_Out StorageBuffer\n"
                                   "%push = OpVariable %to_Push PushConstant\n"
                                   "%spare = OpVariable %private Private\n";

/* "main" comes last, because lavapipe takes the last WorkgroupSize constant. */
static unsigned choose_parts(Generator *g, Part *parts) {
    unsigned others = one_in(g, 2) ? 0 : 1 + below(g, MAX_PARTS - 1);
    bool has_constants = one_in(g, 2);
    for (unsigned i = 0; i < others; i++) {
        unsigned width = INVOCATIONS >> below(g, 5);
        parts[i] = (Part){text_of("other%u", i), width, has_constants && !one_in(g, 4)};
    }
    parts[others] = (Part){text_of("main"), INVOCATIONS, has_constants};
    return others + 1;
}

static void print_entry_points(Generator *g, const Part *parts, unsigned count) {
    fputs("OpCapability Shader\n"
          "OpCapability VariablePointers\n"
          "%glsl = OpExtInstImport \"GLSL.std.450\"\n"
          "OpMemoryModel Logical GLSL450\n",
          g->out);
    const char *globals =
        g->shader->assembly_minor < 4 ? "" : " %src %dst %push %spare %tile0 %tile1";
    for (unsigned first = below(g, count), i = 0; i < count; i++) {
        const char *name = parts[(first + i) % count].name.text;
        fprintf(g->out, "OpEntryPoint GLCompute %%%s \"%s\" %%index%s\n", name, name, globals);
    }
    for (const Part *part = parts; part < parts + count; part++)
        fprintf(g->out, "OpExecutionMode %%%s LocalSize %u 1 1\n", part->name.text, part->width);
}

static void print_decorations(Generator *g, const Part *parts, unsigned count) {
    fputs(decorations, g->out);
    if (one_in(g, 20))
        fputs("OpGroupDecorate %set %dst\n", g->out);
    fprintf(g->out, "OpDecorate %%enabled SpecId %d\nOpDecorate %%count SpecId %d\n", UINT32,
            UINT32);
    g->shader->spec_values[UINT32] = below(g, 8);
    g->shader->spec_sizes[UINT32] = one_in(g, 4) ? 0 : sizeof(uint32_t);
    for (const Part *part = parts; part < parts + count; part++)
        if (part->has_size_constant)
            fprintf(g->out, "OpDecorate %%%s_size BuiltIn WorkgroupSize\n", part->name.text);
}

static void print_declarations(Generator *g, const Part *parts, unsigned count) {
    fputs("%void = OpTypeVoid\n"
          "%action = OpTypeFunction %void\n"
          "%bool = OpTypeBool\n"
          "%uint = OpTypeInt 32 0\n"
          "%v3uint = OpTypeVector %uint 3\n",
          g->out);
    for (Value n = 0; n <= LAST_CONSTANT; n++)
        fprintf(g->out, "%%%u = OpConstant %%uint %u\n", n, n);
    fputs(declarations, g->out);
    for (unsigned tile = 0; tile < 2; tile++)
        fprintf(g->out, "%%tile%u = OpVariable %%to_Tile Workgroup%s\n", tile,
                one_in(g, 3) ? " %zero_tile" : "");
    for (Value n = 2; n <= MAX_ARRAY_LENGTH; n++) {
        fprintf(g->out, "%%array%u = OpTypeArray %%uint %%%u\n", n, n);
        fprintf(g->out, "%%local%u = OpTypePointer Function %%array%u\n", n, n);
        fprintf(g->out, "%%zeros%u = OpConstantNull %%array%u\n", n, n);
    }
    for (const Part *part = parts; part < parts + count; part++)
        if (part->has_size_constant)
            fprintf(g->out, "%%%s_size = OpConstantComposite %%v3uint %%%u %%1 %%1\n",
                    part->name.text, part->width);
}

void print_linked_module(Generator *g, unsigned size) {
    Part parts[MAX_PARTS];
    unsigned count = choose_parts(g, parts);
    g->shader->assembly_minor = one_in(g, 3) ? 3 : 5;
    g->shader->workgroups = 1;
    print_entry_points(g, parts, count);
    print_decorations(g, parts, count);
    print_declarations(g, parts, count);
    Author author = {.g = g, .b.last_value = LAST_CONSTANT, .helper_returns_cell = one_in(g, 3)};
    if (one_in(g, 2))
        print_helper(&author, size / 4);
    for (unsigned i = 0; i < count; i++)
        print_entry_function(&author, parts[i].name.text, i + 1 < count ? size / 6 : size);
}
