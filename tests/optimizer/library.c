#include "library.h"

#include "bench/shapes.h"
#include "case_input.h"
#include "listing.h"
#include "support/check.h"
#include "support/files.h"

static Spirv build(const char *name, const char *text) {
    Cases cases = {0};
    parse_cases(&cases, name, format("%s", text));
    Message error;
    Spirv module = build_input(&cases.items[0], DEBUG_INFO_NONE, &error);
    cases_free(&cases);
    if (!module.words)
        die("%s", error.text);
    return module;
}

Spirv assemble(const char *text) {
    return build("test.spvasm", text);
}

Spirv busy_shader(void) {
    return build("test.comp",
                 "layout(constant_id = 7) const uint MODE = 2u;\n"
                 "layout(push_constant) uniform Push { uint offset, count; };\n"
                 "uint total;\n"
                 "uint find(uint table[1024], uint x) {\n"
                 "    for (uint i = 0u; i < count; i++) if (table[i] == x) return i;\n"
                 "    return MODE == 2u ? x << 0 : x * MODE;\n"
                 "}\n"
                 "void main() {\n"
                 "    vec2 parts[40];\n"
                 "    for (int i = 0; i < 40; i++) parts[i] = vec2(src[i], 1.0) / 3.0;\n"
                 "    [[unroll]] for (int i = 0; i < 40; i++) total += uint(tanh(parts[i].x));\n"
                 "    dst[offset] = find(src, total) + find(src, 5u);\n"
                 "}\n");
}

Spirv shaped_module(const char *name, unsigned size) {
    return build_shape(shape_named(name), size);
}

HoneOutput optimize(Spirv module, const HoneOptions *options) {
    HoneOutput output;
    Message error;
    if (hone_optimize(module.words, module.count, options, &output) != HONE_SUCCESS)
        fail_msg("refused: %s", output.reason);
    if (!check_output(module, options, &output, &error))
        fail_msg("%s", error.text);
    return output;
}

void assert_refused(Spirv module, const HoneOptions *options, HoneResult result, const char *text) {
    HoneOutput output;
    memset(&output, 0xA5, sizeof output);
    HoneResult answer = hone_optimize(module.words, module.count, options, &output);
    if (answer != result || !output.reason[0] || !strstr(output.reason, text))
        fail_msg("expected %d with '%s', but got %d: %s", result, text, answer, output.reason);
    assert_null(output.words);
    assert_int_equal(output.word_count, 0);
    assert_int_equal(output.fired_passes, 0);
    assert_int_equal(output.instructions_after, output.instructions_before);
}

void assert_output_has(const HoneOutput *output, const char *pattern) {
    assert_non_null(output->words);
    Listing listing = list_module((Spirv){output->words, output->word_count});
    bool found = count_matches(&listing, pattern) > 0;
    listing_free(&listing);
    if (!found)
        fail_msg("no line matches '%s'", pattern);
}
