#include "generator.h"

#include <stdlib.h>

static const char *const integer_forms[] = {
    "($e + $e)",
    "($e - $e)",
    "($e * $e)",
    "($e & $e)",
    "($e | $e)",
    "($e ^ $e)",
    "($e + $k)",
    "($e * $k)",
    "($e & $k)",
    "($k - $e)",
    "(($e + $k) + $k)",
    "(($e * $k) * $k)",
    "(($e | $k) & $k)",
    "(($e ^ $k) ^ $k)",
    "(~$e)",
    "(-$e)",
    "(~(~$e))",
    "(-(-$e))",
    "($x - $x)",
    "($x ^ $x)",
    "($x & $x)",
    "(($x + $y) - $y)",
    "(($x + $y) * ($y + $x))",
    "(($x - $y) ^ ($y - $x))",
    "($e << $c)",
    "($e >> $c)",
    "(($e << $c) << $c)",
    "(($e >> $c) >> $c)",
    "(($e << $c) >> $c)",
    "($e << ($u & $Wu))",
    "($e >> ($u & $Wu))",
    "($e / (($k & $T(63)) + $T(1)))",
    "((-$e) / (($e & $T(15)) + $T(1)))",
    "((($e & $T(127)) % (($k & $T(63)) + $T(1))) % (($k & $T(7)) + $T(1)))",
    "min($e, $e)",
    "max($e, $k)",
    "clamp($e, min($x, $y), max($x, $y))",
    "$T($o)",
    "$T($o)",
    "$T($b)",
    "$T(bitCount($U($e)))",
    "$T(findMSB($I($e)))",
    "$T(bitfieldReverse($U($e)))",
    "$T(bitfieldExtract($I($e), 3, 9))"};

#define TAME(value) ("clamp(floor((" value ") * 16.0) * 0.0625, -128.0, 128.0)")

static const char *const float_forms[] = {TAME("$e + $e"),
                                          TAME("$e - $k"),
                                          TAME("$e * $e"),
                                          "(-$e)",
                                          "abs($e)",
                                          "floor($e)",
                                          "ceil($e)",
                                          "trunc($e)",
                                          "sign($e)",
                                          "fract($e)",
                                          "min($e, $e)",
                                          "max($e, $k)",
                                          "clamp($e, -2.0, 7.5)",
                                          "$T(($I($o) & 255) - 128)",
                                          "$T($b)"};

static const char *const rounding_forms[] = {
    "($e * 0.3 + $e * 0.4)", "($e * 0.7)",        "($x * 0.9)",    "($e / 1.7)",
    "($e * 0.1 + 0.37)",     "($x * $y * 0.003)", "(sin($e) * $x)"};

static const char *const selections[] = {"($b ? $e : $e)", "($b ? $x : $x)", "($b ? $k : $k)"};

/* Never a constant: in an OpSpecConstantOp, Mesa crashes on selecting an aggregate, and applies a
 * scalar condition to the first lane of a vector only. */
static const char composite_selection[] = "(($b ^^ (id & 1u) == 0u) ? $e : $e)";

/* The chains that become min, max and clamp, with bounds that are often crossed. */
static const char *const scalar_forms[] = {"($x < $y ? $x : $y)",
                                           "($x >= $y ? $x : $y)",
                                           "(($y < $x ? $x : $y) < $z ? ($y < $x ? $x : $y) : $z)",
                                           "(($x > $z ? $z : $x) <= $y ? $y : ($x > $z ? $z : $x))",
                                           "$v$w",
                                           "$v[$u & 3u]"};

static const char *const vector_forms[] = {
    "$T($s)", "$v$w", "$v$w", "mix($x, $y, lessThan($x, $y))", "mix($e, $e, notEqual($e, $k))"};

static const char *const comparisons[] = {
    "($e < $e)",  "($e <= $k)",    "($k > $e)",     "($e >= $e)",   "($e == $e)",
    "($e != $k)", "(!($e == $e))", "(!($e != $k))", "(!($e < $e))", "($x <= $x)"};

static const char *const vector_comparisons[] = {"any(lessThan($e, $e))", "($e == $e)",
                                                 "all(not(equal($e, $k)))"};

static const char *const logical_forms[] = {"($e && $e)", "($e || $e)", "($e ^^ $e)",
                                            "(!$e)",      "($e == $e)", "($b ? $e : $k)"};

/* Rows of the output belong to one invocation, and may change after they were copied. */
static const char *const row_sources[] = {"src[$u & 255u]", "src[id]", "own[1]", "own[2]",
                                          "push.words"};

static const char *const word_sources[] = {
    "id", "x", "x", "(x >> 8)", "hash", "push.words[0]", "push.words[3]", "own[1][0]"};

