/* Loops with WebGPU's safety checks, and hostile bounds. The generator runs each loop itself:
 * one that does not end in a few rounds gets a counter that stops it. */
#include "loops.h"

#include <string.h>

#define SPREAD 4
/* Doubling and halving have come to rest by then. */
#define SETTLED_ROUNDS 40

/* In the forms, # is the counter and @ a small number. */
typedef struct CounterForm {
    const char *start, *is_spent, *step;
    bool steps_last; /* in the continue block, as Tint has it; naga steps right after the test */
} CounterForm;

#define IS_ZERO "all(equal(uvec2(0u), #))"
#define NAGA IS_ZERO, "# -= uvec2(#.y == 0u, 1u)", false
#define TINT IS_ZERO, "#.x -= 1u, #.y -= uint(#.x == ~0u)", true

static const CounterForm lasting_counters[] = {
    {"~0u", NAGA}, {"~0u", NAGA},   {"~0u", NAGA},   {"~0u", TINT},      {"~0u", TINT},
    {"~0u", TINT}, {"1u, @", NAGA}, {"@, 1u", TINT}, {"0u, 1000u", NAGA}};

/* Small ones, and ones that differ from a lasting counter in a single detail. */
static const CounterForm short_counters[] = {
    {"0u, @", NAGA},
    {"0u, @", NAGA},
    {"@, 0u", TINT},
    {"@, 0u", TINT},
    {"0u, x & 3u", NAGA},
    {"~0u, @", "any(equal(uvec2(0u), #))", "# -= uvec2(#.y == 0u, 1u)", false},
    {"~0u", "all(equal(uvec2(~0u, ~@), #))", "# -= uvec2(#.y == 0u, 1u)", false},
    {"~0u", "all(notEqual(uvec2(0u), #))", "# -= uvec2(#.y == 0u, 1u)", false},
    {"~0u", IS_ZERO, "# += uvec2(#.y == ~0u, 1u)", false},
    {"~0u", IS_ZERO, "# -= uvec2(#.y == ~0u ? ~0u : 0u, ~0u)", false},
    {"0x80000000u", IS_ZERO, "# -= uvec2(0x40000000u)", false},
    {"@", IS_ZERO, "# -= uvec2(#.y != 0u, 1u)", false},
    {"@", IS_ZERO, "#.x -= 1u, #.y -= uint(#.x != ~0u)", true}};

typedef struct Counter {
    const CounterForm *form; /* NULL for none */
    bool is_short;
    char name[16], small[4];
} Counter;

static Text spell(const Counter *counter, const char *form) {
    Text result = {""};
    for (; *form; form++)
        result = text_of("%s%s", result.text,
                         *form == '#'   ? counter->name
                         : *form == '@' ? counter->small
                                        : (char[]){*form, 0});
    return result;
}

static Counter declare_counter(Generator *g, const CounterForm *form, bool is_short) {
    Counter counter = {form, is_short, "", {(char)('0' + below(g, 5)), 'u'}};
    snprintf(counter.name, sizeof counter.name, "c%u", g->names_used++);
    write_line(g, "uvec2 %s = uvec2(%s);", counter.name, spell(&counter, form->start).text);
    return counter;
}

static Counter random_counter(Generator *g, bool must_be_short) {
    if (must_be_short || one_in(g, 3))
        return declare_counter(g, &PICK(g, short_counters), true);
    return one_in(g, 6) ? (Counter){0} : declare_counter(g, &PICK(g, lasting_counters), false);
}

/* The whole of the loop's continue block. */
static Text steps_of(const Counter *counter, const char *step) {
    if (counter->form && counter->form->steps_last)
        return text_of("%s, %s", spell(counter, counter->form->step).text, step);
    return text_of("%s", step);
}

static void test_counter(Generator *g, const Counter *counter) {
    if (counter->form)
        write_line(g, "if (%s) break;", spell(counter, counter->form->is_spent).text);
    if (counter->form && !counter->form->steps_last)
        write_line(g, "%s;", spell(counter, counter->form->step).text);
}

