/* What surrounds the statements in each stage. */
#include "generator.h"

#include "support/random.h"

static const char preamble[] = "#version 460\n"
                               "#extension GL_EXT_control_flow_attributes : require\n"
                               "#extension GL_EXT_nonuniform_qualifier : require\n"
                               "#extension GL_EXT_null_initializer : require\n"
                               "#extension GL_EXT_shader_explicit_arithmetic_types : require\n";

/* `own` is memory that no other invocation uses, and FINISH puts out the result. */
static const struct {
    const char *file_name, *declarations, *id, *inputs;
} stages[] = {
    [COMPUTE] = {"random.comp",
                 "#extension GL_KHR_shader_subgroup_arithmetic : require\n"
                 "#extension GL_KHR_shader_subgroup_ballot : require\n"
                 "#extension GL_KHR_shader_subgroup_vote : require\n"
                 "layout(binding = 1) buffer Out { uint dst[64][4][4]; };\n"
                 "#define own dst[id]\n"
                 "#define FINISH own[0][0] = hash\n",
                 "gl_LocalInvocationIndex", ""},
    /* Sixteen triangles, each from its own cell and in front of the last, fill the picture. */
    [VERTEX] =
        {"random.vert",
         "layout(location = 0) flat out uint whole;\n"
         "layout(location = 1) out vec2 blended;\n"
         "uint own[3][4] = {};\n"
         "#define CORNER uvec2(id / 3u % 4u + id % 3u % 2u * 2u, id / 12u + id % 3u / 2u * 2u)\n"
         "#define FINISH whole = hash, blended = vec2(hash & 255u, hash >> 24), gl_Position ="
         " vec4(vec2(CORNER * 4u + (hash & 1u)) / 8.0 - 1.0, float(20u - id / 3u) / 32.0, 1.0)\n",
         "uint(gl_VertexIndex)", ""},
    /* Derivatives are taken while every invocation is there, and used wherever it falls. */
    [FRAGMENT] = {"random.frag",
                  "#extension GL_EXT_demote_to_helper_invocation : require\n"
                  "layout(location = 0) flat in uint whole;\n"
                  "layout(location = 1) in vec2 blended;\n"
                  "layout(location = 0) out uvec4 color;\n"
                  "uint own[3][4] = {};\n"
                  "#define FINISH color = uvec4(hash, whole, uvec2(blended + 0.5))\n",
                  "(uint(gl_FragCoord.y) * 16u + uint(gl_FragCoord.x)) & 63u", "hash += whole;"}};

uint32_t input_word(unsigned row, unsigned column) {
    static const uint32_t extremes[] = {0, 1, UINT32_MAX, INT32_MAX, 0x80000000};
    const unsigned count = sizeof extremes / sizeof *extremes;
    if (row < 2 * count * count && row % 2 == 0 && column < 2)
        return extremes[column ? row / 2 / count : row / 2 % count];
    uint64_t state = (row * ROW_WORDS + column) * 0x9E3779B97F4A7C15u;
    return random_word(&state);
}

static void add_known_input(Generator *g, const char *name, unsigned column) {
    Known known = {0};
    snprintf(known.name, sizeof known.name, "%s", name);
    for (unsigned i = 0; i < INVOCATIONS; i++)
        known.samples[i] = input_word(i, column);
    add_known(g, known);
}

/* Invocation i has the value first + i / stride % count. */
static void add_known_id(Generator *g, const char *name, unsigned first, unsigned stride,
                         unsigned count) {
    Known known = {0};
    snprintf(known.name, sizeof known.name, "%s", name);
    for (unsigned i = 0; i < INVOCATIONS; i++)
        known.samples[i] = first + i / stride % count;
    add_known(g, known);
}

static void declare_workgroup(Generator *g) {
    static const unsigned shapes[][3] = {{64, 1, 1}, {64, 1, 1}, {8, 8, 1}, {16, 2, 2}, {2, 4, 8}};
    const unsigned *size = shapes[has_topic(g, RANGES) || has_topic(g, ZEROING) ? below(g, 5) : 0];
    bool is_widened = has_topic(g, RANGES) && one_in(g, 4);
    write_line(g, "layout(local_size_x = %u, local_size_y = %u, local_size_z = %u) in;",
               is_widened ? size[0] / 2 : size[0], size[1], size[2]);
    if (is_widened) {
        write_line(g, "layout(local_size_x_id = %d) in;", WORKGROUP_WIDTH_ID);
        g->shader->spec_values[WORKGROUP_WIDTH_ID] = size[0];
        g->shader->spec_sizes[WORKGROUP_WIDTH_ID] = sizeof(uint32_t);
    }
    g->shader->workgroups = has_topic(g, RANGES) && one_in(g, 3) ? 2 : 1;
    add_known_id(g, "gl_GlobalInvocationID.x", (g->shader->workgroups - 1) * size[0], 1, size[0]);
    add_known_id(g, "gl_LocalInvocationID.x", 0, 1, size[0]);
    add_known_id(g, "gl_LocalInvocationID.y", 0, size[0], size[1]);
    add_known_id(g, "gl_LocalInvocationID.z", 0, size[0] * size[1], size[2]);
}

static void declare_spec_constants(Generator *g) {
    for (Kind kind = 0; kind < KIND_COUNT; kind++) {
        bool used = kind == BOOL;
        for (size_t i = 0; i < sizeof g->kinds / sizeof *g->kinds; i++)
            used |= g->kinds[i] == kind;
        if (!used || one_in(g, 4))
            continue;
        declare(g, text_of("layout(constant_id = %d) const ", kind).text, scalar(kind), "$k");
        g->shader->spec_values[kind] = random_bits(g, kind);
        g->shader->spec_sizes[kind] = one_in(g, 4) ? 0 : kind_width(kind) / 8;
    }
}

