#include "float_chains.h"

#include "support/files.h"
#include "support/random.h"

#include <stdbool.h>
#include <stdio.h>

#define PICK(writer, patterns) (patterns)[random_below(&(writer)->random, COUNT_OF(patterns))]

typedef struct Writer {
    FILE *text;
    uint64_t random;
} Writer;

/* In a pattern, $k is a constant below 1, $v a variable, $x a variable or an input, $e an
 * expression and $s a statement. No pattern multiplies two growing values, so all stay finite. */
static const char *const expressions[] = {
    "($e * $k)",       "($x * $k * $k)",     "($e + $e)",           "($e - $k)",
    "($x + $k + $k)",  "($e * p)",           "($x / (1.0 + $k))",   "($e * SCALE)",
    "mix($e, $x, $k)", "mix($x, $x, SCALE)", "fma($x, q, $e)",      "clamp($e, -$k, $k)",
    "sin($e * $k)",    "(-$e).yzwx",         "(model * $e * $k)",   "(mat4($k) * model * $x)",
    "scaled($e, $k)",  "lit($e, $x)",        "eased($x, $e, $k)",   "vec4(dot($e, q) * $k)",
    "($x * 1.0 + $e)", "vec4($x.xyz, 1.0)",  "(FEATURE ? $e : $x)", "($x * $k + $x * $k)"};

static const char *const statements[] = {
    "$v = $e;",
    "$v += $e;",
    "$v *= $k;",
    "$v.y = $e.x * $k;",
    "{ float gain = $k; vec4 t = $e * gain; $v = t * $k; }",
    "advance($v, $e, $k);",
    "for (int k = 0; k < 4; k++) a = a * $k + p * (float(k) * $k);",
    "for (int k = 0; k < STEPS; k++) b += sin($x * $k) * $k;",
    "for (int k = 1; k < 12; k++) heights[k] = heights[k - 1] * $k; $v += heights[11] * $k;",
    "if (p.x > $k) { $s } else { $s }",
    "if (FEATURE) { $s }",
    "{ bool is_debugging = false; if (is_debugging) { $s } }",
    "{ vec4 unused = $e; }"};

static const char declarations[] =
    "layout(binding = 0) readonly buffer In { uint palette[136], src[888]; };\n"
    "vec4 fetch(uint i) {\n"
    "    uvec4 w = uvec4(src[i % 888u], src[i % 601u], src[i / 2u], src[i / 3u + 500u]);\n"
    "    return uintBitsToFloat(w & 0x807fffffu | 0x3f000000u);\n"
    "}\n"
    "vec4 scaled(vec4 x, float by) { return x * by; }\n"
    "vec4 eased(vec4 x, vec4 y, float t) { return mix(x, y, t * t * (3.0 - 2.0 * t)); }\n"
    "vec4 lit(vec4 normal, vec4 color) {\n"
    "    float facing = max(dot(normalize(vec3(normal.xy, 1.0)), vec3($k, $k, $k)), 0.0);\n"
    "    return color * (facing * $k + $k) + pow(facing * 0.5 + 0.1, 8.0) * $k;\n"
    "}\n"
    "void advance(inout vec4 x, vec4 speed, float time) { x += speed * time * $k; }\n";

static const char locals[] =
    "vec4 p = fetch(i), q = fetch(i ^ 341u), a = p * $k, b = q + $k, c = p * q;\n"
    "mat4 model = mat4(fetch(1u), fetch(2u), fetch(3u), fetch(4u));\n"
    "float heights[12], shade = 0.0;\n"
    "for (int k = 0; k < 12; k++) heights[k] = p.x * $k + $k;\n";

/* One triangle for each pixel of 32 by 32, all of it at one depth. */
static const char position[] =
    "vec2 corner = vec2(i % 32u, i / 32u) + 1.5 * vec2(gl_VertexIndex & 1, gl_VertexIndex / 2);\n"
    "gl_Position = vec4(corner / 16.0 - 1.0, fract(a.x + b.y + c.z) * $k, 1.0);\n";

/* Just large enough that removing it runs faster. An old lavapipe takes minutes over 1,024. */
static const char array_copy[] = "uint table[136] = palette;\n"
                                 "shade += float(table[i % 136u] & 255u);\n";

static bool one_in(Writer *writer, uint32_t count) {
    return random_below(&writer->random, count) == 0;
}

static void expand(Writer *writer, const char *pattern, unsigned depth) {
    enum {
        MAX_DEPTH = 3
    };
    for (; *pattern; pattern++) {
        if (*pattern != '$') {
            fputc(*pattern, writer->text);
            continue;
        }
        char hole = *++pattern;
        if (hole == 'k')
            fprintf(writer->text, "0.%u", 10 + random_below(&writer->random, 90));
        else if (hole == 's')
            expand(writer, depth < MAX_DEPTH ? PICK(writer, statements) : "$v *= $k;", depth + 1);
        else if (hole == 'e' && depth < MAX_DEPTH)
            expand(writer, PICK(writer, expressions), depth + 1);
        else
            fputc("abcpq"[random_below(&writer->random, hole == 'v' ? 3 : 5)], writer -> text);
    }
}

