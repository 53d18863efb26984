/* Arrays of blocks and images, every legal way to index them, and copies of what they hold. */
#include "generator.h"

static const char *const block_arrays[] = {"uniforms", "buffers"};

/* Any bits are a value of these types. */
static Type random_member(Generator *g, bool may_be_array) {
    Type type = scalar(one_in(g, 4) ? INT32 : UINT32);
    if (one_in(g, 3))
        type.lanes = 2 + below(g, 3);
    return may_be_array && one_in(g, 2) ? array_of(g, type, 2 + below(g, 3)) : type;
}

static void declare_blocks(Generator *g, Binding binding, const char *qualifier, const char *name) {
    const Aggregate *record = &g->aggregates[g->record.aggregate];
    write_line(g, "layout(binding = %d) %s Block%d { ", binding, qualifier, binding);
    for (unsigned i = 0; i < record->count; i++) {
        print_form(g, record->members[i], 0, text_of("$T m%u; ", i).text);
        Variable member = {.type = record->members[i]};
        snprintf(member.name, sizeof member.name, "%s[$d].m%u", name, i);
        add_to_scope(g, member);
    }
    fprintf(g->out, "} %s[%d];", name, DESCRIPTOR_COUNT);
}

void declare_combined_images(Generator *g) {
    write_line(g, "layout(binding = %d) uniform usampler2D combined[%d];", COMBINED_IMAGES,
               DESCRIPTOR_COUNT);
}

void declare_descriptors(Generator *g) {
    Aggregate record = {.count = 1 + below(g, MAX_MEMBERS)};
    for (unsigned i = 0; i < record.count; i++)
        record.members[i] = random_member(g, i == 0);
    g->record = declare_aggregate(g, record);
    declare_blocks(g, UNIFORM_BLOCKS, "uniform", block_arrays[0]);
    declare_blocks(g, STORAGE_BLOCKS, "readonly buffer", block_arrays[1]);
    declare_combined_images(g);
    write_line(g, "layout(binding = %d) uniform utexture2D sampled[%d];", SAMPLED_IMAGES,
               DESCRIPTOR_COUNT);
    write_line(g, "layout(binding = %d) uniform sampler nearest;", SAMPLER);
    if (g->stage == COMPUTE)
        write_line(g, "layout(binding = %d, r32ui) uniform uimage2D canvas;", STORAGE_IMAGE);
}

static Text descriptor_index(Generator *g, bool of_images) {
    if (of_images && !g->recipe.indexes_freely)
        return text_of("%u", below(g, DESCRIPTOR_COUNT));
    if (g->agreed_index && !one_in(g, 4))
        return text_of("%s", g->agreed_index);
    switch (below(g, g->recipe.indexes_freely ? 5 : 4)) {
    case 0:
        return text_of("push.words[%u] & 3u", below(g, PUSH_WORDS));
    case 1:
        return run_time_number(g, below(g, DESCRIPTOR_COUNT));
    case 4:
        return text_of("nonuniformEXT(x >> %u & 3u)", below(g, 30));
    default:
        return text_of("%u", below(g, DESCRIPTOR_COUNT));
    }
}

void print_descriptor_index(Generator *g, bool of_images) {
    fputs(descriptor_index(g, of_images).text, g->out);
}

/* Something that an index picks: a member of a block, all of them, a texel or plain memory. */
typedef struct Source {
    Type type;
    Text form; /* with # for the index */
} Source;

static Source random_source(Generator *g) {
    const Aggregate *record = &g->aggregates[g->record.aggregate];
    const char *blocks = PICK(g, block_arrays);
    unsigned member = below(g, record->count);
    switch (below(g, g->recipe.indexes_freely ? 7 : 6)) {
    case 0:
        return (Source){ROW_TYPE, text_of("src[#]")};
    case 1:
    case 2:
        return (Source){record->members[member], text_of("%s[#].m%u", blocks, member)};
    case 6:
        return (Source){scalar(UINT32), text_of("texelFetch(combined[#], ivec2(1, id), 0).x")};
    default: {
        Text whole = text_of("S%u(%s[#].m0", g->record.aggregate, blocks);
        for (unsigned i = 1; i < record->count; i++)
            whole = text_of("%s, %s[#].m%u", whole.text, blocks, i);
        return (Source){g->record, text_of("%s)", whole.text)};
    }
    }
}

