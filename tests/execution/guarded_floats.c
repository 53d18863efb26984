/* At level safe, folding words changes no result on a driver: neither behind a guard nor baked as
 * push constants, and whatever their values are. Nor does packing tables, at level fast. */
#include "support/check.h"
#include "support/device.h"
#include "support/files.h"
#include "support/glsl.h"

#include <hone.h>
#include <spirv/unified1/spirv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    COUNT = 1,
    MODE = 2,
    WIDTH = 4,
    INTEGER_WORDS = 3,
    RATIO = 0x3FD9999A /* 1.7 */
};

/* Ordinary values, and those at which most collapses. */
static const uint32_t value_sets[][INTEGER_WORDS + 1] = {{3, 1, 24, RATIO}, {0, 0, 1, RATIO}};

static const struct {
    const char *name;
    uint64_t folded[COUNT_OF(value_sets)]; /* the decisive words; for 0, no word at all */
    const char *code;
} cases[] = {
    {"floats through a buffer", {0}, "dst[i] = X; for (uint k = 0; k < count; k++) dst[i] *= 0.9;"},
    {"floats through workgroup memory",
     {0},
     "tile[i] = X; for (uint k = 0; k < count; k++) tile[i] *= 0.9; dst[i] = tile[i];"},
    {"an address that forwards a store",
     {0},
     "dst[i] = X * 0.3; dst[i + 64] = dst[i + 128 * count] * 1.7;"},
    {"an offset that merges two loads", {0}, "dst[i] = src[i + count] - src[i];"},
    {"the same through another variable",
     {0},
     "dst[i] = src[i + count] - uintBitsToFloat(bits[i]);"},
    {"the same in a maximum", {0}, "dst[i] = max(src[i + count], src[i]);"},
    {"the same in a comparison", {0}, "sums[i] = uint(src[i + count] == src[i]);"},
    {"a stride that merges iterations",
     {0},
     "float s = 0; for (uint k = 0; k < 3; k++) s = src[i + k * count] - s; dst[i] = s;"},
    {"a branch between two loads",
     {0},
     "float a = dst[i]; if (mode == 1) sums[i] = 1; dst[i] = (a + src[i]) - dst[i];"},
    {"a remainder that collapses", {0}, "dst[i] = X * 0.3 * float(i % width + 7);"},
    {"a product that collapses", {0}, "dst[i] = X * 0.3 * float(i * count + 7);"},
    {"a loop whose result is converted",
     {0},
     "uint h = 7; for (uint k = 0; k < count; k++) h += bits[k] & 7; dst[i] = X * 0.3 * float(h);"},
    {"a converted counter", {0}, "for (uint k = 0; k < count; k++) dst[i + 64 * k] = X * 0.3 * k;"},
    {"a select", {0}, "float x = X; dst[i] = (mode == 1 ? x * 0.3 * 1.7 : x) * 0.9;"},
    {"a branch that sets another's condition",
     {0},
     "bool b = false; if (mode == 1) { sums[i] = 1; b = true; } dst[i] = (b ? X * 1.7 : X) * 0.9;"},
    {"a bounds check",
     {0},
     "float x = X * 0.3; if (i % width < 24) { sums[i] = 1; x *= 1.7; } dst[i] = x * 0.9;"},
    {"a use that goes away",
     {0},
     "float t = X * 0.3; dst[i] = t * 1.7; sums[i] = floatBitsToUint(t) * count;"},
    {"an index into a table",
     {0},
     "const float t[3] = {0.7, 1.7, 2.7}; dst[i] = X * 0.3 * t[mode % 3];"},
    {"a local array",
     {0},
     "float x = X, a[4] = {x, x, x, x}; if (mode == 1) a[i & 3] *= 1.7; dst[i] = a[i >> 4] * 0.9;"},
    {"a function's returns", {0}, "dst[i] = pick(pick(pick(X * 0.3) * 0.9) * 0.9) * 0.9;"},

    {"floats that are only copied",
     {COUNT | WIDTH, COUNT | WIDTH},
     "for (uint k = 0; k <= count; k++) dst[i + 64 * k] = src[i / width + k];"},
    {"the address of a buffer's only load",
     {WIDTH, WIDTH},
     "dst[i] = src[i / width] * 0.3 * 1.7 + 0.9;"},
    {"one operation on loaded values",
     {COUNT | WIDTH, COUNT | WIDTH},
     "for (uint k = 0; k <= count; k++) dst[i + 64 * k] = src[i / width + k] * 0.3;"},
    {"a running maximum",
     {COUNT | WIDTH, COUNT | WIDTH},
     "float top = -1e20; for (uint k = 0; k < count + 2; k++) top = max(top, src[i + k % width]);"
     "dst[i] = top;"},
    {"arithmetic that a mode turns off",
     {0, MODE | WIDTH},
     "uint h = i % width; if (mode == 1) h = floatBitsToUint(sin(float(h)) * 0.3); sums[i] = h;"},
    {"a resize, while its coordinate varies",
     {WIDTH, 0},
     "dst[i] = src[uint(min(floor(float(i % width) * ratio), 99))];"},
    {"a resize whose coordinates become one",
     {WIDTH, 0},
     "dst[i] = src[uint(min(abs(float(i / width) * ratio - float(i) * ratio), 99))];"},
};

