#include "passes/unroll/trips.h"

#include "rules/fold/evaluate.h"

enum {
    MAX_TEST_DEPTH = 5,
    MAX_COUNTERS = 8,
    MAX_TESTS = 4
};

/* A header phi's note is its constant in the current iteration. */
static Id value_now(Module *m, Notes *now, Id value, uint32_t depth) {
    if (is_constant(m, value))
        return value;
    Operation operation;
    if (opcode(m, value) == SpvOpPhi)
        return note(now, value);
    if (!depth || !describe_operation(m, value, &operation))
        return 0;
    spend(m, 4);
    for (uint32_t i = 0; i < operation.count; i++)
        if (!(operation.arguments[i] = value_now(m, now, operation.arguments[i], depth - 1)))
            return 0;
    return evaluate(m, &operation);
}

typedef struct Test {
    Id condition;
    bool taken_if;
} Test;

/* The tests that every iteration passes and that can be computed. */
static uint32_t find_exits(Module *m, Notes *now, const Function *function, const Block *header,
                           Test *exits) {
    const Block *merge = &function->blocks[header->merge];
    uint32_t count = 0;
    for_each_predecessor (function, source, merge) {
        Id branch = terminator_of(m, source->label);
        if (count < MAX_TESTS && opcode(m, branch) == SpvOpBranchConditional &&
            source->loop == header->position && dominates(source, latch_of(function, header)) &&
            value_now(m, now, operand(m, branch, 0), MAX_TEST_DEPTH))
            exits[count++] = (Test){operand(m, branch, 0), operand(m, branch, 1) == merge->label};
    }
    return count;
}

uint32_t count_trips(Module *m, Notes *now, const Function *function, const Block *header,
                     uint32_t limit) {
    const Block *preheader = preheader_of(function, header), *latch = latch_of(function, header);
    if (!preheader || !latch->is_reachable)
        return 0;
    clear_notes(now);
    for_each_phi (m, phi, header->label)
        if (is_constant(m, phi_value_from(m, phi, preheader->label)))
            set_note(now, phi, phi_value_from(m, phi, preheader->label));
    Id counters[MAX_COUNTERS], next[MAX_COUNTERS];
    uint32_t counter_count = 0;
    for_each_phi (m, phi, header->label) {
        if (counter_count < MAX_COUNTERS && note(now, phi) &&
            value_now(m, now, phi_value_from(m, phi, latch->label), MAX_TEST_DEPTH))
            counters[counter_count++] = phi;
        else
            set_note(now, phi, 0);
    }
    Test exits[MAX_TESTS];
    uint32_t exit_count = find_exits(m, now, function, header, exits);
    for (uint32_t trips = 1; exit_count && trips <= limit; trips++) {
        for (uint32_t i = 0; i < exit_count; i++)
            if (is_splat_of(m, value_now(m, now, exits[i].condition, MAX_TEST_DEPTH),
                            exits[i].taken_if))
                return trips;
        for (uint32_t i = 0; i < counter_count; i++)
            next[i] =
                value_now(m, now, phi_value_from(m, counters[i], latch->label), MAX_TEST_DEPTH);
        for (uint32_t i = 0; i < counter_count; i++)
            set_note(now, counters[i], next[i]);
    }
    return 0;
}
