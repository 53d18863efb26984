/* Randomness, types and constants. */
#include "generator.h"

#include "support/random.h"

#include <inttypes.h>
#include <string.h>

static const struct {
    const char *scalar, *vector;
    unsigned width;
} kinds[KIND_COUNT] = {{"bool", "bvec", 32},      {"float", "vec", 32},
                       {"int8_t", "i8vec", 8},    {"uint8_t", "u8vec", 8},
                       {"int16_t", "i16vec", 16}, {"uint16_t", "u16vec", 16},
                       {"int", "ivec", 32},       {"uint", "uvec", 32},
                       {"int64_t", "i64vec", 64}, {"uint64_t", "u64vec", 64}};

unsigned kind_width(Kind kind) {
    return kinds[kind].width;
}

unsigned below(Generator *g, unsigned limit) {
    return random_below(&g->random_state, limit);
}

bool one_in(Generator *g, unsigned odds) {
    return below(g, odds) == 0;
}

bool same_type(Type a, Type b) {
    return a.kind == b.kind && a.lanes == b.lanes && a.aggregate == b.aggregate;
}

Kind random_numeric_kind(Generator *g) {
    return PICK(g, g->kinds);
}

Type random_basic_type(Generator *g) {
    if (one_in(g, 8))
        return scalar(BOOL);
    Type type = scalar(random_numeric_kind(g));
    if (one_in(g, 4))
        type.lanes = 2 + below(g, 3);
    return type;
}

Type random_type(Generator *g) {
    return one_in(g, 4) ? (Type){.aggregate = below(g, g->common_aggregates)}
                        : random_basic_type(g);
}

Type member_type(const Generator *g, Type aggregate, unsigned index) {
    const Aggregate *a = &g->aggregates[aggregate.aggregate];
    return a->members[a->is_array ? 0 : index];
}

Type declare_aggregate(Generator *g, Aggregate aggregate) {
    if (!aggregate.is_array) {
        fprintf(g->out, "struct S%u { ", g->aggregate_count);
        for (unsigned i = 0; i < aggregate.count; i++) {
            print_type(g, aggregate.members[i]);
            fprintf(g->out, " m%u; ", i);
        }
        fputs("};\n", g->out);
    }
    g->aggregates[g->aggregate_count] = aggregate;
    return (Type){.aggregate = g->aggregate_count++};
}

Type array_of(Generator *g, Type element, unsigned count) {
    for (unsigned i = 0; i < g->aggregate_count; i++) {
        const Aggregate *a = &g->aggregates[i];
        if (a->is_array && a->count == count && same_type(a->members[0], element))
            return (Type){.aggregate = i};
    }
    return declare_aggregate(g, (Aggregate){true, count, {element}});
}

static Aggregate random_aggregate(Generator *g) {
    Aggregate a = {.is_array = one_in(g, 2)};
    a.count = 2 + below(g, MAX_MEMBERS - 1);
    /* Only one member nests, which keeps values small. */
    for (unsigned i = 0; i < a.count; i++)
        a.members[i] = i == 0 ? random_type(g) : random_basic_type(g);
    return a;
}

void choose_types(Generator *g) {
    g->kinds[0] = UINT32;
    g->kinds[1] = one_in(g, 2) && !g->recipe.rounds_freely ? INT32 : FLOAT;
    g->kinds[2] = FLOAT + below(g, KIND_COUNT - FLOAT);
    g->kinds[3] = one_in(g, 2) ? g->kinds[2] : INT8 + below(g, KIND_COUNT - INT8);
    array_of(g, scalar(UINT32), ROW_WORDS);
    g->common_aggregates = 1;
    for (unsigned more = below(g, 4); more > 0; more--, g->common_aggregates++)
        declare_aggregate(g, random_aggregate(g));
}

static bool is_array(const Generator *g, Type type) {
    return !type.lanes && g->aggregates[type.aggregate].is_array;
}

void print_type(Generator *g, Type type) {
    if (type.lanes == 1) {
        fputs(kinds[type.kind].scalar, g->out);
    } else if (type.lanes) {
        fprintf(g->out, "%s%u", kinds[type.kind].vector, type.lanes);
    } else if (is_array(g, type)) {
        Type element = type;
        while (is_array(g, element))
            element = member_type(g, element, 0);
        print_type(g, element);
        for (; is_array(g, type); type = member_type(g, type, 0))
            fprintf(g->out, "[%u]", g->aggregates[type.aggregate].count);
    } else {
        fprintf(g->out, "S%u", type.aggregate);
    }
}

/* Mostly the values that rewrites look for or trip over. */
uint64_t random_bits(Generator *g, Kind kind) {
    if (kind == BOOL)
        return below(g, 2);
    if (kind == FLOAT) {
        float value = one_in(g, 2) ? (float)below(g, 5) - 2 : (float)below(g, 4097) / 16 - 128;
        uint32_t bits;
        memcpy(&bits, &value, sizeof bits);
        return bits;
    }
    unsigned width = kind_width(kind);
    uint64_t sign = UINT64_C(1) << (width - 1), noise = (uint64_t)random_word(&g->random_state)
                                                        << 32;
    noise |= random_word(&g->random_state);
    const uint64_t values[] = {0,
                               1,
                               1,
                               2,
                               UINT64_MAX,
                               sign,
                               sign - 1,
                               noise % 8,
                               noise % 64,
                               -(noise % 16),
                               noise,
                               noise,
                               UINT64_C(1) << noise % width};
    return PICK(g, values) & (sign | (sign - 1));
}

static void print_scalar_constant(Generator *g, Kind kind) {
    uint64_t bits = random_bits(g, kind);
    if (kind == BOOL) {
        fputs(bits ? "true" : "false", g->out);
    } else if (kind == FLOAT) {
        float value;
        memcpy(&value, &(uint32_t){(uint32_t)bits}, sizeof value);
        fprintf(g->out, "(%.4f)", value);
    } else {
        fprintf(g->out, "%s(%#" PRIx64 "%s)", kinds[kind].scalar, bits,
                kind_width(kind) == 64 ? "ul" : "u");
    }
}

void print_constant(Generator *g, Type type) {
    if (type.lanes == 1) {
        print_scalar_constant(g, type.kind);
        return;
    }
    print_type(g, type);
    unsigned count = !type.lanes    ? g->aggregates[type.aggregate].count
                     : one_in(g, 3) ? 1
                                    : type.lanes;
    for (unsigned i = 0; i < count; i++) {
        fputs(i ? ", " : "(", g->out);
        print_constant(g, type.lanes ? scalar(type.kind) : member_type(g, type, i));
    }
    fputc(')', g->out);
}