static void write_statements(Writer *writer, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        expand(writer, "$s\n", 0);
}

static void write_globals(Writer *writer, ChainUse use) {
    static const char *const constants[CHAIN_SPEC_CONSTANTS] = {
        "const bool FEATURE = false;\n", "const int STEPS = 3;\n", "const float SCALE = $k;\n"};
    fputs("#version 450\n", writer->text);
    bool has_spec_constants = one_in(writer, 2), is_invariant = one_in(writer, 3);
    for (unsigned id = 0; id < CHAIN_SPEC_CONSTANTS; id++) {
        if (has_spec_constants)
            fprintf(writer->text, "layout(constant_id = %u) ", id);
        expand(writer, constants[id], 0);
    }
    if (use == CHAIN_IN_COMPUTE)
        fputs("layout(local_size_x = 64) in;\n"
              "layout(binding = 1) writeonly buffer Out { vec4 dst[256]; };\n",
              writer->text);
    else
        fprintf(writer->text, "layout(location = 0) out float out_shade;\n%s",
                is_invariant ? "invariant gl_Position;\n" : "");
    expand(writer, declarations, 0);
}

/* Enough code that Hone may judge a shader without it to compile sooner. */
static void write_large_feature(Writer *writer) {
    fputs("if (FEATURE) {\n", writer->text);
    write_statements(writer, 40);
    fputs("}\n", writer->text);
}

/* It shares values with the chain, which changes what a compiler may fold or fuse there. */
static void write_other_work(Writer *writer) {
    if (one_in(writer, 3))
        fputs(array_copy, writer->text);
    if (one_in(writer, 2))
        fputs("shade += heights[i % 12u];\n", writer->text);
    if (one_in(writer, 6))
        write_large_feature(writer);
    expand(writer, "$s\nshade += $e.x;\n", 0);
}

/* Only the pre-pass can lose its array, after which a driver multiplies the factors first. */
static char *heights_source(bool is_invariant, ChainUse use) {
    return format("#version 450\n%s"
                  "layout(location = 0) out float shade;\n"
                  "void main() {\n"
                  "    ivec2 pixel = ivec2(gl_InstanceIndex %% 32, gl_InstanceIndex / 32);\n"
                  "    vec2 point = pixel / 16.0 - 1.0, corner = vec2(gl_VertexIndex & 1, "
                  "gl_VertexIndex / 2);\n"
                  "    float heights[40];\n"
                  "    heights[0] = point.x * 0.3 + point.y * 0.1 + 0.6;\n"
                  "    for (int k = 1; k < 40; k++) heights[k] = heights[k - 1] * 0.99;\n"
                  "    gl_Position = vec4(point + corner * 0.09375, heights[39] * 0.7, 1.0);\n"
                  "    shade = %s;\n"
                  "}\n",
                  is_invariant ? "invariant gl_Position;\n" : "",
                  use == CHAIN_IN_PREPASS ? "0.0"
                                          : "point.x + heights[uint(point.y * 9.0 + 10.0)]");
}

char *chain_source(unsigned seed, ChainUse use) {
    if (seed < 2 && use != CHAIN_IN_COMPUTE)
        return heights_source(seed == 1, use);
    char *source = NULL;
    size_t size;
    Writer writer = {open_memstream(&source, &size), seed};
    if (!writer.text)
        die("out of memory");
    random_word(&writer.random); /* the first draws of neighbouring seeds are alike */
    write_globals(&writer, use);
    fprintf(writer.text, "void main() {\nuint i = %s;\n",
            use == CHAIN_IN_COMPUTE ? "gl_LocalInvocationIndex" : "gl_InstanceIndex");
    expand(&writer, locals, 0);
    write_statements(&writer, 2 + random_below(&writer.random, 10));
    if (one_in(&writer, 8))
        write_large_feature(&writer);
    if (use != CHAIN_IN_COMPUTE)
        expand(&writer, position, 0);
    if (use != CHAIN_IN_PREPASS)
        write_other_work(&writer);
    fputs(use == CHAIN_IN_COMPUTE ? "dst[4u * i] = a; dst[4u * i + 1u] = b; dst[4u * i + 2u] = c;\n"
                                    "dst[4u * i + 3u].x = shade;\n}\n"
                                  : "out_shade = shade;\n}\n",
          writer.text);
    fclose(writer.text);
    return source;
}

void chain_spec_values(unsigned seed, uint32_t values[CHAIN_SPEC_CONSTANTS]) {
    static const uint32_t scale_bits[] = {0, 0x3f800000, 0x3f000000, 0x3e99999a}; /* 0 1 .5 .3 */
    Writer writer = {.random = ~(uint64_t)seed};
    values[0] = one_in(&writer, 3);
    values[1] = random_below(&writer.random, 6);
    values[2] = PICK(&writer, scale_bits);
}
