/* Statements, functions and the shader around them. */
#include "generator.h"

#include <stdlib.h>

#define MAX_NESTING 4
#define MAX_LOOP_NESTING 2
#define DEPTH 3

static const char preamble[] = "#version 460\n"
                               "#extension GL_EXT_shader_explicit_arithmetic_types : require\n"
                               "#extension GL_EXT_control_flow_attributes : require\n"
                               "layout(local_size_x = 64) in;\n"
                               "layout(binding = 0) readonly buffer In { uint src[256][4]; };\n"
                               "layout(binding = 1) buffer Out { uint dst[64][4][4]; };\n"
                               "layout(push_constant) uniform Push { uint words[4]; } push;\n"
                               "uint id, x, hash = 1u;\n";

static void print_block(Generator *g, unsigned statements);

static void start_line(Generator *g) {
    fprintf(g->out, "\n%*s", 4 * g->nesting, "");
}

static void print_line(Generator *g, Type type, const char *form) {
    start_line(g);
    print_form(g, type, DEPTH, form);
}

static Variable name_variable(Generator *g, Type type, bool writable) {
    Variable variable = {type, writable, ""};
    snprintf(variable.name, sizeof variable.name, "v%u", g->names_used++);
    return variable;
}

static void add_to_scope(Generator *g, Variable variable) {
    if (g->variable_count < MAX_VARIABLES)
        g->variables[g->variable_count++] = variable;
}

static void declare(Generator *g, const char *qualifier, Type type, const char *value) {
    Variable variable = name_variable(g, type, *qualifier == 0);
    start_line(g);
    fputs(qualifier, g->out);
    print_type(g, type);
    fprintf(g->out, " %s = ", variable.name);
    print_form(g, type, DEPTH, value);
    fputc(';', g->out);
    add_to_scope(g, variable);
}

/* Mixes a value into the result. Of an aggregate, one random part is enough. */
static void observe(Generator *g, const Variable *variable) {
    Type type = variable->type;
    while (!type.lanes)
        type = member_type(g, type, below(g, g->aggregates[type.aggregate].count));
    Generator alone = *g;
    alone.variables[0] = *variable;
    alone.variables[0].writable = true;
    alone.variable_count = 1;
    const char *float_form = g->rounds_freely
                                 ? "hash = hash * 31u + (floatBitsToUint($p) & 0x7FFFFFFFu);"
                                 : "hash = hash * 31u + uint(int($p * 16.0));";
    print_line(&alone, scalar(type.kind),
               type.kind == FLOAT            ? float_form
               : kind_width(type.kind) == 64 ? "hash = hash * 31u + uint($p) - uint($p >> 32);"
                                             : "hash = hash * 31u + uint($p);");
    g->random_state = alone.random_state;
}

static Type assignable_type(Generator *g) {
    for (int attempt = 0; attempt < 8; attempt++) {
        Type type = random_type(g);
        if (has_place(g, type, true))
            return type;
    }
    return scalar(UINT32);
}

static void declaration(Generator *g) {
    declare(g, "", random_type(g), one_in(g, 4) ? "$k" : "$e");
}

static void assignment(Generator *g) {
    static const char *const forms[] = {"$p = $e;",  "$p = $e;",  "$p = $k;",
                                        "$p += $e;", "$p ^= $e;", "$p++;"};
    Type type = assignable_type(g);
    print_line(g, type, type.lanes && type.kind >= INT8 ? PICK(g, forms) : forms[0]);
}

static void buffer_store(Generator *g) {
    static const char *const forms[] = {"dst[id][1][0] = $u;", "dst[id][2][$u & 3u] = hash;",
                                        "dst[id][1][0] += $u;", "dst[id][2] = $e;"};
    print_line(g, ROW_TYPE, PICK(g, forms));
}

/* Of the floats a and b. The sign of a zero is not defined, so it is left out. */
#define ROUNDED_RESULT                                                                             \
    "r = (a * 0.3 + b) * (b - 1.7) - a * 1e-3;"                                                    \
    " hash = hash * 31u + (floatBitsToUint(r) & 0x7FFFFFFFu) + uint(r < 0.0);"

/* glslang spreads `precise` back through assignments, and never finishes if it meets a struct that
 * depends on its own member, as in `s = f(s.m0)`. It stops at a function's parameters. */
static bool needs_rounding_function(const Generator *g) {
    for (unsigned i = 0; i < g->aggregate_count; i++)
        if (!g->aggregates[i].is_array)
            return true;
    return false;
}