static void exit_unless(Generator *g, const char *condition) {
    write_line(g, one_in(g, 2) ? "if (%s) {} else break;" : "if (!(%s)) break;", condition);
}

void open_short_loop(Generator *g, const char *start, const char *condition, const char *step) {
    Counter counter =
        one_in(g, 2) ? (Counter){0} : declare_counter(g, &PICK(g, lasting_counters), false);
    write_line(g, "for (%s;; %s) {", start, steps_of(&counter, step).text);
    test_counter(g, &counter);
    exit_unless(g, condition);
}

static uint32_t advance(const Loop *loop, uint32_t value) {
    int64_t number = loop->is_signed ? (int64_t)(int32_t)value : (int64_t)value;
    const uint32_t results[] = {[ADDING] = value + loop->step.value,
                                [SUBTRACTING] = value - loop->step.value,
                                [DOUBLING] = value * 2,
                                [HALVING_BY_SHIFT] = (uint32_t)(number >> 1),
                                [HALVING_BY_DIVISION] = (uint32_t)(number / 2)};
    return results[loop->progress];
}

static bool goes_on(const Loop *loop, uint32_t value) {
    return compare(loop->comparison, loop->compares_signed, value + loop->offset,
                   loop->bound.value);
}

typedef struct Run {
    bool ends;
    unsigned rounds;
    uint32_t values[SETTLED_ROUNDS], last;
} Run;

static Run simulate(const Loop *loop, unsigned most_rounds) {
    Run run = {.last = loop->start.value};
    run.ends = loop->exit == AT_TOP && !goes_on(loop, run.last);
    while (!run.ends && run.rounds < most_rounds) {
        run.values[run.rounds++] = run.last;
        if (loop->exit != AFTER_BODY || goes_on(loop, run.last))
            run.last = advance(loop, run.last);
        run.ends = !goes_on(loop, loop->exit == AFTER_BODY ? run.values[run.rounds - 1] : run.last);
    }
    return run;
}

/* Whether it ends in every invocation. Gathers the values of the variable, in it and after it. */
static bool always_ends(const Loop *loop, unsigned most_rounds, Known *inside, Known *after) {
    bool ends = true;
    for (unsigned i = 0; i < INVOCATIONS; i++) {
        Loop own = *loop;
        own.start.value += own.start.spelling == DIVERGENT ? i % SPREAD : 0;
        own.bound.value += own.bound.spelling == DIVERGENT ? i % SPREAD : 0;
        Run run = simulate(&own, most_rounds);
        ends &= run.ends;
        inside->samples[i] = run.rounds ? run.values[i / SPREAD % run.rounds] : run.last;
        after->samples[i] = run.last;
    }
    return ends;
}

/* A sum takes every value that agrees with it below the step's lowest bit. */
static bool is_endless(const Loop *loop) {
    if (loop->progress > SUBTRACTING || !loop->step.value)
        return !simulate(loop, SETTLED_ROUNDS).ends;
    uint32_t kept = (loop->step.value - 1) & ~loop->step.value;
    uint32_t low = (loop->start.value + loop->offset) & kept;
    if (loop->comparison == UNEQUAL)
        return (loop->bound.value & kept) != low;
    uint32_t sign = loop->compares_signed ? 0x80000000 : 0;
    return goes_on(loop, (low ^ sign) - loop->offset) &&
           goes_on(loop, ((low | ~kept) ^ sign) - loop->offset);
}

static bool may_be_endless(Generator *g, const Loop *loop) {
    for (unsigned attempt = 0; attempt < 16; attempt++) {
        Loop witness = *loop;
        Operand *operands[] = {&witness.start, &witness.step, &witness.bound};
        for (unsigned i = 0; i < 3; i++)
            if (operands[i]->spelling == UNKNOWN)
                operands[i]->value = hostile_number(g);
        if (is_endless(&witness))
            return true;
    }
    return false;
}