static void print_source(Generator *g, const Source *source, const char *index) {
    for (const char *c = source->form.text; *c; c++)
        fputs(*c == '#' ? index : (char[]){*c, 0}, g->out);
}

static Variable declare_unset(Generator *g, Type type) {
    Variable variable = name_variable(g, type, one_in(g, 3));
    print_line(g, type, text_of("$T %s;", variable.name).text);
    return variable;
}

/* An element that differs between invocations, if it is an array. */
static Variable part_of(Generator *g, Variable whole) {
    const Aggregate *array = &g->aggregates[whole.type.aggregate];
    if (whole.type.lanes || !array->is_array)
        return whole;
    Variable part = {.type = array->members[0]};
    snprintf(part.name, sizeof part.name, "%.8s[(x >> %u) %% %uu]", whole.name, below(g, 28),
             array->count);
    return part;
}

/* Reads the copy, or changes a copy of the copy, and leaves it to later statements. */
static void use_copy(Generator *g, Variable copy) {
    if (one_in(g, 3)) {
        Variable second = declare_unset(g, copy.type);
        write_line(g, "%s = %s;", second.name, copy.name);
        Variable part = part_of(g, second);
        print_line(g, part.type, text_of("if ((id & 2u) == 0u) %s = $k;", part.name).text);
        copy = second;
    }
    Variable part = part_of(g, copy);
    observe(g, &part);
    add_to_scope(g, copy);
}

static void copy_one(Generator *g) {
    Source source = random_source(g);
    Variable copy = declare_unset(g, source.type);
    write_line(g, "%s = ", copy.name);
    print_source(g, &source, descriptor_index(g, false).text);
    fputc(';', g->out);
    use_copy(g, copy);
}

static void gather(Generator *g) {
    static const char *const orders[] = {"", "", "", "", " ^ 1", " & 2"};
    Source source = random_source(g);
    Variable copy = declare_unset(g, array_of(g, source.type, DESCRIPTOR_COUNT));
    const char *order = PICK(g, orders);
    bool is_loop = one_in(g, 2);
    if (is_loop)
        write_line(g, "for (int i = 0; i < %d; i++)", DESCRIPTOR_COUNT);
    for (unsigned i = 0; i < (is_loop ? 1 : DESCRIPTOR_COUNT); i++) {
        Text index = is_loop ? text_of("i") : text_of("%u", i);
        write_line(g, "%s[%s] = ", copy.name, index.text);
        print_source(g, &source, text_of("%s%s", index.text, order).text);
        fputc(';', g->out);
    }
    use_copy(g, copy);
}

/* Invocations take turns by the index that they want, which is uniform only during the turn. */
static void waterfall(Generator *g) {
    Source source = random_source(g);
    Variable copy = declare_unset(g, source.type), turn = name_variable(g, scalar(UINT32), false);
    Text wanted = text_of("(x >> %u & 3u)", below(g, 30));
    if (one_in(g, 2)) {
        write_line(g, "for (;;) { uint %s = subgroupBroadcastFirst(%s);", turn.name, wanted.text);
    } else {
        write_line(g, "for (uint %s = 0u;; %s++) {", turn.name, turn.name);
    }
    write_line(g, "if (%s == %s) { %s = ", turn.name, wanted.text, copy.name);
    print_source(g, &source, turn.name);
    fputs("; ", g->out);
    const char *outer = g->agreed_index;
    g->agreed_index = turn.name;
    print_loop_body(g, below(g, 2), false);
    g->agreed_index = outer;
    write_line(g, "break; } }");
    use_copy(g, copy);
}

static void use_canvas(Generator *g) {
    static const char *const forms[] = {"imageStore(canvas, ivec2(1, id), uvec4($e));",
                                        "imageStore(canvas, ivec2($e & 3u, id), uvec4(hash));",
                                        "hash += imageAtomicAdd(canvas, ivec2(1, id), $e);"};
    write_line(g, "hash ^= imageLoad(canvas, ivec2(1, id)).x;");
    write_line(g, "%s%s", one_in(g, 2) ? "if ($b) " : "", PICK(g, forms));
    write_line(g, "hash += imageLoad(canvas, ivec2(1, id)).x;");
}

void descriptor_statement(Generator *g) {
    static void (*const anywhere[])(Generator *) = {copy_one, gather, gather};
    static void (*const in_compute[])(Generator *) = {waterfall, waterfall, use_canvas};
    (g->stage == COMPUTE && one_in(g, 2) ? PICK(g, in_compute) : PICK(g, anywhere))(g);
}
