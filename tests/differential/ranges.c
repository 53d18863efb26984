/* Integers of narrow range, and safety checks on them. The generator computes what each invocation
 * will hold, and puts a check's constant on or beside the smallest or the largest of those values.
 * A range that Hone takes to be narrower than it is then changes the result. */
#include "generator.h"

#include <stdarg.h>
#include <string.h>

Text text_of(const char *pattern, ...) {
    Text result;
    va_list arguments;
    va_start(arguments, pattern);
    vsnprintf(result.text, sizeof result.text, pattern, arguments);
    va_end(arguments);
    return result;
}

const char *integer_type(bool is_signed) {
    return is_signed ? "int" : "uint";
}

Text integer_text(bool is_signed, uint32_t value) {
    return text_of(is_signed ? "int(%#xu)" : "%#xu", value);
}

Text run_time_number(Generator *g, uint32_t value) {
    if (g->numbers_used == NUMBER_COUNT)
        return integer_text(false, value);
    unsigned slot = g->numbers_used++;
    g->shader->numbers[slot] = value;
    return text_of("numbers[%u][%u]", slot / 4, slot % 4);
}

uint32_t hostile_number(Generator *g) {
    uint32_t power = 1u << below(g, 32), near = below(g, 7) - 3;
    const uint32_t values[] = {0,    1,     below(g, 17), below(g, 17),     near,
                               near, power, power - 1,    0x80000000 + near};
    return PICK(g, values);
}

static int64_t number_of(bool is_signed, uint32_t bits) {
    return is_signed ? (int64_t)(int32_t)bits : (int64_t)bits;
}

bool compare(Comparison comparison, bool is_signed, uint32_t a, uint32_t b) {
    int64_t difference = number_of(is_signed, a) - number_of(is_signed, b);
    const bool results[] = {
        [LESS] = (difference < 0),      [AT_MOST] = (difference <= 0), [GREATER] = (difference > 0),
        [AT_LEAST] = (difference >= 0), [UNEQUAL] = (difference != 0), [EQUAL] = (difference == 0)};
    return results[comparison];
}

Text comparison_text(Generator *g, Comparison comparison, const char *a, const char *b) {
    static const struct {
        const char *plain, *mirrored, *opposite;
    } signs[] = {[LESS] = {"<", ">", ">="},      [AT_MOST] = {"<=", ">=", ">"},
                 [GREATER] = {">", "<", "<="},   [AT_LEAST] = {">=", "<=", "<"},
                 [UNEQUAL] = {"!=", "!=", "=="}, [EQUAL] = {"==", "==", "!="}};
    if (one_in(g, 4))
        return text_of("%s %s %s", b, signs[comparison].mirrored, a);
    if (one_in(g, 4))
        return text_of("!(%s %s %s)", a, signs[comparison].opposite, b);
    return text_of("%s %s %s", a, signs[comparison].plain, b);
}

void add_known(Generator *g, Known known) {
    if (g->known_count < MAX_KNOWN)
        g->known[g->known_count++] = known;
}

void declare_checked_division(Generator *g) {
    fputs("\nuint divisor(uint a, uint b) { return b == 0u ? 1u : b; }\n"
          "int divisor(int a, int b) {\n"
          "    bool zero = b == 0, overflow = a == int(0x80000000u) && b == -1;\n"
          "    return zero || overflow ? 1 : b;\n"
          "}\n"
          "uint rest(uint a, uint b) { return a % divisor(a, b); }\n"
          "int rest(int a, int b) { int d = divisor(a, b); return a - a / d * d; }\n",
          g->out);
}

typedef enum Operation {
    ADD,
    SUBTRACT,
    SUBTRACT_FROM,
    MULTIPLY,
    AND,
    OR,
    XOR,
    SHIFT_LEFT,
    SHIFT_RIGHT,
    DIVIDE,
    REMAINDER,
    MINIMUM,
    MAXIMUM,
    ABSOLUTE,
    TRUNCATE,
    TOP_BIT
} Operation;

