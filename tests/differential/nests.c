/* Nests of loops as convolutions and filters have them: work that does not change from round to
 * round, addresses that are linear in the loops' variables, and bounds tests. The generator knows
 * each variable's values, and aims the tests so that some rounds pass and some do not. */
#include "loops.h"

#define MAX_DEPTH 4
#define INVARIANTS 3

/* A value that is linear in a loop's variable, and the bounds that it is tested against. */
typedef struct Position {
    bool is_signed, is_plain; /* its numbers are read before the loop */
    Text name, value, low, limit;
} Position;

typedef struct Level {
    Known variable;
    Position position;
    bool is_tested, may_continue;
} Level;

/* It leaves its results in the variables `sum`, `total` and `carried`. */
typedef struct Nest {
    Level levels[MAX_DEPTH];
    unsigned open, depth, most_rounds;
    bool is_filter; /* its innermost loop is of the kind whose tests can become limits */
    Text invariants[INVARIANTS];
} Nest;

void declare_nest_helpers(Generator *g) {
    if (!has_topic(g, DESCRIPTORS))
        declare_combined_images(g);
    write_line(g, "int flat_index(ivec3 at, ivec3 size) {"
                  " return (at.x * size.y + at.y) * size.z + at.z; }");
    write_line(g, "uint rounded(float a, float b) {"
                  " precise float r = (a * 0.3 + b) * 1.7; return floatBitsToUint(r); }");
}

static Text new_name(Generator *g) {
    return text_of("%s", name_variable(g, scalar(UINT32), false).name);
}

static Text named(Generator *g, bool is_signed, Text value) {
    Text name = new_name(g);
    write_line(g, "%s %s = %s;", integer_type(is_signed), name.text, value.text);
    return name;
}

static Text spelled(Generator *g, bool is_signed, uint32_t value) {
    return operand_text(g, (Operand){value, random_spelling(g), NULL}, is_signed);
}

/* Either read here, or wherever it is used. */
static Text parameter(Generator *g, const Position *position, uint32_t value) {
    Text text = spelled(g, position->is_signed, value);
    return position->is_plain || one_in(g, 2) ? named(g, position->is_signed, text) : text;
}

static uint32_t random_stride(Generator *g) {
    static const uint32_t hostile[] = {0,          0,          -1u,        -1u,       -2u,
                                       0x40000000, 0x55555556, 0x7FFFFFFF, 0x80000000};
    if (one_in(g, 3))
        return one_in(g, 4) ? hostile_number(g) : PICK(g, hostile);
    return one_in(g, 2) ? 1 : 2 + below(g, 2);
}

/* Adds a multiple of the variable to the position. Returns what that comes to in some round. */
static uint32_t add_multiple(Generator *g, Position *position, const Known *variable) {
    uint32_t stride = random_stride(g);
    Text factor = stride == 1 && one_in(g, 2) ? text_of("1") : parameter(g, position, stride);
    position->value = text_of("%s%s(%s) * %s + ", position->value.text,
                              integer_type(position->is_signed), variable->name, factor.text);
    return stride * PICK(g, variable->samples);
}

/* In some round it is beside one of its bounds, or about to wrap. */
static Position random_position(Generator *g, const Nest *nest, const Known *variable) {
    Position position = {
        .is_signed = !one_in(g, 4), .is_plain = nest->is_filter, .name = new_name(g)};
    uint32_t reached = add_multiple(g, &position, variable);
    if (nest->open && one_in(g, 3))
        reached += add_multiple(g, &position, &nest->levels[below(g, nest->open)].variable);

    bool starts_at_zero = !one_in(g, 5);
    uint32_t low = starts_at_zero ? 0 : hostile_number(g);
    uint32_t limit = one_in(g, 4) ? hostile_number(g) : low + 2 + below(g, 8);
    const uint32_t edges[] = {low, low, low, low + 1, limit - 2, limit - 1, limit - 1, INT32_MAX};
    uint32_t offset = PICK(g, edges) + below(g, 3) - 1 - reached;
    position.value = text_of("%s%s", position.value.text, parameter(g, &position, offset).text);
    if (one_in(g, 3))
        position.value =
            text_of("%s - %s(id & 3u)", position.value.text, integer_type(position.is_signed));
    position.low =
        starts_at_zero ? integer_text(position.is_signed, 0) : parameter(g, &position, low);
    position.limit = parameter(g, &position, limit);
    return position;
}