static void special_arithmetic(Generator *g) {
    static const char *const extended[] = {
        "{ uint c, s = uaddCarry($u, $u, c); hash += s * 3u + c; }",
        "{ uint c, s = usubBorrow($u, $u, c); hash += s * 3u + c; }",
        "{ uint h, l; umulExtended($u, $u, h, l); hash += h * 3u + l; }",
        "{ int h, l; imulExtended(int($u), int($u), h, l); hash += uint(h * 3 + l); }"};
    const char *rounding = needs_rounding_function(g)
                               ? "round_into_hash($e, $e);"
                               : "{ precise float a = $e, b = $e, " ROUNDED_RESULT " }";
    start_line(g);
    print_form(g, scalar(FLOAT), 1,
               one_in(g, 2) && !g->rounds_freely ? rounding : PICK(g, extended));
}

static void call(Generator *g) {
    start_line(g);
    if (print_call(g, NULL, DEPTH - 1))
        fputc(';', g->out);
    else
        assignment(g);
}

static void print_return(Generator *g) {
    if (g->current)
        print_line(g, g->current->result, "return $e;");
    else
        print_line(g, ROW_TYPE, "{ dst[id][0][0] = hash; return; }");
}

static void early_exit(Generator *g) {
    print_line(g, ROW_TYPE, g->current || g->loops ? "if ($b)" : "if ($b && (x & 3u) == 0u)");
    g->nesting++;
    if (g->loops && !one_in(g, 4))
        print_line(g, ROW_TYPE, one_in(g, 2) ? "break;" : "continue;");
    else
        print_return(g);
    g->nesting--;
}

/* Arms that only store to one place, which may become a select. */
static void choice(Generator *g) {
    Variable variable = name_variable(g, random_basic_type(g), true);
    print_line(g, variable.type, "$T ");
    fprintf(g->out, "%s; ", variable.name);
    for (int arm = 0; arm < 2; arm++) {
        print_form(g, variable.type, 2, arm ? " else " : "if ($b) ");
        fputs(variable.name, g->out);
        print_form(g, variable.type, 1, " = $e;");
    }
    add_to_scope(g, variable);
}

static void conditional(Generator *g) {
    print_line(g, ROW_TYPE, "if ($b) ");
    print_block(g, 1 + below(g, 3));
    if (one_in(g, 2)) {
        fputs(" else ", g->out);
        print_block(g, 1 + below(g, 3));
    }
}

static void switch_statement(Generator *g) {
    print_line(g, ROW_TYPE, "switch ($u & 3u) {");
    unsigned first = below(g, 4), cases = 2 + below(g, 2), default_at = below(g, cases + 1);
    for (unsigned i = 0; i < cases; i++) {
        start_line(g);
        if (i == default_at)
            fputs("default: ", g->out);
        else
            fprintf(g->out, "case %uu: ", (first + i) % 4);
        print_block(g, 1 + below(g, 2));
        fputs(one_in(g, 4) ? "" : " break;", g->out);
    }
    print_line(g, ROW_TYPE, "}");
}

/* Prints `form` with '#' standing for `name`. */
static void print_with_counter(Generator *g, const char *form, const char *name) {
    char text[128] = "", *end = text;
    for (; *form; form++)
        end += *form == '#' ? sprintf(end, "%s", name) : sprintf(end, "%c", *form);
    print_form(g, scalar(UINT32), 1, text);
}

static void loop(Generator *g) {
    static const char *const hints[] = {"", "", "[[unroll]] ", "[[unroll]] ", "[[dont_unroll]] "};
    static const char *const forms[][2] = {{"for (; # < 3u; #++) ", ""},
                                           {"for (; # < ($u & 3u); #++) ", ""},
                                           {"for (# = 4u; # > 0u; # -= 2u) ", ""},
                                           {"for (# = 0xFFFFFFFEu; # != 1u; #++) ", ""},
                                           {"for (# = 1u; int(#) >= 0; #--) ", ""},
                                           {"for (; # <= ($k & 3u); #++) ", ""},
                                           {"while (#++ < 2u) ", ""},
                                           {"do ", " while (++# < 2u);"},
                                           {"do ", " while (#++ < 2u && $b);"},
                                           {"do ", " while (false);"}};
    if (g->loops == MAX_LOOP_NESTING) {
        conditional(g);
        return;
    }
    Variable counter = name_variable(g, scalar(UINT32), false);
    const char *const *form = PICK(g, forms);
    start_line(g);
    fprintf(g->out, "uint %s = 0u; %s", counter.name, PICK(g, hints));
    print_with_counter(g, form[0], counter.name);
    add_to_scope(g, counter);
    g->loops++;
    print_block(g, 1 + below(g, 3));
    g->loops--;
    print_with_counter(g, form[1], counter.name);
}