/* Mesa's compiler never finishes a loop that it takes to have INT_MAX rounds. It takes an
 * unknown start for 0. */
static bool would_hang_mesa(const Loop *loop, uint32_t start) {
    uint32_t step = advance(loop, 0), distance = loop->bound.value - start;
    if ((int32_t)step < 0) {
        step = -step;
        distance = -distance;
    }
    return step && distance / step - (INT32_MAX - 4u) < 8;
}

static Loop random_loop(Generator *g, unsigned most_rounds) {
    Loop loop = {.is_signed = one_in(g, 2)};
    loop.compares_signed = loop.is_signed ^ one_in(g, 10);
    loop.progress = one_in(g, 4) ? DOUBLING + below(g, 3) : below(g, 2);
    loop.start.value = hostile_number(g);
    loop.start.spelling = one_in(g, 3) ? below(g, DIVERGENT + 1) : CONSTANT;
    loop.step.value = one_in(g, 4) ? hostile_number(g) : one_in(g, 2) ? 1 : 1 + below(g, 4);
    loop.step.spelling = one_in(g, 6) ? below(g, DIVERGENT) : CONSTANT;
    loop.offset = one_in(g, 8) ? below(g, 5) - 2 : 0;
    loop.exit = one_in(g, 2) ? AT_TOP : AFTER_BODY + below(g, 2);

    uint32_t goal = loop.start.value;
    for (unsigned rounds = below(g, most_rounds); rounds > 0; rounds--)
        goal = advance(&loop, goal);
    loop.bound.value = one_in(g, 5) ? hostile_number(g) : goal + below(g, 3) - 1;
    loop.bound.spelling = one_in(g, 2) ? below(g, DIVERGENT + 1) : CONSTANT;
    if (would_hang_mesa(&loop, loop.start.value) ||
        (loop.start.spelling != CONSTANT && would_hang_mesa(&loop, 0)))
        loop.bound.spelling = UNKNOWN;
    bool rises = loop.progress == ADDING || loop.progress == DOUBLING;
    loop.comparison =
        one_in(g, 4) ? below(g, COMPARISON_COUNT) : (rises ? LESS : GREATER) + below(g, 2);
    return loop;
}

/* Counts up or down between small numbers, as most loops do. */
static Loop usual_loop(Generator *g, unsigned most_rounds) {
    Loop loop = {.is_signed = !one_in(g, 3), .progress = one_in(g, 5) ? SUBTRACTING : ADDING};
    loop.compares_signed = loop.is_signed;
    loop.step.value = one_in(g, 4) ? 2 + below(g, 2) : 1;
    loop.step.spelling = one_in(g, 10) ? UNKNOWN : CONSTANT;
    uint32_t rounds = one_in(g, 10) ? below(g, 3) - 2 : most_rounds - below(g, 2);
    Operand low = {0}, high = {rounds * loop.step.value, random_spelling(g), NULL};
    if (one_in(g, 3))
        low = (Operand){below(g, 7) - 3, random_spelling(g), NULL};
    high.value += low.value - below(g, loop.step.value);
    bool rises = loop.progress == ADDING;
    loop.start = rises ? low : high;
    loop.bound = rises ? high : low;
    loop.comparison = one_in(g, 12) ? UNEQUAL : (rises ? LESS : GREATER) + one_in(g, 3);
    return loop;
}

Loop finite_loop(Generator *g, unsigned most_rounds, Known *inside) {
    bool is_hostile = one_in(g, 4);
    Loop loop;
    Known after;
    do
        loop = is_hostile ? random_loop(g, most_rounds) : usual_loop(g, most_rounds);
    while (!always_ends(&loop, most_rounds, inside, &after));
    inside->is_signed = loop.is_signed;
    memcpy(inside->name, name_variable(g, scalar(UINT32), false).name, sizeof inside->name);
    return loop;
}

