/* Statements and functions. */
#include "generator.h"

#include <stdarg.h>
#include <stdlib.h>

#define MAX_NESTING 4
#define DEPTH 3

static void start_line(Generator *g) {
    fprintf(g->out, "\n%*s", 4 * g->nesting, "");
}

void print_line(Generator *g, Type type, const char *form) {
    start_line(g);
    print_form(g, type, DEPTH, form);
}

void write_line(Generator *g, const char *pattern, ...) {
    char form[512];
    va_list arguments;
    va_start(arguments, pattern);
    vsnprintf(form, sizeof form, pattern, arguments);
    va_end(arguments);
    start_line(g);
    print_form(g, scalar(UINT32), 1, form);
}

Variable name_variable(Generator *g, Type type, bool writable) {
    Variable variable = {type, writable, ""};
    snprintf(variable.name, sizeof variable.name, "v%u", g->names_used++);
    return variable;
}

void add_to_scope(Generator *g, Variable variable) {
    if (g->variable_count < MAX_VARIABLES)
        g->variables[g->variable_count++] = variable;
}

void declare(Generator *g, const char *qualifier, Type type, const char *value) {
    Variable variable = name_variable(g, type, *qualifier == 0);
    start_line(g);
    fputs(qualifier, g->out);
    print_type(g, type);
    fprintf(g->out, " %s = ", variable.name);
    print_form(g, type, DEPTH, value);
    fputc(';', g->out);
    add_to_scope(g, variable);
}

void observe(Generator *g, const Variable *variable) {
    Type type = variable->type;
    while (!type.lanes)
        type = member_type(g, type, below(g, g->aggregates[type.aggregate].count));
    Generator alone = *g;
    alone.recipe.topics = 0;
    alone.variables[0] = *variable;
    alone.variables[0].writable = true;
    alone.variable_count = 1;
    const char *float_form = g->recipe.rounds_freely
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
    static const char *const forms[] = {"own[1][0] = $u;", "own[2][$u & 3u] = hash;",
                                        "own[1][0] += $u;", "own[2] = $e;"};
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

void declare_rounding_function(Generator *g) {
    if (needs_rounding_function(g))
        write_line(g,
                   "void round_into_hash(float a, float b) { precise float " ROUNDED_RESULT " }");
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
               one_in(g, 2) && !g->recipe.rounds_freely ? rounding : PICK(g, extended));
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
        print_line(g, ROW_TYPE, "{ FINISH; return; }");
}

static void early_exit(Generator *g) {
    print_line(g, ROW_TYPE, g->current || g->loops ? "if ($b)" : "if ($b && (x & 3u) == 0u)");
    g->nesting++;
    if (g->loops && !one_in(g, 4))
        print_line(g, ROW_TYPE, g->may_continue && one_in(g, 2) ? "continue;" : "break;");
    else if (g->stage == FRAGMENT && one_in(g, 2))
        write_line(g, "if ((id & 5u) == 1u) %s;", one_in(g, 2) ? "discard" : "demote");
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
    if (g->loops >= MAX_LOOP_NESTING) {
        conditional(g);
        return;
    }
    Variable counter = name_variable(g, scalar(UINT32), false);
    const char *const *form = PICK(g, forms);
    start_line(g);
    fprintf(g->out, "uint %s = 0u; %s", counter.name, PICK(g, hints));
    print_with_counter(g, form[0], counter.name);
    add_to_scope(g, counter);
    print_loop_body(g, 1 + below(g, 3), true);
    print_with_counter(g, form[1], counter.name);
}

static bool print_topical_statement(Generator *g) {
    static void (*const printers[TOPIC_COUNT])(Generator *) = {[DESCRIPTORS] = descriptor_statement,
                                                               [CHECKED_LOOPS] = checked_loop,
                                                               [NESTS] = loop_nest,
                                                               [RANGES] = range_statement,
                                                               [ZEROING] = zeroed_local_array};
    for (Topic topic = 0; topic < TOPIC_COUNT; topic++) {
        if (has_topic(g, topic) && printers[topic] && g->loops < MAX_LOOP_NESTING && one_in(g, 2)) {
            g->statements_left -= 2;
            printers[topic](g);
            return true;
        }
    }
    return false;
}

static void print_statement(Generator *g) {
    static void (*const simple[])(Generator *) = {
        declaration,       declaration, declaration, assignment, assignment,   assignment,
        assignment,        call,        call,        choice,     buffer_store, early_exit,
        special_arithmetic};
    static void (*const compound[])(Generator *) = {conditional, conditional, loop, loop,
                                                    switch_statement};
    bool may_nest = --g->statements_left > 0 && g->nesting < MAX_NESTING;
    if (!may_nest || !print_topical_statement(g))
        (may_nest && one_in(g, 3) ? PICK(g, compound) : PICK(g, simple))(g);
}

/* Most variables are observed as their scope ends; the rest leave dead code. */
static void close_scope(Generator *g, unsigned first) {
    for (unsigned i = first; i < g->variable_count; i++)
        if (g->variables[i].writable && !one_in(g, 6))
            observe(g, &g->variables[i]);
}

void print_block(Generator *g, unsigned statements) {
    unsigned outer = g->variable_count, outer_known = g->known_count;
    fputc('{', g->out);
    g->nesting++;
    while (statements-- > 0)
        print_statement(g);
    close_scope(g, outer);
    g->variable_count = outer;
    g->known_count = outer_known;
    if (one_in(g, 16) && g->current)
        print_return(g);
    g->nesting--;
    print_line(g, ROW_TYPE, "}");
}

void print_loop_body(Generator *g, unsigned statements, bool may_continue) {
    bool outer = g->may_continue;
    g->may_continue = may_continue;
    g->loops++;
    print_block(g, statements);
    g->loops--;
    g->may_continue = outer;
}

void print_body(Generator *g, unsigned first_observed, unsigned statements) {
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

void print_function(Generator *g, unsigned statements) {
    Function *function = &g->functions[g->function_count];
    unsigned globals = g->variable_count, known_globals = g->known_count;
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
    g->known_count = known_globals;
    g->function_count++;
}