static Spirv compile(const char *block, const char *code) {
    char *source =
        format("#version 450\n"
               "layout(local_size_x = 64) in;\n"
               "layout(binding = 0) readonly buffer In { float src[1024]; };\n"
               "layout(binding = 0) readonly buffer Bits { uint bits[1024]; };\n"
               "layout(binding = 1) buffer Out { float dst[512]; uint sums[64]; };\n"
               "layout(%s) uniform Words { uint count, mode, width; float ratio; };\n"
               "shared float tile[64];\n"
               "#define i gl_GlobalInvocationID.x\n"
               "#define X (float(bits[i] >> 8) / 16777216.0 + 0.5)\n"
               "float pick(float x) {\n"
               "    if (mode == 1) return x * 1.7;\n"
               "    for (uint k = 0; k < (bits[0] & 3); k++) if (bits[k] == 5) return sin(x);\n"
               "    return x * float(bits[1] & 7) + float(bits[2] & 7);\n"
               "}\n"
               "void main() { %s }\n",
               block, code);
    Spirv module = glsl_must_compile("case.comp", source, 3, DEBUG_INFO_NONE);
    free(source);
    return module;
}

static Words run(Device *device, Spirv module, const uint32_t *values) {
    memcpy(device->compute.uniforms.words, values, sizeof *value_sets);
    return device_run(device, module, NULL, values, COUNT_OF(*value_sets));
}

static HoneOutput optimized(Spirv module, HoneOptions options) {
    HoneOutput output;
    if (hone_optimize(module.words, module.count, &options, &output) != HONE_SUCCESS)
        die("refused: %s", output.reason);
    return output;
}

/* Against Hone's code without the values, so that only the folding is on trial. */
static bool keeps_results(Device *device, Spirv module, const HoneOutput *folded,
                          const uint32_t *values, Message *error) {
    HoneOutput plain = optimized(module, (HoneOptions){0});
    Words expected = run(device, module_to_use(module, &plain), values);
    Words actual = run(device, module_to_use(module, folded), values);
    hone_output_free(&plain);
    return same_words(&expected, &actual, error);
}

static void try_guard(Device *device, const char *code, const uint32_t *values, uint64_t folded,
                      Message *error) {
    Spirv module = compile("binding = 2", code);
    HoneWordValue words[INTEGER_WORDS];
    for (uint32_t i = 0; i < INTEGER_WORDS; i++)
        words[i] = (HoneWordValue){{0, 2, 4 * i}, values[i]};
    HoneOutput guarded = optimized(
        module, (HoneOptions){.guards = &(HoneGuard){words, INTEGER_WORDS}, .guard_count = 1});
    bool has_guard = guarded.fired_passes & hone_pass_named("guard");
    if (has_guard != (folded != 0))
        set_message(error, "it has %s guard", has_guard ? "a" : "no");
    if (has_guard)
        keeps_results(device, module, &guarded, values, error);
    hone_output_free(&guarded);
    spirv_free(&module);
}

/* Words are chosen without their values, so those that are harmless only at some stay out. */
static void try_baking(Device *device, const char *code, const uint32_t *values, uint64_t folded,
                       Message *error) {
    Spirv module = compile("push_constant", code);
    HoneOutput found = optimized(module, (HoneOptions){.find_decisive_push_words = true});
    uint64_t words = found.decisive_push_words & ~found.float_shaping_push_words;
    HoneOutput baked =
        optimized(module, (HoneOptions){.baked_push_words = words, .push_words = values});
    if (words & ~folded)
        set_message(error, "the words %#x may be baked", (unsigned)words);
    else if (words)
        keeps_results(device, module, &baked, values, error);
    hone_output_free(&baked);
    hone_output_free(&found);
    spirv_free(&module);
}

/* Codes of one, two and four bits, in one word and in several; whole entries and lanes. */
static void try_packed_tables(Device *device, Message *error) {
    Spirv module = compile(
        "binding = 2",
        "const vec2 a = vec2(1, 2), b = vec2(3, 4), c = vec2(5, 6), d = vec2(7, 8), e = vec2(9, 0);"
        "const vec2 wide[3][4] = {{a, b, c, d}, {e, a, a, c}, {d, b, e, b}};"
        "const int flags[5] = {-1, 7, 7, -1, 7};"
        "const uint few[2][3][3] = {{{1, 2, 3}, {3, 1, 2}, {9, 9, 1}}, {{2, 2, 1}, {9, 3, 1}, {1, "
        "3, 9}}};"
        "if (mode != 1) return;"
        "dst[i] = wide[i % 3][i % 4][i / 32]; dst[64 + i] = dot(wide[i / 4 % 3][int(i) % 4], a);"
        "sums[i] = few[i % 2][i % 3][i / 3 % 3] + flags[i % 5];");
    for (uint32_t mode = 0; mode < 2; mode++) {
        HoneGuard guard = {&(HoneWordValue){{0, 2, 4}, mode}, 1};
        HoneOutput packed = optimized(
            module, (HoneOptions){.level = HONE_LEVEL_FAST, .guards = &guard, .guard_count = 1});
        if (spirv_count_opcode(module_to_use(module, &packed), SpvOpShiftRightLogical) < 4)
            set_message(error, "a table is not packed");
        keeps_results(device, module, &packed, value_sets[0], error);
        hone_output_free(&packed);
    }
    spirv_free(&module);
}

int main(void) {
    Device device;
    device_open(&device, NULL);
    unsigned failures = 0;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Message error = {""};
        for (size_t k = 0; k < COUNT_OF(value_sets); k++) {
            try_guard(&device, cases[i].code, value_sets[k], cases[i].folded[k], &error);
            try_baking(&device, cases[i].code, value_sets[k], cases[i].folded[k], &error);
        }
        failures += error.text[0] != 0;
        printf("%s %s %s\n", error.text[0] ? "FAILED" : "ok", cases[i].name, error.text);
    }
    Message error = {""};
    try_packed_tables(&device, &error);
    failures += error.text[0] != 0;
    printf("%s packed tables %s\n", error.text[0] ? "FAILED" : "ok", error.text);
    device_close(&device);
    return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
