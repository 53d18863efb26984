/* Zeroed arrays that are then written wholly, or all but wholly, and read. */
#include "generator.h"

/* Each choice is usually the one under which every element gets written. */
static bool slips(Generator *g) {
    return one_in(g, 7);
}

static Text bound_text(Generator *g, unsigned length) {
    unsigned bound = length - slips(g);
    return slips(g) ? run_time_number(g, bound) : integer_text(false, bound);
}

/* The start of a statement that may be skipped in one round or invocation. */
static Text maybe(Generator *g, const char *index, unsigned length) {
    if (!slips(g))
        return text_of("%s", "");
    return one_in(g, 2) ? text_of("if (%s != %uu) ", index, below(g, length))
                        : text_of("if ((x & 7u) != 1u) ");
}

static const char *assignment(Generator *g) {
    return slips(g) ? "+=" : "=";
}

static void write_one_by_one(Generator *g, unsigned length) {
    unsigned odd_one = below(g, length);
    for (unsigned i = 0; i < length; i++) {
        if (i == odd_one)
            write_line(g, "%sarray[%u] %s $e | 1u;", maybe(g, "id", INVOCATIONS).text,
                       slips(g) ? below(g, length) : i, assignment(g));
        else
            write_line(g, "array[%u] = x + %uu;", i, i);
    }
}

static void write_in_loop(Generator *g, unsigned length) {
    unsigned last = length - 1, first = slips(g), step = 1 + slips(g);
    if (one_in(g, 4))
        open_short_loop(g, text_of("int i = %u", last - first).text, slips(g) ? "i > 0" : "i >= 0",
                        text_of("i -= %u", step).text);
    else
        open_short_loop(g, text_of("uint i = %uu", first).text,
                        text_of("i < %s", bound_text(g, length).text).text,
                        text_of("i += %uu", step).text);
    if (slips(g))
        write_line(g, "if (i == (x & 15u)) %s;", one_in(g, 2) ? "break" : "continue");
    if (slips(g))
        write_line(g, "hash += array[min(uint(i) + %#xu, %uu)];", below(g, 3) - 1, last);
    const Text others[] = {text_of("%uu - i", last), text_of("i ^ 1u"), text_of("i & ~1u"),
                           text_of("i + 1u"), text_of("i * 3u %% %uu", length)};
    Text index = one_in(g, 4) ? PICK(g, others) : text_of("i");
    write_line(g, "%sarray[min(uint(%s), %uu)] %s $e | 1u;", maybe(g, "i", length).text, index.text,
               last - slips(g), assignment(g));
    write_line(g, "}");
}

static void write_in_rows(Generator *g, unsigned length) {
    unsigned width = length % 3 ? 2 : 3;
    open_short_loop(g, "uint row = 0u", text_of("row < %uu", length / width).text, "row++");
    open_short_loop(g, "uint i = 0u", text_of("i < %s", bound_text(g, width).text).text, "i++");
    write_line(g, "array[min(row * %uu + i, %uu)] = $e | 1u;", width - slips(g), length - 1);
    write_line(g, "} }");
}

void zeroed_local_array(Generator *g) {
    static void (*const writers[])(Generator *, unsigned) = {write_one_by_one, write_in_loop,
                                                             write_in_loop, write_in_rows};
    unsigned length = 2 + below(g, 7);
    if (one_in(g, 2)) {
        write_line(g, "{ uint array[%u] = {};", length);
    } else {
        write_line(g, "{ uint array[%u] = uint[](0u", length);
        for (unsigned i = 1; i < length; i++)
            fputs(", 0u", g->out);
        fputs(");", g->out);
    }
    g->nesting++;
    write_line(g, "%s{", maybe(g, "id", INVOCATIONS).text);
    PICK(g, writers)(g, length);
    write_line(g, "}");
    if (one_in(g, 2)) {
        write_line(g, "hash = hash * 31u + array[id %% %uu];", length);
    } else {
        open_short_loop(g, "uint i = 0u", text_of("i < %uu", length).text, "i++");
        write_line(g, "hash = hash * 31u + array[min(i, %uu)]; }", length - 1);
    }
    g->nesting--;
    write_line(g, "}");
}

/* By its initializer, by one invocation as naga does, or by all of them as Tint does. */
static void zero_tile(Generator *g, const char *function, unsigned length) {
    unsigned way = below(g, 3);
    write_line(g, "shared uint tile[%u]%s;", length, way == 0 ? " = {}" : "");
    write_line(g, "void %s() {", function);
    g->nesting++;
    if (way == 1) {
        write_line(g, "if (%s) tile = uint[](0u",
                   one_in(g, 2) ? "id == 0u" : "all(equal(gl_LocalInvocationID, uvec3(0u)))");
        for (unsigned i = 1; i < length; i++)
            fputs(", 0u", g->out);
        fputs("); barrier();", g->out);
    } else if (way == 2) {
        write_line(g, "for (uint i = id; i < %uu; i += 64u) tile[i] = 0u; barrier();", length);
    }
}

void declare_zeroed_workgroup_array(Generator *g, const char *function) {
    static const unsigned lengths[] = {64, 64, 64, 64, 32, 63, 65, 128};
    static const char flattened_id[] =
        "(gl_LocalInvocationID.z * gl_WorkGroupSize.y + gl_LocalInvocationID.y) * "
        "gl_WorkGroupSize.x + gl_LocalInvocationID.x";
    /* No two invocations have the same one, so their writes never race. */
    static const char *const places[] = {"63u - id", "id ^ 1u", "id + 1u", "id * 2u", flattened_id};
    unsigned length = PICK(g, lengths);
    zero_tile(g, function, length);
    if (slips(g))
        write_line(g, "hash += tile[id %% %uu]; barrier();", length);
    if (one_in(g, 3)) {
        open_short_loop(g, "uint i = id", text_of("i < %s", bound_text(g, length).text).text,
                        slips(g) ? "i += 128u" : "i += 64u");
    } else {
        bool is_plain = one_in(g, 2), is_in_range = is_plain && length >= INVOCATIONS;
        write_line(g, "uint i = %s;", is_plain ? "id" : PICK(g, places));
        write_line(g, "if (%s) {",
                   is_in_range ? "true" : text_of("i < %s", bound_text(g, length).text).text);
    }
    write_line(g, "%stile[min(i, %uu)] %s x | 1u; }", maybe(g, "i", length).text, length - 1,
               assignment(g));
    write_line(g, "barrier();");
    write_line(g, "hash = hash * 31u + tile[(id + 1u) %% %uu] * 3u + tile[%uu - id %% %uu];",
               length, length - 1, length);
    g->nesting--;
    write_line(g, "}");
}
