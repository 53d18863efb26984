/* The checks of a test build must catch broken passes. The optimizer's own passes meet them in
 * variations_test.c. */
#include "insides.h"
#include "pipeline/pipeline.h"

static bool drop_sum(Module *m, Function *function) {
    remove_inst(m, first_with_opcode(m, function, SpvOpIAdd));
    return false;
}

static bool sink_sum(Module *m, Function *function) {
    move_before(m, end_of_body(m, function->entry), first_with_opcode(m, function, SpvOpIAdd));
    return false;
}

static bool never_rest(Module *m, Function *function) {
    report_cap(m, "MAX_ROUNDS", function->id);
    return false;
}

static void run_broken_pass(Module *m, Function *function, const void *context) {
    FunctionPass *broken_pass = *(FunctionPass *const *)context;
    run(m, broken_pass, function);
}

static void assert_caught(FunctionPass *pass, const char *start, const char *end) {
    Visit visit = visit_function(
        "%x = input %uint\n%a = OpIAdd %uint %x %x\n%b = OpIMul %uint %a %x ; gives: *",
        run_broken_pass, &pass);
    assert_int_equal(visit.result, HONE_ERROR_LIMIT);
    assert_memory_equal(visit.reason, start, strlen(start));
    assert_non_null(strstr(visit.reason, end));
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
