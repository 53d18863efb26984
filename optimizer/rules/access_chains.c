/* A chain on a chain becomes one chain. The parent stays if it has other users. */
#include "analysis/pointers.h"
#include "rules/rules.h"

enum {
    MAX_INDICES = 255 /* SPIR-V's limit */
};

Id combine_access_chains(Module *m, Id inst) {
    Id parent = operand(m, inst, 0);
    uint32_t first_index = 1;
    if (opcode(m, inst) == SpvOpPtrAccessChain) {
        /* Only element 0 is sure to be the parent itself. */
        if (!is_splat_of(m, operand(m, inst, 1), 0))
            return 0;
        first_index = 2;
    }
    uint32_t own = operand_count(m, inst) - first_index;
    if (!own && type_of(m, parent) == type_of(m, inst) &&
        (is_in_block(m, parent) || !has_flag(m, inst, FLAG_NON_UNIFORM)))
        return parent;

    bool is_chain = is_access_chain(m, parent) || opcode(m, parent) == SpvOpPtrAccessChain;
    uint32_t inherited = operand_count(m, parent);
    if (!is_chain || has_flag(m, parent, FLAG_OTHER_DECORATION) || inherited + own > MAX_INDICES)
        return 0;
    /* Drivers fetch a descriptor where its chain stands. Here that could be in a loop, which then
     * looks too costly to unroll; or after one, where its index is no longer uniform. */
    if (parent_of(m, parent) != parent_of(m, inst) && is_buffer_storage(storage_class(m, inst)))
        return 0;
    spend(m, inherited / 4);
    uint32_t words[MAX_INDICES];
    memcpy(words, raw_operands(m, parent), inherited * sizeof *words);
    memcpy(words + inherited, raw_operands(m, inst) + first_index, own * sizeof *words);

    uint32_t op = opcode(m, parent);
    if (op == SpvOpInBoundsAccessChain && opcode(m, inst) != SpvOpInBoundsAccessChain)
        op = SpvOpAccessChain;
    inherit_non_uniform(m, parent, inst);
    return rewrite(m, inst, op, (Operands){words, inherited + own});
}
