/* Input that is broken, unknown, unusual or too large. */
#include "library.h"
#include "support/files.h"
#include "support/glsl.h"

#include <spirv/unified1/spirv.h>
#include <string.h>

#define FOLDABLE "%a = OpIAdd %uint %uint_1 %uint_2 ; gives: *"

TEST(every_truncation_is_malformed) {
    Spirv module = busy_shader();
    for (size_t count = 0; count < module.count; count++) {
        /* A copy of its own, so that a sanitizer sees any read past the end. */
        Spirv cut = spirv_copy(module.words, count);
        assert_refused(cut, NULL, HONE_ERROR_MALFORMED, "");
        spirv_free(&cut);
    }
    spirv_free(&module);
}

TEST(a_wrong_word_is_named) {
    Spirv module = assemble(FOLDABLE);
    uint32_t *words = module.words, *add = spirv_find(module, SpvOpIAdd);
    const struct {
        uint32_t *word, value;
        HoneResult result;
        const char *cause;
    } faults[] = {
        {words, 0x03022307, HONE_ERROR_MALFORMED, "magic number"},
        {words + VERSION_WORD, 0x10700, HONE_ERROR_UNSUPPORTED, "version 1.7"},
        {words + VERSION_WORD, 0, HONE_ERROR_UNSUPPORTED, "version 0.0"},
        {words + BOUND_WORD, 0, HONE_ERROR_MALFORMED, "bound"},
        {words + BOUND_WORD, words[BOUND_WORD] - 1, HONE_ERROR_MALFORMED, "outside the bound"},
        {words + BOUND_WORD, HONE_MAX_ID_BOUND + 1, HONE_ERROR_LIMIT, "4194303"},
        {spirv_find(module, SpvOpCapability) + 1, 99999, HONE_ERROR_UNSUPPORTED, "99999"},
        {add, SpvOpIAdd, HONE_ERROR_MALFORMED, "length of 0"},
        {add, 2 << 16 | SpvOpIAdd, HONE_ERROR_MALFORMED, "too short"},
        {add, 4 << 16 | SpvOpIAdd, HONE_ERROR_MALFORMED, "lacks an operand"},
        {add, 6 << 16 | SpvOpIAdd, HONE_ERROR_MALFORMED, "too many operands"},
        {add, 999 << 16 | SpvOpIAdd, HONE_ERROR_MALFORMED, "past the end"},
        {add, 5 << 16 | 65000, HONE_ERROR_UNSUPPORTED, "opcode 65000"},
        {add + 1, add[3], HONE_ERROR_MALFORMED, "not a type"},
        {add + 2, add[3], HONE_ERROR_MALFORMED, "defined twice"},
        {add + 3, add[2], HONE_ERROR_MALFORMED, "its own result"},
        {add + 3, 0, HONE_ERROR_MALFORMED, "id 0"},
        {spirv_find(module, SpvOpStore) + 3, 1u << 30, HONE_ERROR_UNSUPPORTED, "operand"},
        {spirv_find(module, SpvOpReturn), 1 << 16, HONE_ERROR_MALFORMED, "no terminator"},
    };
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        uint32_t original = *faults[i].word;
        *faults[i].word = faults[i].value;
        assert_refused(module, NULL, faults[i].result, faults[i].cause);
        *faults[i].word = original;
    }
    spirv_free(&module);
}

TEST(an_unknown_generator_or_language_is_no_obstacle) {
    Spirv module = assemble("OpSource GLSL 460\n" FOLDABLE);
    module.words[2] = 0xFFFE0001;
    spirv_find(module, SpvOpSource)[1] = 9999;
    HoneOutput output = optimize(module, NULL);
    assert_true(output.fired_passes & hone_pass_named("fold"));
    assert_int_equal(spirv_find((Spirv){output.words, output.word_count}, SpvOpSource)[1], 9999);
    hone_output_free(&output);
    spirv_free(&module);
}

TEST(sparse_ids_cost_no_memory) {
    Spirv module = assemble("%1 = OpIAdd %uint %uint_1 %uint_2 ; gives: *");
    module.words[BOUND_WORD] = HONE_MAX_ID_BOUND;
    spirv_find(module, SpvOpIAdd)[2] = HONE_MAX_ID_BOUND - 1;
    spirv_find(module, SpvOpStore)[2] = HONE_MAX_ID_BOUND - 1;
    assert_true(spirv_is_valid(module));
    HoneOutput output = optimize(module, NULL);
    assert_output_has(&output, "OpStore * %uint_3");
    assert_in_range(output.peak_memory, 1, 1 << 20);
    hone_output_free(&output);
    spirv_free(&module);
}