Spelling random_spelling(Generator *g) {
    static const Spelling spellings[] = {CONSTANT, CONSTANT, CONSTANT, UNKNOWN,   UNKNOWN, UNKNOWN,
                                         UNKNOWN,  MASKED,   CLAMPED,  DIVERGENT, PUSHED,  STORED};
    return PICK(g, spellings);
}

Text operand_text(Generator *g, Operand operand, bool is_signed) {
    const char *type = integer_type(is_signed);
    uint32_t value = operand.value;
    if (operand.spelling == CONSTANT)
        return integer_text(is_signed, value);
    if (operand.spelling == DIVERGENT)
        return text_of("%s(%#xu + (%s & %du))", type, value,
                       operand.varies_with ? operand.varies_with : "x", SPREAD - 1);
    if (operand.spelling == STORED) {
        unsigned row = below(g, INVOCATIONS);
        return text_of("%s(src[%u][2] ^ %#xu)", type, row, input_word(row, 2) ^ value);
    }
    if (operand.spelling == PUSHED && g->push_words_used < PUSH_WORDS) {
        g->shader->push_words[g->push_words_used] = value;
        return text_of("%s(push.words[%u])", type, g->push_words_used++);
    }
    Text number = run_time_number(g, value);
    if (operand.spelling == MASKED)
        return text_of("%s(%s & %#xu)", type, number.text, UINT32_MAX >> __builtin_clz(value | 1));
    if (operand.spelling == CLAMPED)
        return text_of("%s(min(%s, %#xu))", type, number.text,
                       value + (value < UINT32_MAX && one_in(g, 2)));
    return text_of("%s(%s)", type, number.text);
}

static OpenLoop open_loop(Generator *g, const Loop *loop, const Counter *counter,
                          const char *name) {
    const char *type = integer_type(loop->is_signed),
               *compared = integer_type(loop->compares_signed);
    write_line(g, "%s %s = %s;", type, name, operand_text(g, loop->start, loop->is_signed).text);
    Text bound = operand_text(g, loop->bound, loop->compares_signed);
    if (one_in(g, 2)) {
        write_line(g, "%s %s_bound = %s;", compared, name, bound.text);
        bound = text_of("%s_bound", name);
    }
    Text tested = loop->offset ? text_of("%s(uint(%s) + %#xu)", compared, name, loop->offset)
                               : text_of("%s(%s)", compared, name);
    Text amount = operand_text(g, loop->step, loop->is_signed);
    /* Tint adds signed numbers as unsigned ones. */
    Text sum = one_in(g, 3) ? text_of("%s = %s(uint(%s) + uint(%s))", name, type, name, amount.text)
                            : text_of("%s += %s", name, amount.text);
    const Text steps[] = {[ADDING] = sum,
                          [SUBTRACTING] = text_of("%s -= %s", name, amount.text),
                          [DOUBLING] = text_of(one_in(g, 2) ? "%s *= 2" : "%s <<= 1", name),
                          [HALVING_BY_SHIFT] = text_of("%s >>= 1", name),
                          [HALVING_BY_DIVISION] =
                              text_of("%s /= divisor(%s, %s(2))", name, name, type)};
    OpenLoop open = {loop->exit, comparison_text(g, loop->comparison, tested.text, bound.text),
                     steps_of(counter, steps[loop->progress].text)};
    bool tests_in_header = loop->exit == AT_TOP && !counter->form && one_in(g, 2);
    if (loop->exit == AFTER_STEP)
        write_line(g, "do {");
    else
        write_line(g, "for (; %s; %s) {", tests_in_header ? open.condition.text : "",
                   open.steps.text);
    g->nesting++;
    test_counter(g, counter);
    if (loop->exit == AT_TOP && !tests_in_header)
        exit_unless(g, open.condition.text);
    return open;
}

static OpenLoop open_observed_loop(Generator *g, const Loop *loop, const Counter *counter,
                                   const char *name) {
    OpenLoop open = open_loop(g, loop, counter, name);
    write_line(g, "hash = hash * 31u + uint(%s);", name);
    return open;
}