static void declare_globals(Generator *g) {
    fprintf(g->out, "%s%s", preamble, stages[g->stage].declarations);
    write_line(g, "layout(binding = %d) readonly buffer In { uint src[256][4]; };", INPUT_BUFFER);
    write_line(g, "layout(binding = %d) uniform Numbers { uvec4 numbers[%d]; };", NUMBER_BLOCK,
               NUMBER_COUNT / 4);
    write_line(g, "layout(push_constant) uniform Push { uint words[%d]; } push;", PUSH_WORDS);
    write_line(g, "uint id, x, hash = 1u;\n");
    if (g->stage == COMPUTE)
        declare_workgroup(g);
    add_known_id(g, "id", 0, 1, INVOCATIONS);
    add_known_input(g, "x", 0);
    add_known_input(g, "src[id][1]", 1);

    choose_types(g);
    if (has_topic(g, DESCRIPTORS))
        declare_descriptors(g);
    if (has_topic(g, RANGES) || has_topic(g, CHECKED_LOOPS) || has_topic(g, NESTS))
        declare_checked_division(g);
    if (has_topic(g, NESTS))
        declare_nest_helpers(g);
    declare_rounding_function(g);
    declare_spec_constants(g);
    for (unsigned globals = below(g, 3); globals > 0; globals--) {
        Type type = random_type(g);
        declare(g, one_in(g, 3) ? "const " : "", type, "$k");
    }
}

static void take_derivatives(Generator *g) {
    static const char *const forms[] = {"dFdx(float(x & 63u))", "dFdyFine(float(x >> 26))",
                                        "fwidthCoarse(float(id & 21u))"};
    if (one_in(g, 3))
        write_line(g, "if ((x & 7u) == 3u) demote;");
    declare(g, "", scalar(FLOAT), PICK(g, forms));
    if (has_topic(g, DESCRIPTORS))
        declare(g, "", scalar(UINT32), "texture(combined[$i], gl_FragCoord.xy / 16.0).x");
}

static void print_stage(Generator *g, unsigned size) {
    declare_globals(g);
    bool shares_memory = g->stage == COMPUTE && has_topic(g, ZEROING) && one_in(g, 2);
    if (shares_memory)
        declare_zeroed_workgroup_array(g, "exchange");
    for (unsigned functions = below(g, has_topic(g, GENERAL) ? MAX_FUNCTIONS : 2); functions > 0;
         functions--)
        print_function(g, 1 + below(g, size / 3 + 1));

    write_line(g, "\nvoid main() {");
    g->nesting++;
    if (g->shader->workgroups > 1)
        write_line(g, "if (gl_WorkGroupID.x != gl_NumWorkGroups.x - 1u) return;");
    write_line(g, "id = %s; x = src[id][0]; %s", stages[g->stage].id, stages[g->stage].inputs);
    /* Lavapipe 26 can crash on a block that is first read in one loop, and then in a later one. */
    write_line(g, "hash += numbers[0][0];");
    if (shares_memory)
        write_line(g, "exchange();");
    if (g->stage == COMPUTE && has_topic(g, CHECKED_LOOPS) && one_in(g, 2))
        loop_that_needs_its_counter(g);
    if (g->stage == FRAGMENT)
        take_derivatives(g);
    g->nesting--;
    g->calls_left = 3;
    print_body(g, 0, shares_memory ? size / 4 : size * 2 / 3);
}

static unsigned choose_topics(Generator *g) {
    static const Topic main_topics[] = {
        GENERAL, GENERAL, DESCRIPTORS, DESCRIPTORS, SUBGROUPS, CHECKED_LOOPS, CHECKED_LOOPS,
        RANGES,  RANGES,  ZEROING,     NESTS,       NESTS,     NESTS};
    if (one_in(g, 4))
        return 1u << ASSEMBLY;
    unsigned topics = 1u << PICK(g, main_topics);
    for (Topic topic = 0; topic < ASSEMBLY; topic++)
        topics |= (unsigned)one_in(g, 12) << topic;
    return topics;
}

Shader generate_shader(uint64_t seed, Recipe recipe) {
    Shader shader = {0};
    /* Number 0 is only hashed, so that a trial can change it. */
    Generator g = {.random_state = seed * 0x9E3779B97F4A7C15u, .recipe = recipe, .numbers_used = 1};
    shader.topics = g.recipe.topics = recipe.topics ? recipe.topics : choose_topics(&g);
    shader.stage_count = has_topic(&g, PICTURES) ? 2 : 1;
    for (unsigned i = 0; i < PUSH_WORDS; i++)
        shader.push_words[i] = (uint32_t)random_bits(&g, UINT32);
    for (unsigned i = 0; i < shader.stage_count; i++) {
        size_t length;
        g = (Generator){.out = open_memstream(&shader.sources[i], &length),
                        .random_state = g.random_state,
                        .recipe = g.recipe,
                        .shader = &shader,
                        .stage = has_topic(&g, PICTURES) ? VERTEX + i : COMPUTE,
                        .numbers_used = g.numbers_used,
                        .push_words_used = g.push_words_used};
        if (has_topic(&g, ASSEMBLY)) {
            shader.file_names[i] = "random.spvasm";
            print_linked_module(&g, recipe.size);
        } else {
            shader.file_names[i] = stages[g.stage].file_name;
            print_stage(&g, recipe.size / shader.stage_count);
        }
        fclose(g.out);
    }
    return shader;
}
