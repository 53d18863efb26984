#include "analysis/uniformity.h"

#include "analysis/effects.h"

enum {
    MAX_UNIFORM_DEPTH = 20,
    MAX_UNIFORM_VALUES = 128
};

typedef struct Query {
    Module *m;
    const Function *function;
    const Block *user;
    uint32_t values_seen;
    Id assumed[MAX_UNIFORM_DEPTH + 1]; /* per depth, the value being examined */
} Query;

static bool is_uniform_source(const Query *q, Id value) {
    Module *m = q->m;
    if (opcode(m, value) == SpvOpPhi) {
        const Block *header = block_holding(m, q->function, value);
        return is_loop_header(header) && header->predecessor_count == 2 &&
               construct_contains(header, q->user);
    }
    if (opcode(m, value) != SpvOpLoad)
        return is_pure(m, value);
    Id pointer = operand(m, value, 0);
    return is_immutable(m, pointer) && storage_class(m, pointer) != SpvStorageClassInput;
}

static bool is_uniform(Query *q, Id value, uint32_t depth) {
    Module *m = q->m;
    if (!is_in_block(m, value))
        return opcode(m, value) != SpvOpFunctionParameter && opcode(m, value) != SpvOpUndef;
    /* A counter is uniform if it stays so round the loop. */
    for (uint32_t i = 0; i < depth; i++)
        if (q->assumed[i] == value)
            return true;
    if (depth == MAX_UNIFORM_DEPTH || ++q->values_seen > MAX_UNIFORM_VALUES ||
        !is_uniform_source(q, value))
        return false;
    q->assumed[depth] = value;
    for_each_id_operand (m, i, value) {
        spend(m, 1);
        if (!is_uniform(q, operand(m, value, i), depth + 1))
            return false;
    }
    return true;
}

bool is_dynamically_uniform(Module *m, const Function *function, Id value, const Block *user) {
    return is_uniform(&(Query){.m = m, .function = function, .user = user}, value, 0);
}