OpenLoop open_finite_loop(Generator *g, const Loop *loop, const char *name) {
    Counter counter =
        one_in(g, 4) ? declare_counter(g, &PICK(g, lasting_counters), false) : (Counter){0};
    return open_loop(g, loop, &counter, name);
}

void close_loop(Generator *g, const OpenLoop *open) {
    if (open->exit == AFTER_BODY)
        exit_unless(g, open->condition.text);
    g->nesting--;
    if (open->exit == AFTER_STEP)
        write_line(g, "} while (%s, %s);", open->steps.text, open->condition.text);
    else
        write_line(g, "}");
}

/* `inherited` is a counter that was set before the loop around this one, as naga does. */
static void print_loop(Generator *g, const Counter *inherited) {
    unsigned most_rounds = g->current || g->loops ? 4 : 10;
    Loop loop;
    Known inside, after;
    bool ends;
    do {
        loop = random_loop(g, most_rounds);
        ends = always_ends(&loop, most_rounds, &inside, &after);
    } while (!ends && inherited && !inherited->is_short);
    inside.is_signed = after.is_signed = loop.is_signed;
    memcpy(inside.name, name_variable(g, scalar(UINT32), false).name, sizeof inside.name);
    memcpy(after.name, inside.name, sizeof after.name);

    bool nests = g->loops + 1 < MAX_LOOP_NESTING && one_in(g, 4),
         hands_down = nests && !one_in(g, 3);
    Counter inner = hands_down ? random_counter(g, false) : (Counter){0};
    Counter counter = inherited ? *inherited : random_counter(g, !ends);
    OpenLoop open = open_observed_loop(g, &loop, &counter, inside.name);
    unsigned outer_known = g->known_count;
    add_known(g, inside);
    if (!one_in(g, 3))
        print_checks(g);
    if (counter.is_short && one_in(g, 4))
        write_line(g, "if ($b) %s = %s($k);", inside.name, integer_type(loop.is_signed));
    if (counter.form && !counter.is_short && one_in(g, 10))
        write_line(g, "if ($b) %s = uvec2(0u);", counter.name);
    g->loops++;
    if (nests)
        print_loop(g, hands_down ? &inner : NULL);
    g->loops--;
    if (one_in(g, 2))
        print_loop_body(g, 1, counter.is_short || loop.exit != AFTER_BODY);
    g->known_count = outer_known;
    close_loop(g, &open);

    if (counter.form && one_in(g, 10))
        write_line(g, "hash += %s.x * 3u + %s.y;", counter.name, counter.name);
    if (one_in(g, 3)) {
        add_known(g, after);
        print_checks(g);
    }
}

void checked_loop(Generator *g) {
    print_loop(g, NULL);
}

/* No run can show that such a counter is gone, so it is marked, to be looked for in the output. */
void loop_that_needs_its_counter(Generator *g) {
    /* Once the numbers run out they become constants, and the loop might then be finite. */
    if (g->numbers_used > NUMBER_COUNT / 2)
        return;
    bool skips_its_test = one_in(g, 8);
    Loop loop;
    do
        loop = random_loop(g, 6);
    while (skips_its_test ? loop.exit != AFTER_BODY : !may_be_endless(g, &loop));

    Text high = integer_text(false, NEEDED_COUNTER);
    Text starts[] = {text_of("%s, ~0u", high.text), text_of("~0u, %s", high.text)};
    const CounterForm forms[] = {{starts[0].text, NAGA}, {starts[1].text, TINT}};
    Counter counter = declare_counter(g, &PICK(g, forms), false);
    OpenLoop open = open_observed_loop(g, &loop, &counter, "endless");
    if (skips_its_test)
        write_line(g, "if (%s != 0u) continue;", run_time_number(g, 0).text);
    Known inside, after;
    if (!always_ends(&loop, 6, &inside, &after))
        write_line(g, "if (%s != 0u) break;", run_time_number(g, 1).text);
    close_loop(g, &open);
}
