/* The host may have any float environment, a small stack and no memory. */
#include "library.h"
#include "support/check.h"
#include "support/files.h"
#include "support/heap.h"

#include <fenv.h>
#include <limits.h>
#include <pthread.h>
#ifdef __SSE__
#include <xmmintrin.h>
#endif

static const HoneOptions everything = {.level = HONE_LEVEL_FAST,
                                       .enabled_passes = UINT64_MAX,
                                       .specialize = true,
                                       .entry_point = "main",
                                       .find_decisive_push_words = true};

#define FLUSH_TO_ZERO_AND_DENORMALS_ARE_ZERO 0x8040

static unsigned flush_modes(void) {
#ifdef __SSE__
    return _mm_getcsr() & FLUSH_TO_ZERO_AND_DENORMALS_ARE_ZERO;
#else
    return 0;
#endif
}

static void make_floats_hostile(int rounding) {
    fesetround(rounding);
    feclearexcept(FE_ALL_EXCEPT);
    feenableexcept(FE_ALL_EXCEPT);
#ifdef __SSE__
    _mm_setcsr(_mm_getcsr() | FLUSH_TO_ZERO_AND_DENORMALS_ARE_ZERO);
#endif
}

TEST(the_float_environment_neither_matters_nor_changes) {
    Spirv module = assemble("%x = input %float\n"
                            "%a = OpFAdd %float %float_16777216 %float_1 ; gives: *\n"
                            "%b = OpFSub %double %double_1 %double(0x1p-60) ; gives: *\n"
                            "%c = OpFMul %float %float(0x1p-126) %float(0.5) ; gives: *\n"
                            "%d = OpFMul %double %double(1e300) %double(1e300) ; gives: *\n"
                            "%e = OpFDiv %float %float_0 %float_0 ; gives: *\n"
                            "%f = OpFAdd %half %half_2048 %half_3 ; gives: *\n"
                            "%g = OpConvertUToF %float %uint_16777219 ; gives: *\n"
                            "%h = OpExtInst %float %glsl RoundEven %float(2.5) ; gives: *\n"
                            "%i = OpExtInst %float %glsl Log %float_3 ; gives: *\n"
                            "%j = OpExtInst %float %glsl Tanh %x ; gives: *\n"
                            "%k = OpFDiv %float %x %float_3 ; gives: *\n");
    HoneOptions options = everything;
    options.disabled_passes = hone_pass_named("replicate");
    HoneOutput expected = optimize(module, &options);
    assert_output_has(&expected, "OpStore * %double_1");
    const int roundings[] = {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    for (size_t i = 0; i < COUNT_OF(roundings); i++) {
        make_floats_hostile(roundings[i]);
        int traps = fegetexcept();
        unsigned flushing = flush_modes();
        bool is_same = is_repeatable(module, &options, module_to_use(module, &expected));
        bool is_restored = fegetround() == roundings[i] && fegetexcept() == traps &&
                           flush_modes() == flushing && !fetestexcept(FE_ALL_EXCEPT);
        fesetenv(FE_DFL_ENV);
        assert_true(is_same);
        assert_true(is_restored);
    }
    hone_output_free(&expected);
    spirv_free(&module);
}

typedef struct Call {
    Spirv module;
    HoneResult result;
} Call;

static void *call_hone(void *argument) {
    Call *call = argument;
    HoneOutput output;
    call->result = hone_optimize(call->module.words, call->module.count, &everything, &output);
    hone_output_free(&output);
    return NULL;
}

TEST(a_stack_of_64_kilobytes_is_enough) {
    Call calls[] = {{.module = busy_shader()},
                    {.module = shaped_module("nested-loops", HONE_MAX_NESTING)},
                    {.module = shaped_module("call-chain", 3000)},
                    {.module = shaped_module("exploding-calls", 200)},
                    {.module = shaped_module("early-returns", 3000)}};
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    long least = PTHREAD_STACK_MIN; /* 128 KB on Arm */
    size_t size = least > 64 << 10 ? (size_t)least : 64 << 10;
    assert_int_equal(pthread_attr_setstacksize(&attributes, size), 0);
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        pthread_t thread;
        assert_int_equal(pthread_create(&thread, &attributes, call_hone, &calls[i]), 0);
        pthread_join(thread, NULL);
        assert_int_equal(calls[i].result, HONE_SUCCESS);
        spirv_free(&calls[i].module);
    }
    pthread_attr_destroy(&attributes);
}

/* AddressSanitizer finds what a failure leaks. */
TEST(each_allocation_may_fail) {
    Spirv module = busy_shader();
    size_t number = 1;
    for (;; number++) {
        HoneOutput output;
        heap_fail(number, false);
        HoneResult result = hone_optimize(module.words, module.count, &everything, &output);
        if (!heap_recover()) {
            assert_int_equal(result, HONE_SUCCESS);
            hone_output_free(&output);
            break;
        }
        assert_int_equal(result, HONE_ERROR_OUT_OF_MEMORY);
        assert_string_equal(output.reason, "out of memory");
        assert_true(!output.words && !output.word_count);
    }
    assert_true(number > 4);
    spirv_free(&module);
}

TEST(each_allocation_of_an_inspection_may_fail) {
    Spirv module = busy_shader();
    HoneInterface info;
    size_t number = 1;
    for (HoneResult result;; number++) {
        heap_fail(number, false);
        result = hone_inspect(module.words, module.count, &info);
        if (!heap_recover())
            break;
        assert_int_equal(result, HONE_ERROR_OUT_OF_MEMORY);
        assert_true(!info.spec_constants && !info.entry_point_count);
    }
    assert_true(number > 1);
    assert_int_equal(info.spec_constant_count, 1);
    hone_interface_free(&info);
    spirv_free(&module);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_float_environment_neither_matters_nor_changes),
        cmocka_unit_test(a_stack_of_64_kilobytes_is_enough),
        cmocka_unit_test(each_allocation_may_fail),
        cmocka_unit_test(each_allocation_of_an_inspection_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
