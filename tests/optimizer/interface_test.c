/* hone.h as a caller sees it. */
#include "library.h"
#include "support/files.h"

#include <stdio.h>

TEST(passes_are_found_by_their_names) {
    for (size_t i = 0; hone_pass(i); i++)
        assert_int_equal(hone_pass_named(hone_pass(i)->name), (HonePassSet)1 << i);
    assert_null(hone_pass(64));
    assert_int_equal(hone_pass_named("fol"), 0);
    assert_int_equal(hone_pass_named(""), 0);
}

TEST(levels_run_the_passes_that_name_them) {
    HonePassSet safe = hone_active_passes(NULL);
    HonePassSet fast = hone_active_passes(&(HoneOptions){.level = HONE_LEVEL_FAST});
    assert_int_equal(hone_active_passes(&(HoneOptions){0}), safe);
    assert_int_equal(hone_active_passes(&(HoneOptions){.level = HONE_LEVEL_OFF}), 0);
    assert_int_equal(fast, safe | hone_pass_named("fast-math"));
    assert_false(fast & (hone_pass_named("replicate") | hone_pass_named("lower-math")));
    for (size_t i = 0; hone_pass(i); i++)
        assert_string_equal(hone_pass(i)->level, safe >> i & 1   ? "safe"
                                                 : fast >> i & 1 ? "fast"
                                                                 : "opt-in");
}

TEST(pass_lists) {
    HonePassSet fold = hone_pass_named("fold"), ssa = hone_pass_named("ssa");
    HoneOptions options = {.level = HONE_LEVEL_OFF};
    assert_null(hone_select_passes(&options, " -Fold,,+SSA -ssa fold,"));
    assert_null(hone_select_passes(&options, ""));
    const char *list = "+ssa,-folding,clamp";
    assert_ptr_equal(hone_select_passes(&options, list), list + 5);
    assert_non_null(hone_select_passes(&options, "+"));
    assert_int_equal(options.enabled_passes, fold);
    assert_int_equal(options.disabled_passes, ssa);
    options.enabled_passes |= ssa;
    assert_int_equal(hone_active_passes(&options), fold);
}

TEST(bad_arguments_are_named) {
    Spirv module = assemble("OpNop");
    const struct {
        HoneOptions options;
        const char *cause;
    } wrong[] = {{{.level = 3}, "level"},
                 {{.stage = 15}, "stage"},
                 {{.spec_value_count = 1}, "not given"},
                 {{.baked_push_words = 1}, "not given"},
                 {{.entry_point = "mainly"}, "\"mainly\""}};
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        assert_refused(module, &wrong[i].options, HONE_ERROR_ARGUMENT, wrong[i].cause);
    assert_refused((Spirv){NULL, 5}, NULL, HONE_ERROR_ARGUMENT, "NULL");
    assert_int_equal(hone_optimize(module.words, module.count, NULL, NULL), HONE_ERROR_ARGUMENT);
    assert_int_equal(hone_inspect(module.words, module.count, NULL), HONE_ERROR_ARGUMENT);
    hone_output_free(NULL);
    hone_interface_free(NULL);
    spirv_free(&module);
}

TEST(an_output_describes_itself) {
    Spirv module = busy_shader(), before = spirv_copy(module.words, module.count);
    HoneOutput output = optimize(module, NULL);
    assert_true(spirv_equal(module, before));
    assert_string_equal(output.reason, "");
    assert_int_equal(output.instructions_before, spirv_count_instructions(module));
    assert_true(output.fired_passes & hone_pass_named("ssa"));
    assert_true(output.peak_memory > (module.count + output.word_count) * sizeof(uint32_t));
    hone_output_free(&output);
    assert_true(!output.words && !output.word_count);
    hone_output_free(&output);
    assert_refused(module, &(HoneOptions){.level = HONE_LEVEL_OFF}, HONE_SUCCESS, "no pass");
    spirv_free(&before);
    spirv_free(&module);
}

TEST(nothing_gained_means_no_output) {
    Spirv module = assemble("%x = input %uint ; gives: *");
    assert_refused(module, NULL, HONE_SUCCESS, "nothing to gain");
    assert_refused(module, &(HoneOptions){.specialize = true, .entry_point = "main"}, HONE_SUCCESS,
                   "nothing to gain");
    spirv_free(&module);
}