static Text invariant_term(Generator *g, const Nest *nest) {
    switch (below(g, 10)) {
    case 0:
        return text_of("uint(textureSize(combined[%u], 0).%c)", below(g, DESCRIPTOR_COUNT),
                       "xy"[below(g, 2)]);
    case 1:
        return text_of("push.words[%u]", below(g, PUSH_WORDS));
    case 2:
    case 3:
        return text_of("numbers[%u][%u]", below(g, 2), below(g, 4));
    case 4:
        return text_of("%s", one_in(g, 2) ? "x" : "id");
    case 5:
        return integer_text(false, hostile_number(g));
    default:
        return PICK(g, nest->invariants);
    }
}

static Text varying_term(Generator *g, const Nest *nest) {
    /* These look invariant, unless the loop happens to store to them. */
    static const char *const stored[] = {"own[1][0]", "carried"};
    const Level *level = &nest->levels[below(g, nest->open)];
    if (one_in(g, 10))
        return text_of("%s", PICK(g, stored));
    return text_of("uint(%s)", one_in(g, 3) ? level->position.name.text : level->variable.name);
}

static Text any_term(Generator *g, const Nest *nest) {
    return one_in(g, 2) ? varying_term(g, nest) : invariant_term(g, nest);
}

/* Prints `form`, in which # stands for an invariant uint, @ for a varying one and ? for either. */
static void write_with_terms(Generator *g, const Nest *nest, const char *form) {
    write_line(g, "%s", "");
    for (; *form; form++) {
        if (*form == '#')
            fputs(invariant_term(g, nest).text, g->out);
        else if (*form == '@')
            fputs(varying_term(g, nest).text, g->out);
        else if (*form == '?')
            fputs(any_term(g, nest).text, g->out);
        else
            fputc(*form, g->out);
    }
}

static void address(Generator *g, const Nest *nest) {
    static const char *const forms[] = {
        "((@ * # + @) * # + @) * # + ?",
        "# + @ * # + @ * # - #",
        "(@ + #) * (? - #) + ?",
        "? - (@ * # - (# - @)) * #",
        "(@ << 2) + # + (? << (# & 31u)) - ?",
        "uint(-int(@) * int(#) + int(#) * int(?))",
        "uint(flat_index(ivec3(?, @, ?), ivec3(#, #, #)))",
        "(uvec2(@, ?) * uvec2(#, #) + uvec2(#, ?)).y",
        "uint(uint16_t(@ * #) + uint16_t(#)) * # + ?",
        "uint((uint64_t(@ + #) * uint64_t(#) + uint64_t(?)) >> 16)"};
    write_with_terms(
        g, nest,
        text_of("{ uint at = %s; sum = sum * 31u + at + src[at & 255u][3]; }", PICK(g, forms))
            .text);
}

/* Sums and products are exact, but for those in `rounded`. */
static void float_work(Generator *g, const Nest *nest) {
    static const char *const forms[] = {
        "total += (float(# & 15u) * 0.25 + float(# & 7u)) * float(@ & 3u);",
        "total += float(@ & 7u) * 0.5 + float(# & 15u) * 0.125 - float(# & 3u);",
        "total += dot(vec2(# & 7u, # & 3u) * 0.25, vec2(? & 3u, # & 3u));",
        "total = max(total, floor(float(# & 63u) * 0.125) + float(? & 7u));",
        "sum = sum * 31u + rounded(float(# & 255u), float(? & 255u));"};
    write_with_terms(g, nest, PICK(g, forms));
}

/* The branch keeps it defined. */
static void division(Generator *g, const Nest *nest) {
    static const char *const unsigned_forms[] = {
        "if (d != 0u) sum = sum * 31u + n / d;", "if (d > 0u) sum = sum * 31u + n % d;",
        "if (d != 0u) sum = sum * 31u + n / d * 7u + n % d;",
        "sum = sum * 31u + n / divisor(n, d) + rest(n, d);"};
    static const char *const signed_forms[] = {
        "if (d != 0 && (d != -1 || n != int(0x80000000u))) sum = sum * 31u + uint(n / d);",
        "if (d > 0) sum = sum * 31u + uint(n / d);",
        "if (d > 0 && n >= 0) sum = sum * 31u + uint(n % d);",
        "sum = sum * 31u + uint(n / divisor(n, d) + rest(n, d));"};
    static const char *const dividends[] = {"#",     "@",       "@ * # + #",
                                            "x + @", "~0u - @", "0x80000000u"};
    static const uint32_t hostile[] = {0, 0, 1, -1u, -1u, 0x7FFFFFFF, 0x80000000, 0x80000001};
    bool is_signed = one_in(g, 2);
    const char *type = integer_type(is_signed);
    Text divisor = one_in(g, 4)
                       ? text_of("src[id][1]")
                       : spelled(g, is_signed, one_in(g, 2) ? PICK(g, hostile) : hostile_number(g));
    write_with_terms(
        g, nest,
        text_of("{ %s n = %s(%s), d = %s(%s);", type, type, PICK(g, dividends), type, divisor.text)
            .text);
    write_line(g, "  %s }", is_signed ? PICK(g, signed_forms) : PICK(g, unsigned_forms));
}