static void print_statement(Generator *g) {
    static void (*const simple[])(Generator *) = {
        declaration,       declaration, declaration, assignment, assignment,   assignment,
        assignment,        call,        call,        choice,     buffer_store, early_exit,
        special_arithmetic};
    static void (*const compound[])(Generator *) = {conditional, conditional, loop, loop,
                                                    switch_statement};
    bool may_nest = --g->statements_left > 0 && g->nesting < MAX_NESTING;
    (may_nest && one_in(g, 3) ? PICK(g, compound) : PICK(g, simple))(g);
}

/* Most variables are observed as their scope ends; the rest leave dead code. */
static void close_scope(Generator *g, unsigned first) {
    for (unsigned i = first; i < g->variable_count; i++)
        if (g->variables[i].writable && !one_in(g, 6))
            observe(g, &g->variables[i]);
}

static void print_block(Generator *g, unsigned statements) {
    unsigned outer = g->variable_count;
    fputc('{', g->out);
    g->nesting++;
    while (statements-- > 0)
        print_statement(g);
    close_scope(g, outer);
    g->variable_count = outer;
    if (one_in(g, 16) && g->current)
        print_return(g);
    g->nesting--;
    print_line(g, ROW_TYPE, "}");
}

static void print_body(Generator *g, unsigned first_observed, unsigned statements) {
    g->statements_left = (int)statements;
    g->nesting++;
    declare(g, "", scalar(UINT32), "$e");
    while (g->statements_left > 0)
        print_statement(g);
    close_scope(g, first_observed);
    print_return(g);
    g->nesting--;
    fputs("\n}\n", g->out);
}

static void print_function(Generator *g, unsigned statements) {
    Function *function = &g->functions[g->function_count];
    unsigned globals = g->variable_count;
    function->result = one_in(g, 2) ? scalar(UINT32) : random_type(g);
    function->parameter_count = below(g, MAX_MEMBERS + 1);
    print_line(g, function->result, "$T");
    fprintf(g->out, " f%u(", g->function_count);
    for (unsigned i = 0; i < function->parameter_count; i++) {
        Type type = function->parameters[i] = random_type(g);
        function->written[i] = one_in(g, 3);
        Variable parameter = name_variable(g, type, function->written[i] || !one_in(g, 4));
        fputs(i ? ", " : "", g->out);
        print_form(g, type, 0,
                   function->written[i] ? "inout $T "
                   : parameter.writable ? "$T "
                                        : "const $T ");
        fputs(parameter.name, g->out);
        add_to_scope(g, parameter);
    }
    fputs(") {", g->out);
    g->current = function;
    g->calls_left = 1;
    print_body(g, globals, statements);
    g->current = NULL;
    g->variable_count = globals;
    g->function_count++;
}

static void declare_spec_constants(Generator *g, Shader *shader) {
    for (Kind kind = 0; kind < KIND_COUNT; kind++) {
        bool used = kind == BOOL;
        for (size_t i = 0; i < sizeof g->kinds / sizeof *g->kinds; i++)
            used |= g->kinds[i] == kind;
        if (!used || one_in(g, 4))
            continue;
        char qualifier[48];
        snprintf(qualifier, sizeof qualifier, "layout(constant_id = %d) const ", kind);
        declare(g, qualifier, scalar(kind), "$k");
        shader->spec_values[kind] = random_bits(g, kind);
        shader->given_spec_values |= (uint32_t)!one_in(g, 4) << kind;
    }
}

Shader generate_shader(uint64_t seed, unsigned size, bool rounds_freely) {
    Shader shader = {0};
    size_t length;
    Generator g = {.out = open_memstream(&shader.source, &length),
                   .random_state = seed * 0x9E3779B97F4A7C15u,
                   .rounds_freely = rounds_freely};
    fputs(preamble, g.out);
    choose_types(&g);
    if (needs_rounding_function(&g))
        fputs("void round_into_hash(float a, float b) { precise float " ROUNDED_RESULT " }\n",
              g.out);
    declare_spec_constants(&g, &shader);
    for (unsigned i = 0; i < PUSH_WORDS; i++)
        shader.push_words[i] = (uint32_t)random_bits(&g, UINT32);
    for (unsigned globals = below(&g, 3); globals > 0; globals--) {
        Type type = random_type(&g);
        declare(&g, one_in(&g, 3) ? "const " : "", type, "$k");
    }
    for (unsigned functions = below(&g, MAX_FUNCTIONS); functions > 0; functions--)
        print_function(&g, 1 + below(&g, size / 3 + 1));

    fputs("\nvoid main() {\n    id = gl_LocalInvocationIndex;\n    x = src[id][0];", g.out);
    g.calls_left = 3;
    print_body(&g, 0, size * 2 / 3);
    fclose(g.out);
    return shader;
}
