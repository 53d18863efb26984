/* The checks of a test build: they pass on the optimizer's own passes elsewhere, and here they must
 * catch broken ones. */
#include "library.h"

#undef fail /* cmocka has one too */
#include "core/stream.h"
#include "passes/passes.h"

#define TWO_SUMS "%x = input %uint\n%a = OpIAdd %uint %x %x\n%b = OpIMul %uint %a %x ; gives: *"

static Id first_sum(const Module *m, const Function *function) {
    Id inst = function->entry;
    while (opcode(m, inst) != SpvOpIAdd)
        inst = next_of(m, inst);
    return inst;
}

static bool drop_sum(Module *m, Function *function) {
    remove_inst(m, first_sum(m, function));
    return false;
}

static bool sink_sum(Module *m, Function *function) {
    move_before(m, end_of_body(m, function->entry), first_sum(m, function));
    return false;
}

static bool never_rest(Module *m, Function *function) {
    report_cap(m, "MAX_ROUNDS", function->id);
    return false;
}

static void assert_caught(FunctionPass *broken_pass, const char *start, const char *end) {
    static char reason[160];
    static Module module;
    Spirv input = assemble(TWO_SUMS);
    module = (Module){.work_left = INT32_MAX,
                      .memory = {.allowance = SIZE_MAX, .reason = reason, .reason_size = 160}};
    if (!setjmp(module.memory.on_failure)) {
        read_module(&module, input.words, input.count, READ_ALL);
        build_call_graph(&module);
        start_checking(&module);
        run(&module, broken_pass, module.functions);
    }
    release_module(&module);
    assert_int_equal(module.memory.result, HONE_ERROR_LIMIT);
    assert_memory_equal(reason, start, strlen(start));
    assert_non_null(strstr(reason, end));
    spirv_free(&input);
}

TEST(the_pass_that_broke_an_invariant_is_named) {
    assert_caught(drop_sum, "check: after broken_pass, OpIMul", "uses a removed value");
    assert_caught(sink_sum, "check: after broken_pass, OpIMul", "does not dominate");
}

TEST(reaching_a_cap_is_reported) {
    assert_caught(never_rest, "check: OpFunction", "reached MAX_ROUNDS");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_pass_that_broke_an_invariant_is_named),
                                       cmocka_unit_test(reaching_a_cap_is_reported)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