/* The index is the same in every invocation and round, and often out of range. */
static void conditional_load(Generator *g, const Nest *nest) {
    static const char *const forms[] = {
        "if (k < 16u) sum += numbers[k][1];",
        "if (k < 4u) sum += push.words[k];",
        "if (k < 256u) sum += src[k][2];",
        "if (k < 4u) sum += uint[](x, id, 5u, 9u)[k];",
        "if (k == 0u) sum += uint(textureSize(combined[1], int(k)).y);",
        "if (k < 4u) sum += texelFetch(combined[2], ivec2(k, id), 0).x;"};
    const char *form = PICK(g, forms);
    if (g->recipe.indexes_freely && one_in(g, 4))
        form = "if (k < 4u) sum += uint(textureSize(combined[k], 0).x);";
    Text index = run_time_number(g, one_in(g, 2) ? below(g, 5) : hostile_number(g));
    write_with_terms(g, nest, text_of("{ uint k = %s; %s sum *= # | 1u; }", index.text, form).text);
}

/* What makes a round count even where a bounds test skips the rest of it. */
static void side_effect(Generator *g, const Nest *nest) {
    static const char *const forms[] = {"carried += #;",   "carried++;",
                                        "carried = @;",    "carried = carried * 3u + ?;",
                                        "own[1][0] += ?;", "own[2][@ & 3u] = ?;"};
    bool has_subgroups = has_topic(g, SUBGROUPS) && g->stage == COMPUTE;
    write_with_terms(g, nest,
                     has_subgroups && one_in(g, 2) ? "sum = sum * 31u + subgroupAdd(#);"
                                                   : PICK(g, forms));
}

static void early_break(Generator *g, const Nest *nest) {
    static const char *const forms[] = {"if ((sum & 7u) == 3u) break;",
                                        "if ((@ & 3u) == (# & 3u)) break;",
                                        "if ((# & 3u) == 1u) { carried += @; break; }"};
    write_with_terms(g, nest, PICK(g, forms));
}

static void any_statement(Generator *g, const Nest *nest) {
    write_line(g, "%s", "");
    print_loop_body(g, 1, nest->levels[nest->open - 1].may_continue);
}

static void work(Generator *g, const Nest *nest) {
    static void (*const kinds[])(Generator *, const Nest *) = {
        address,     address,     address,     address,          float_work,
        float_work,  division,    division,    conditional_load, conditional_load,
        side_effect, side_effect, early_break, any_statement};
    static const char *const branches[] = {"if ((# & 1u) == 0u) {", "if ((@ & 1u) == 0u) {",
                                           "if (? < ?) {"};
    bool is_below_branch = one_in(g, 4);
    if (is_below_branch)
        write_with_terms(g, nest, PICK(g, branches));
    PICK(g, kinds)(g, nest);
    if (is_below_branch)
        write_line(g, "}");
}

/* glslang short-circuits with a phi only where the second operand is more than a test of variables.
 */
static Text bounds_condition(Generator *g, const Position *p, bool is_inside) {
    Text above = comparison_text(g, is_inside ? AT_LEAST : LESS, p->name.text, p->low.text);
    Text under = comparison_text(g, is_inside ? LESS : AT_LEAST, p->name.text, p->limit.text);
    const char *joint = is_inside ? "&&" : "||";
    switch (below(g, 12)) {
    case 0:
        return above;
    case 1:
        return under;
    case 2:
        return text_of("uint(%s) %s uint(%s)", p->name.text, is_inside ? "<" : ">=", p->limit.text);
    case 3:
        return text_of("%s %s %s", under.text, joint, above.text);
    case 4:
        above = comparison_text(g, below(g, COMPARISON_COUNT), p->name.text, p->low.text);
        break;
    case 5:
        under = comparison_text(g, is_inside ? AT_MOST : GREATER, p->name.text, p->limit.text);
        break;
    default:
        break;
    }
    return text_of("%s %s %s", above.text, joint, under.text);
}

/* Of this position, and of an outer one that was left for later. */
static void open_joint_test(Generator *g, const Position *p, const Position *outer) {
    if (one_in(g, 3)) {
        write_line(g, "ivec2 both = ivec2(%s, %s);", outer->name.text, p->name.text);
        write_line(
            g, "if (all(greaterThanEqual(both, ivec2(0))) && all(lessThan(both, ivec2(%s, %s)))) {",
            outer->limit.text, p->limit.text);
    } else {
        Text first = bounds_condition(g, outer, true);
        write_line(g, "if (%s && %s) {", first.text, bounds_condition(g, p, true).text);
    }
}