TEST(a_module_past_the_size_limit_is_refused_unread) {
    Spirv module = assemble(FOLDABLE);
    Spirv header = spirv_copy(module.words, SPIRV_HEADER_WORDS);
    assert_refused((Spirv){header.words, HONE_MAX_WORDS + 1}, NULL, HONE_ERROR_LIMIT, "16777216");
    assert_refused((Spirv){header.words, SIZE_MAX}, NULL, HONE_ERROR_LIMIT, "16777216");
    spirv_free(&header);
    spirv_free(&module);
}

TEST(nesting_has_a_limit) {
    Spirv deepest = shaped_module("nested-ifs", HONE_MAX_NESTING);
    Spirv deeper = shaped_module("nested-ifs", HONE_MAX_NESTING + 1);
    HoneOutput output;
    assert_int_equal(hone_optimize(deepest.words, deepest.count, NULL, &output), HONE_SUCCESS);
    assert_refused(deeper, NULL, HONE_ERROR_LIMIT, "1023");
    hone_output_free(&output);
    spirv_free(&deepest);
    spirv_free(&deeper);
}

/* Ids count as dense, and keep their numbers, only in a module with enough words. */
TEST(new_ids_never_pass_the_limit) {
    enum {
        PADDING_LENGTH = 0xFFFF,
        PADDINGS = 2 * HONE_MAX_ID_BOUND / PADDING_LENGTH + 1
    };
    Spirv small = assemble(FOLDABLE);
    size_t head = (size_t)(spirv_find(small, SpvOpName) - small.words);
    size_t padding = (size_t)PADDINGS * PADDING_LENGTH;
    Spirv module = {allocate(small.count + padding, sizeof(uint32_t)), small.count + padding};
    memcpy(module.words, small.words, head * sizeof(uint32_t));
    for (size_t at = head; at < head + padding; at += PADDING_LENGTH) {
        module.words[at] = (uint32_t)PADDING_LENGTH << SpvWordCountShift | SpvOpSourceExtension;
        memset(&module.words[at + 1], 'x', (PADDING_LENGTH - 2) * sizeof(uint32_t));
    }
    memcpy(module.words + head + padding, small.words + head,
           (small.count - head) * sizeof(uint32_t));
    module.words[BOUND_WORD] = HONE_MAX_ID_BOUND;
    assert_refused(module, NULL, HONE_ERROR_LIMIT, "would pass the limit");
    spirv_free(&module);
    spirv_free(&small);
}

/* Inlining the function would take a phi of more than 65,535 words. */
TEST(an_instruction_never_outgrows_its_length_field) {
    Spirv module = shaped_module("early-returns", 33000);
    assert_refused(module, NULL, HONE_ERROR_LIMIT, "65,535 words");
    spirv_free(&module);
}

/* Budgets count instructions, and this loop's body is one very long instruction. */
TEST(growth_past_the_limit_is_undone) {
    Spirv module = glsl_must_compile(
        "wide.comp",
        "#version 460\n#extension GL_EXT_control_flow_attributes : require\n"
        "#define X4(x) x, x, x, x\n#define X1024(x) X4(X4(X4(X4(X4(x)))))\n"
        "layout(binding = 0) buffer B { uint words[1024]; uint seed; };\n"
        "void main() { [[unroll]] for (uint i = 0; i < 64; i++) {\n"
        "    uint x = seed + i + 2 * 3 * seed; words = uint[](X1024(x)); barrier(); } }\n",
        5, DEBUG_INFO_NONE);
    HoneOutput output = optimize(module, NULL);
    assert_non_null(output.words);
    assert_true(output.word_count <= HONE_MAX_OUTPUT_WORDS(module.count));
    assert_true(output.peak_memory <= 30 * module.count * sizeof(uint32_t) + 1000000);
    assert_false(output.fired_passes & hone_pass_named("unroll"));
    hone_output_free(&output);
    spirv_free(&module);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_truncation_is_malformed),
        cmocka_unit_test(a_wrong_word_is_named),
        cmocka_unit_test(an_unknown_generator_or_language_is_no_obstacle),
        cmocka_unit_test(sparse_ids_cost_no_memory),
        cmocka_unit_test(a_module_past_the_size_limit_is_refused_unread),
        cmocka_unit_test(nesting_has_a_limit),
        cmocka_unit_test(new_ids_never_pass_the_limit),
        cmocka_unit_test(an_instruction_never_outgrows_its_length_field),
        cmocka_unit_test(growth_past_the_limit_is_undone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