/* Of the operands a and b. */
static const char *const operation_forms[] = {[ADD] = "a + b",
                                              [SUBTRACT] = "a - b",
                                              [SUBTRACT_FROM] = "b - a",
                                              [MULTIPLY] = "a * b",
                                              [AND] = "a & b",
                                              [OR] = "a | b",
                                              [XOR] = "a ^ b",
                                              [SHIFT_LEFT] = "a << (b & 31)",
                                              [SHIFT_RIGHT] = "a >> (b & 31)",
                                              [DIVIDE] = "a / divisor(a, b)",
                                              [REMAINDER] = "rest(a, b)",
                                              [MINIMUM] = "min(a, b)",
                                              [MAXIMUM] = "max(a, b)",
                                              [ABSOLUTE] = "abs(int(a))",
                                              [TRUNCATE] = "int8_t(a)",
                                              [TOP_BIT] = "findMSB(uint(a))"};

static int64_t evaluate(Operation operation, int64_t a, int64_t b) {
    int64_t divisor = b ? b : 1, as_signed = (int32_t)(uint32_t)a;
    const int64_t results[] = {[ADD] = a + b,
                               [SUBTRACT] = a - b,
                               [SUBTRACT_FROM] = b - a,
                               [MULTIPLY] = (uint32_t)((uint32_t)a * (uint32_t)b),
                               [AND] = a & b,
                               [OR] = a | b,
                               [XOR] = a ^ b,
                               [SHIFT_LEFT] = (uint32_t)a << (b & 31),
                               [SHIFT_RIGHT] = a >> (b & 31),
                               [DIVIDE] = a / divisor,
                               [REMAINDER] = a % divisor,
                               [MINIMUM] = a < b ? a : b,
                               [MAXIMUM] = a > b ? a : b,
                               [ABSOLUTE] = as_signed < 0 ? -as_signed : as_signed,
                               [TRUNCATE] = (int8_t)(uint8_t)a,
                               [TOP_BIT] = a ? 31 - __builtin_clz((uint32_t)a) : -1};
    return results[operation];
}

static const Known *newest_known(const Generator *g) {
    return &g->known[g->known_count - 1];
}

static const Known *random_known(Generator *g) {
    unsigned a = below(g, g->known_count), b = below(g, g->known_count);
    return &g->known[a > b ? a : b];
}

static Known constant(uint32_t value) {
    Known known = {0};
    snprintf(known.name, sizeof known.name, "%#xu", value);
    for (unsigned i = 0; i < INVOCATIONS; i++)
        known.samples[i] = value;
    return known;
}

static uint32_t near_edge(Generator *g, const Known *known, bool is_signed) {
    Comparison beyond = one_in(g, 3) ? LESS : GREATER;
    uint32_t edge = known->samples[0];
    for (unsigned i = 1; i < INVOCATIONS; i++)
        if (compare(beyond, is_signed, known->samples[i], edge))
            edge = known->samples[i];
    return edge + below(g, 3) - 1;
}

/* Every bit that is ever set, or all but one of them. */
static uint32_t near_mask(Generator *g, const Known *known) {
    uint32_t bits = 0;
    for (unsigned i = 0; i < INVOCATIONS; i++)
        bits |= known->samples[i];
    const uint32_t masks[] = {bits, ~bits, bits & (bits - 1), bits & bits >> 1};
    return PICK(g, masks);
}

static bool choose_signedness(Generator *g, const Known *known) {
    return known->is_signed ^ one_in(g, 4);
}

static Known apply(Generator *g, Operation operation, bool is_signed, const Known *a,
                   const Known *b) {
    Known result = {.is_signed = is_signed};
    memcpy(result.name, name_variable(g, scalar(UINT32), false).name, sizeof result.name);
    for (unsigned i = 0; i < INVOCATIONS; i++)
        result.samples[i] = (uint32_t)evaluate(operation, number_of(is_signed, a->samples[i]),
                                               number_of(is_signed, b->samples[i]));
    const char *type = integer_type(is_signed);
    write_line(g, "%s %s; { %s a = %s(%s), b = %s(%s); %s = %s(%s); }", type, result.name, type,
               type, a->name, type, b->name, result.name, type, operation_forms[operation]);
    return result;
}

static void derive(Generator *g, const Known *from) {
    static const Operation narrowing[] = {AND, AND, SHIFT_RIGHT, REMAINDER, MINIMUM, MAXIMUM};
    Operation operation = one_in(g, 2) ? PICK(g, narrowing) : below(g, TOP_BIT + 1);
    Known other = one_in(g, 3) ? *random_known(g) : constant(hostile_number(g));
    add_known(g, apply(g, operation, choose_signedness(g, from), from, &other));
}