TEST(inspect_lists_what_a_pipeline_can_set) {
    Spirv module = assemble("OpDecorate %flag SpecId 9\nOpDecorate %byte SpecId 0\n"
                            "OpDecorate %wide SpecId 4000000000\nOpDecorate %real SpecId 2\n"
                            "%flag = OpSpecConstantTrue %bool\n"
                            "%byte = OpSpecConstant %char -2\n"
                            "%fixed = OpSpecConstant %uint 1\n"
                            "%wide = OpSpecConstant %ulong 0x100000002\n"
                            "%real = OpSpecConstant %half 1\n");
    const HoneSpecConstant expected[] = {{9, HONE_SCALAR_BOOL, 32, 1},
                                         {0, HONE_SCALAR_SIGNED, 8, 0xFE},
                                         {4000000000, HONE_SCALAR_UNSIGNED, 64, 0x100000002},
                                         {2, HONE_SCALAR_FLOAT, 16, 0x3C00}};
    HoneInterface info;
    assert_int_equal(hone_inspect(module.words, module.count, &info), HONE_SUCCESS);
    assert_int_equal(info.entry_point_count, 1);
    assert_int_equal(info.spec_constant_count, COUNT_OF(expected));
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        assert_int_equal(info.spec_constants[i].id, expected[i].id);
        assert_int_equal(info.spec_constants[i].kind, expected[i].kind);
        assert_int_equal(info.spec_constants[i].width, expected[i].width);
        assert_int_equal(info.spec_constants[i].default_bits, expected[i].default_bits);
    }
    hone_interface_free(&info);
    memset(&info, 0xA5, sizeof info);
    assert_int_equal(hone_inspect(module.words, 3, &info), HONE_ERROR_MALFORMED);
    assert_true(!info.spec_constants && !info.spec_constant_count && !info.entry_point_count);
    spirv_free(&module);
}

TEST(the_source_file_is_told_from_other_strings) {
    Spirv module = spirv_assemble("%1 = OpString \"float\"\n%2 = OpString \"x = a.b;\"\n"
                                  "%3 = OpString \"my shaders/blur.comp\"\n",
                                  0, &(Message){0});
    assert_string_equal(hone_source_file(module.words, module.count), "my shaders/blur.comp");
    for (size_t count = 0; count < module.count; count++)
        assert_null(hone_source_file(module.words, count));
    module.words[module.count - 1] = 0x61616161;
    assert_null(hone_source_file(module.words, module.count));
    spirv_free(&module);
}

TEST(the_stage_picks_among_entry_points_of_one_name) {
    /* In the order of HoneStage. */
    static const char *const models[] = {"Vertex",
                                         "TessellationControl",
                                         "TessellationEvaluation",
                                         "Geometry",
                                         "Fragment",
                                         "GLCompute",
                                         "TaskEXT",
                                         "MeshEXT",
                                         "RayGenerationKHR",
                                         "IntersectionKHR",
                                         "AnyHitKHR",
                                         "ClosestHitKHR",
                                         "MissKHR",
                                         "CallableKHR"};
    char text[1024];
    for (size_t i = 0, used = 0; i < COUNT_OF(models); i++)
        used += (size_t)snprintf(text + used, sizeof text - used,
                                 "OpEntryPoint %s %%main \"main\"\n", models[i]);
    Spirv module = assemble(text);
    for (size_t i = 0; i < COUNT_OF(models); i++) {
        HoneOptions options = {.entry_point = "main", .stage = (HoneStage)(HONE_STAGE_VERTEX + i)};
        HoneOutput output = optimize(module, &options);
        /* Older disassemblers write NV for KHR. */
        char *pattern = format("OpEntryPoint %.*s*", (int)strcspn(models[i], "K"), models[i]);
        assert_output_has(&output, pattern);
        free(pattern);
        options.stage = i ? HONE_STAGE_VERTEX : HONE_STAGE_MISS;
        assert_refused((Spirv){output.words, output.word_count}, &options, HONE_ERROR_ARGUMENT,
                       "for this stage");
        hone_output_free(&output);
    }
    spirv_free(&module);
}

TEST(decisive_push_words_can_be_baked_into_an_output) {
    Spirv module = busy_shader();
    HoneOutput first =
        optimize(module, &(HoneOptions){.specialize = true, .find_decisive_push_words = true});
    assert_int_equal(first.decisive_push_words, 2);
    HoneOutput second = optimize((Spirv){first.words, first.word_count},
                                 &(HoneOptions){.find_decisive_push_words = true,
                                                .baked_push_words = first.decisive_push_words,
                                                .push_words = (uint32_t[]){0, 777}});
    assert_int_equal(second.decisive_push_words, 0);
    assert_output_has(&second, "OpULessThan * %uint_777");
    hone_output_free(&first);
    hone_output_free(&second);
    spirv_free(&module);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(passes_are_found_by_their_names),
        cmocka_unit_test(levels_run_the_passes_that_name_them),
        cmocka_unit_test(pass_lists),
        cmocka_unit_test(bad_arguments_are_named),
        cmocka_unit_test(an_output_describes_itself),
        cmocka_unit_test(nothing_gained_means_no_output),
        cmocka_unit_test(inspect_lists_what_a_pipeline_can_set),
        cmocka_unit_test(the_source_file_is_told_from_other_strings),
        cmocka_unit_test(the_stage_picks_among_entry_points_of_one_name),
        cmocka_unit_test(decisive_push_words_can_be_baked_into_an_output),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