/* The operands repeat, so that the same operation turns up under other active invocations. */
static const char *const subgroup_sources[] = {"subgroupAdd(x)",
                                               "subgroupAdd(1u)",
                                               "subgroupMax(id)",
                                               "subgroupXor($e)",
                                               "subgroupExclusiveAdd(id)",
                                               "subgroupBroadcastFirst(x)",
                                               "subgroupBroadcastFirst($e)",
                                               "subgroupBallot(true).x",
                                               "subgroupBallot($b).x",
                                               "uint(subgroupElect())",
                                               "uint(subgroupAny($b))",
                                               "uint(subgroupAllEqual(id & 2u))"};

static const char *const image_sources[] = {
    "texelFetch(combined[$i], ivec2($e & 3u, id), 0).x",
    "textureLod(combined[$i], vec2(0.125, (float(id) + 0.5) / 64.0), 0.0).x",
    "textureLod(usampler2D(sampled[$i], nearest), vec2(0.375, (float(id) + 0.5) / 64.0), 0.0).x",
    "uint(textureSize(combined[$i], 0).y)"};

static bool contains(const Generator *g, Type outer, Type wanted) {
    if (outer.lanes)
        return outer.kind == wanted.kind && wanted.lanes && wanted.lanes <= outer.lanes;
    for (unsigned i = 0; i < g->aggregates[outer.aggregate].count; i++)
        if (contains(g, member_type(g, outer, i), wanted))
            return true;
    return same_type(outer, wanted);
}

static bool offers(const Generator *g, const Variable *variable, Type type, bool writable) {
    return (variable->writable || !writable) && contains(g, variable->type, type);
}

bool has_place(const Generator *g, Type type, bool writable) {
    for (unsigned i = 0; i < g->variable_count; i++)
        if (offers(g, &g->variables[i], type, writable))
            return true;
    return false;
}

static void print_index(Generator *g, unsigned count) {
    if (one_in(g, 4)) {
        print_form(g, scalar(UINT32), 1, "[$e");
        fprintf(g->out, " %% %uu]", count);
    } else {
        fprintf(g->out, "[%u]", below(g, count));
    }
}

static void print_swizzle(Generator *g, unsigned from, unsigned lanes, bool distinct) {
    fputc('.', g->out);
    for (unsigned used = 0; lanes > 0;) {
        unsigned lane = below(g, from);
        if (distinct && used >> lane & 1)
            continue;
        fputc("xyzw"[lane], g -> out);
        used |= 1u << lane;
        lanes--;
    }
}

static void print_path(Generator *g, Type outer, Type wanted) {
    while (!outer.lanes && !same_type(outer, wanted)) {
        const Aggregate *aggregate = &g->aggregates[outer.aggregate];
        unsigned index = below(g, aggregate->count);
        if (!contains(g, member_type(g, outer, index), wanted))
            continue;
        if (aggregate->is_array)
            print_index(g, aggregate->count);
        else
            fprintf(g->out, ".m%u", index);
        outer = member_type(g, outer, index);
    }
    if (outer.lanes > 1 && wanted.lanes == 1)
        print_index(g, outer.lanes);
    else if (outer.lanes > 1 && (wanted.lanes < outer.lanes || one_in(g, 4)))
        print_swizzle(g, outer.lanes, wanted.lanes, true);
}

static void print_place(Generator *g, Type type, bool writable) {
    const Variable *variable;
    do {
        /* The later of two, so that values flow through the newest variables. */
        unsigned a = below(g, g->variable_count), b = below(g, g->variable_count);
        variable = &g->variables[a > b ? a : b];
    } while (!offers(g, variable, type, writable));
    print_form(g, scalar(UINT32), 1, variable->name);
    print_path(g, variable->type, type);
}

bool print_call(Generator *g, const Type *result, int depth) {
    if (g->function_count == 0 || g->calls_left <= 0)
        return false;
    unsigned index = below(g, g->function_count);
    const Function *function = &g->functions[index];
    if (result && !same_type(*result, function->result))
        return false;
    for (unsigned i = 0; i < function->parameter_count; i++)
        if (function->written[i] && !has_place(g, function->parameters[i], true))
            return false;
    g->calls_left--;
    fprintf(g->out, "f%u(", index);
    for (unsigned i = 0; i < function->parameter_count; i++) {
        fputs(i ? ", " : "", g->out);
        print_form(g, function->parameters[i], depth,
                   function->written[i] ? "$p"
                   : one_in(g, 3)       ? "$k"
                                        : "$e");
    }
    fputc(')', g->out);
    return true;
}

static const char *word_source(Generator *g) {
    if (has_topic(g, SUBGROUPS) && g->stage == COMPUTE && one_in(g, 3))
        return PICK(g, subgroup_sources);
    if (has_topic(g, DESCRIPTORS) && one_in(g, 10))
        return PICK(g, image_sources);
    return PICK(g, word_sources);
}