/* Returns whether it has opened a block. */
static bool print_bounds_test(Generator *g, const Nest *nest) {
    const Level *level = &nest->levels[nest->open - 1];
    const Position *p = &level->position;
    if (nest->open > 1 && !level[-1].is_tested && !one_in(g, 3)) {
        open_joint_test(g, p, &level[-1].position);
        return true;
    }
    if (!level->may_continue || one_in(g, 2)) {
        bool is_inside = !one_in(g, 4);
        write_line(g, is_inside ? "if (%s) {" : "if (%s) {} else {",
                   bounds_condition(g, p, is_inside).text);
        return true;
    }
    if (one_in(g, 4)) {
        write_line(g, "if (%s < %s) continue;", p->name.text, p->low.text);
        write_line(g, "if (%s >= %s) %s;", p->name.text, p->limit.text,
                   one_in(g, 3) ? "break" : "continue");
    } else {
        write_line(g, "if (%s) continue;", bounds_condition(g, p, false).text);
    }
    return false;
}

static void print_level(Generator *g, Nest *nest);

static void print_round(Generator *g, Nest *nest) {
    const Level *level = &nest->levels[nest->open - 1];
    const Position *position = &level->position;
    write_line(g, "%s %s = %s;", integer_type(position->is_signed), position->name.text,
               position->value.text);
    if (one_in(g, 8))
        work(g, nest);
    bool is_in_block = level->is_tested && print_bounds_test(g, nest);
    g->nesting += is_in_block;
    bool is_innermost = nest->open == nest->depth;
    if (is_innermost)
        address(g, nest);
    if (one_in(g, is_innermost && !nest->is_filter ? 1 : 4))
        work(g, nest);
    if (!is_innermost)
        print_level(g, nest);
    if (one_in(g, 4))
        work(g, nest);
    g->nesting -= is_in_block;
    if (is_in_block)
        write_line(g, "}");
    if (one_in(g, 10))
        side_effect(g, nest);
}

static bool counts_up_to_unknown(const Loop *loop) {
    return loop->progress == ADDING && loop->step.value == 1 && loop->step.spelling == CONSTANT &&
           loop->exit == AT_TOP && loop->bound.spelling != CONSTANT &&
           loop->bound.spelling != STORED;
}

static void print_level(Generator *g, Nest *nest) {
    Level *level = &nest->levels[nest->open];
    bool is_filter = nest->is_filter && nest->open + 1 == nest->depth;
    Loop loop;
    do
        loop = finite_loop(g, nest->most_rounds, &level->variable);
    while (is_filter && !counts_up_to_unknown(&loop));
    if (nest->open && one_in(g, 2))
        loop.start.varies_with = loop.bound.varies_with = level[-1].variable.name;
    level->position = random_position(g, nest, &level->variable);
    level->is_tested = is_filter || !one_in(g, 4);
    level->may_continue = loop.exit != AFTER_BODY;

    OpenLoop open = open_finite_loop(g, &loop, level->variable.name);
    nest->open++;
    print_round(g, nest);
    nest->open--;
    close_loop(g, &open);
    if (one_in(g, 6))
        write_line(g, "sum = sum * 31u + uint(%s);", level->variable.name);
}

void loop_nest(Generator *g) {
    static const unsigned depths[] = {1, 1, 1, 2, 2, 2, 3, 4};
    static const unsigned most_rounds[MAX_DEPTH + 1] = {[1] = 8, [2] = 5, [3] = 4, [4] = 3};
    /* Lavapipe ends all loops after 65,535 rounds, so those around this nest and in it are few. */
    Nest nest = {.depth = g->current || g->loops ? 1 + below(g, 2) : PICK(g, depths)};
    nest.is_filter = one_in(g, 2);
    nest.most_rounds = most_rounds[nest.depth];
    unsigned loops = g->loops;
    int calls_left = g->calls_left;
    g->loops = MAX_LOOP_NESTING;
    g->calls_left = 0;

    write_line(g, "{");
    g->nesting++;
    write_line(g, "uint sum = 0u, carried = $e; float total = 0.0;");
    for (unsigned i = 0; i < INVARIANTS; i++)
        nest.invariants[i] =
            named(g, false, one_in(g, 3) ? text_of("$e") : spelled(g, false, hostile_number(g)));
    print_level(g, &nest);
    write_line(g, "hash = ((hash * 31u + sum) * 31u + carried) * 31u + uint(int(total * 16.0));");
    g->nesting--;
    write_line(g, "}");

    g->loops = loops;
    g->calls_left = calls_left;
    g->statements_left -= (int)nest.depth;
}