typedef struct Condition {
    Text text;
    bool holds[INVOCATIONS];
} Condition;

static Condition test_against(Generator *g, const Known *a, const Known *b, bool is_signed) {
    Comparison comparison = below(g, COMPARISON_COUNT);
    const char *type = integer_type(is_signed);
    Condition condition = {.text =
                               comparison_text(g, comparison, text_of("%s(%s)", type, a->name).text,
                                               text_of("%s(%s)", type, b->name).text)};
    for (unsigned i = 0; i < INVOCATIONS; i++)
        condition.holds[i] = compare(comparison, is_signed, a->samples[i], b->samples[i]);
    return condition;
}

static void print_check(Generator *g, const Known *value) {
    static const Operation checks[] = {MINIMUM, MINIMUM, MAXIMUM, REMAINDER, DIVIDE, ABSOLUTE};
    bool is_signed = choose_signedness(g, value);
    Known limit = one_in(g, 8) ? *random_known(g) : constant(near_edge(g, value, is_signed)),
          result;
    switch (below(g, 8)) {
    case 0:
    case 1:
    case 2:
        write_line(g, "hash = hash * 31u + (%s ? 5u : id);",
                   test_against(g, value, &limit, is_signed).text.text);
        return;
    case 3:
        limit = constant(near_mask(g, value));
        result = apply(g, one_in(g, 2) ? AND : OR, is_signed, value, &limit);
        break;
    case 4:
        result = apply(g, one_in(g, 2) ? DIVIDE : REMAINDER, is_signed, random_known(g), value);
        break;
    case 5:
        limit = constant(1u << below(g, 5));
        result = apply(g, SHIFT_RIGHT + below(g, 3), true, value, &limit);
        break;
    default:
        result = apply(g, PICK(g, checks), is_signed, value, &limit);
    }
    write_line(g, "hash = hash * 31u + uint(%s);", result.name);
}

void print_checks(Generator *g) {
    for (unsigned steps = below(g, 3);; steps--) {
        if (!steps || one_in(g, 2))
            print_check(g, newest_known(g));
        if (!steps)
            break;
        derive(g, newest_known(g));
    }
    print_check(g, newest_known(g));
}

static Condition random_test(Generator *g, const Known *value) {
    Known limit = one_in(g, 4) ? *random_known(g)
                               : constant(one_in(g, 3) ? hostile_number(g)
                                                       : value->samples[below(g, INVOCATIONS)]);
    return test_against(g, value, &limit, choose_signedness(g, value));
}

static Condition random_condition(Generator *g, const Known *value) {
    Condition first = random_test(g, value);
    if (!one_in(g, 3))
        return first;
    Condition second = random_test(g, one_in(g, 2) ? value : random_known(g));
    bool needs_both = one_in(g, 2);
    first.text = text_of("%s %s %s", first.text.text, needs_both ? "&&" : "||", second.text.text);
    for (unsigned i = 0; i < INVOCATIONS; i++)
        first.holds[i] =
            needs_both ? first.holds[i] && second.holds[i] : first.holds[i] || second.holds[i];
    return first;
}

/* Checks that aim at the values which get into this arm. */
static void print_arm(Generator *g, Known value, const Condition *condition, bool taken) {
    unsigned entering = 0, outer = g->known_count;
    while (entering < INVOCATIONS - 1 && condition->holds[entering] != taken)
        entering++;
    for (unsigned i = 0; i < INVOCATIONS; i++)
        if (condition->holds[i] != taken)
            value.samples[i] = value.samples[entering];
    fputc('{', g->out);
    g->nesting++;
    add_known(g, value);
    print_checks(g);
    if (one_in(g, 3))
        print_block(g, 1);
    g->known_count = outer;
    g->nesting--;
    write_line(g, "}");
}

void range_statement(Generator *g) {
    if (one_in(g, 2))
        derive(g, &g->known[below(g, g->known_count)]);
    else
        add_known(g, *random_known(g));
    if (one_in(g, 2)) {
        Known value = *newest_known(g);
        Condition condition = random_condition(g, &value);
        write_line(g, "if (%s) ", condition.text.text);
        print_arm(g, value, &condition, true);
        if (one_in(g, 2)) {
            fputs(" else ", g->out);
            print_arm(g, value, &condition, false);
        }
        print_check(g, &value);
    } else {
        print_checks(g);
    }
}