static void print_leaf(Generator *g, Type type) {
    if (has_place(g, type, false) && !one_in(g, 3)) {
        print_place(g, type, false);
    } else if (!type.lanes || one_in(g, 3)) {
        print_constant(g, type);
    } else {
        print_form(g, type, 0, type.kind == FLOAT ? "$T(int(127u & " : "$T((");
        print_form(g, scalar(UINT32), 0, word_source(g));
        fputs(type.kind == BOOL ? " & 1u))" : "))", g->out);
    }
}

static void print_expression(Generator *g, Type type, int depth);

static void print_construction(Generator *g, Type type, int depth) {
    print_type(g, type);
    unsigned count = type.lanes ? type.lanes : g->aggregates[type.aggregate].count;
    for (unsigned i = 0; i < count; i++) {
        fputs(i ? ", " : "(", g->out);
        print_expression(g, type.lanes ? scalar(type.kind) : member_type(g, type, i), depth - 1);
    }
    fputc(')', g->out);
}

static void print_condition(Generator *g, int depth) {
    Type compared = random_basic_type(g);
    if (compared.kind == BOOL || one_in(g, 4))
        print_form(g, scalar(BOOL), depth, PICK(g, logical_forms));
    else if (compared.lanes > 1)
        print_form(g, compared, depth, PICK(g, vector_comparisons));
    else
        print_form(g, compared, depth, PICK(g, comparisons));
}

static const char *numeric_form(Generator *g, Type type) {
    if (one_in(g, 10))
        return type.lanes > 1 ? composite_selection : PICK(g, selections);
    if (one_in(g, 6))
        return type.lanes > 1 ? PICK(g, vector_forms) : PICK(g, scalar_forms);
    if (type.kind == FLOAT && g->recipe.rounds_freely && one_in(g, 2))
        return PICK(g, rounding_forms);
    return type.kind == FLOAT ? PICK(g, float_forms) : PICK(g, integer_forms);
}

static void print_expression(Generator *g, Type type, int depth) {
    if (depth > 0 && one_in(g, 3) && print_call(g, &type, depth))
        return;
    if (depth <= 0 || one_in(g, 5))
        print_leaf(g, type);
    else if (same_type(type, ROW_TYPE) && one_in(g, 2))
        print_form(g, type, 1, PICK(g, row_sources));
    else if (!type.lanes && one_in(g, 3))
        print_form(g, type, depth, one_in(g, 3) ? composite_selection : "$e");
    else if (!type.lanes || (type.lanes > 1 && one_in(g, 4)))
        print_construction(g, type, type.lanes ? depth : 1);
    else if (type.kind == BOOL)
        print_condition(g, depth);
    else
        print_form(g, type, depth, numeric_form(g, type));
}

static char *expression_text(Generator *g, Type type, int depth) {
    FILE *out = g->out;
    char *text;
    size_t size;
    g->out = open_memstream(&text, &size);
    print_expression(g, type, depth);
    fclose(g->out);
    g->out = out;
    return text;
}

/* A float becomes a signed integer first: converting a negative one to unsigned is undefined. */
static void print_other_kind(Generator *g, Type type, int depth) {
    type.kind = random_numeric_kind(g);
    print_form(g, type, depth, type.kind == FLOAT ? "$I($e)" : "$e");
}

static void print_placeholder(Generator *g, Type type, int depth, char letter) {
    Type four = {type.kind, 4, 0};
    switch (letter) {
    case 'e':
        print_expression(g, type, depth - 1);
        break;
    case 'b':
    case 'u':
        print_expression(g, scalar(letter == 'b' ? BOOL : UINT32), depth - 1);
        break;
    case 's':
    case 'v':
        print_expression(g, letter == 's' ? scalar(type.kind) : four, depth - 1);
        break;
    case 'k':
        print_constant(g, type);
        break;
    case 'p':
        print_place(g, type, true);
        break;
    case 'o':
        print_other_kind(g, type, depth);
        break;
    case 'w':
        print_swizzle(g, 4, type.lanes, false);
        break;
    case 'c':
        fprintf(g->out, "%u", one_in(g, 6) ? 0 : below(g, kind_width(type.kind)));
        break;
    case 'd':
    case 'i':
        print_descriptor_index(g, letter == 'i');
        break;
    case 'W':
        fprintf(g->out, "%u", kind_width(type.kind) - 1);
        break;
    default:
        type.kind = letter == 'I' ? INT32 : letter == 'U' ? UINT32 : type.kind;
        print_type(g, type);
    }
}

void print_form(Generator *g, Type type, int depth, const char *form) {
    char *repeated[3] = {0};
    for (; *form; form++) {
        if (*form != '$') {
            fputc(*form, g->out);
        } else if (*++form >= 'x' && *form <= 'z') {
            char **text = &repeated[*form - 'x'];
            if (!*text)
                *text = expression_text(g, type, depth > 1 && *form == 'x');
            fputs(*text, g->out);
        } else {
            print_placeholder(g, type, depth, *form);
        }
    }
    for (int i = 0; i < 3; i++)
        free(repeated[i]);
}
