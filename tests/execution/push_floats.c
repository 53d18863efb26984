/* Baking the push constants that are said not to shape floats changes no result on a driver. */
#include "support/device.h"
#include "support/files.h"
#include "support/glsl.h"

#include <hone.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    COUNT = 1,
    MODE = 2,
    WIDTH = 4
};

static const uint32_t pushed[] = {7, 1, 24};

static const struct {
    const char *name;
    uint64_t shaping;
    const char *code; /* changes the float x */
} cases[] = {
    {"an index", 0, "x = x * 0.3 * float(src[i / width] & 255u) * 0.7;"},
    {"an integer loop whose result is converted", 0,
     "uint h = 0u; for (uint k = 0u; k < count; k++) h += src[k] * k; x *= float(h & 255u);"},
    {"a branch that no float comes out of", 0, "if (mode == 1u) dst[i] = uint(x * 0.3 * 1.7);"},
    {"a maximum that is only stored", 0,
     "float top = -1e20; for (uint k = 0u; k < count; k++) top = max(top, x * float(src[k] & 7u));"
     "dst[i] = top > x * 3.5 ? 1u : 2u;"},
    {"a bounds check that its limit keeps open", COUNT,
     "x *= 0.3; if (i / width + 1u < count) { dst[i] = 1u; x *= 1.7; } x *= 0.9;"},
    {"a bounds check that a divisor settles", WIDTH,
     "x *= 0.3; if (i % width < 24u) { dst[i] = 1u; x *= 1.7; } x *= 0.9;"},
    {"a converted factor", COUNT, "x = x * 0.3 * float(count + 2u) + float(i % count);"},
    {"one lane of a converted vector", COUNT,
     "vec2 v = vec2(uvec2(i % count, count)); x = dot(x * 0.3 * v, v);"},
    {"a select", MODE, "x = (mode == 1u ? x * 0.3 * 1.7 : x) * 0.9;"},
    {"a branch", MODE, "x *= 0.3; if (mode == 1u) { dst[i] = 1u; x *= 1.7; } x *= 0.9;"},
    {"a branch that sets another's condition", MODE,
     "bool b = false; if (mode == 1u) { dst[i] = 1u; b = true; } x *= 0.3; x = (b ? x * 1.7 : x) "
     "* 0.9;"},
    {"a loop that carries a float", COUNT, "for (uint k = 0u; k < count; k++) x *= 1.1;"},
    {"a converted counter", COUNT,
     "for (uint k = 0u; k < count; k++) dst[i] ^= floatBitsToUint(x * 0.3 * float(k));"},
    {"an index into a table", MODE,
     "const float t[3] = {0.7, 1.7, 2.7}; x = x * 0.3 * t[mode % 3u]; if (mode > 5u) dst[i] = 1u;"},
    {"a function's returns", MODE, "x = pick(pick(pick(x * 0.3) * 0.9) * 0.9) * 0.9;"},
    {"a local array", MODE,
     "float a[4] = {x, x, x, x}; if (mode == 1u) a[i & 3u] *= 1.7; x = a[src[i] & 3u] * 0.9;"},
};

static Spirv compile(const char *code) {
    char *source = format(
        "#version 450\n"
        "layout(local_size_x = 64) in;\n"
        "layout(binding = 0) readonly buffer In { uint src[1024]; };\n"
        "layout(binding = 1) buffer Out { uint dst[1024]; };\n"
        "layout(push_constant) uniform Push { uint count, mode, width; };\n"
        "float pick(float x) {\n"
        "    if (mode == 1u) return x * 1.7;\n"
        "    for (uint k = 0u; k < (src[0] & 3u); k++) if (src[k] == 5u) return sin(x) * cos(x);\n"
        "    return x * float(src[1] & 7u) + float(src[2] & 7u);\n"
        "}\n"
        "void main() {\n"
        "    for (uint i = gl_LocalInvocationIndex; i < 1024u; i += 64u) {\n"
        "        float x = float(src[i %% width] & 0xFFFFFu) * 0.37 + float(i);\n"
        "        %s\n"
        "        dst[i] += floatBitsToUint(x);\n"
        "    }\n"
        "}\n",
        code);
    Spirv module = glsl_must_compile("case.comp", source, 3, DEBUG_INFO_NONE);
    free(source);
    return module;
}

static Words run_baked(Device *device, Spirv module, uint64_t words) {
    HoneOutput baked;
    hone_optimize(module.words, module.count,
                  &(HoneOptions){.baked_push_words = words, .push_words = pushed}, &baked);
    if (!baked.words)
        die("baking failed: %s", baked.reason);
    Words result =
        device_run(device, (Spirv){baked.words, baked.word_count}, NULL, pushed, COUNT_OF(pushed));
    hone_output_free(&baked);
    return result;
}

int main(void) {
    Device device;
    device_open(&device, NULL);
    unsigned failures = 0;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Spirv module = compile(cases[i].code);
        HoneOutput found;
        hone_optimize(module.words, module.count, &(HoneOptions){.find_decisive_push_words = true},
                      &found);
        uint64_t decisive = found.decisive_push_words, shaping = found.float_shaping_push_words;
        Words expected = device_run(&device, module, NULL, pushed, COUNT_OF(pushed));
        Words actual = run_baked(&device, module, decisive & ~shaping);
        Message error = {""};
        if (shaping != cases[i].shaping || !(decisive & WIDTH))
            set_message(&error, "the words %#x are decisive, and %#x shape floats",
                        (unsigned)decisive, (unsigned)shaping);
        else
            same_words(&expected, &actual, &error);
        failures += error.text[0] != 0;
        printf("%s %s %s\n", error.text[0] ? "FAILED" : "ok", cases[i].name, error.text);
        hone_output_free(&found);
        spirv_free(&module);
    }
    device_close(&device);
    return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
