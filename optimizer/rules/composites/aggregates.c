/* Building matrices, arrays and structs. */
#include "rules/rules.h"

enum {
    MAX_GATHERED = 64, /* members that a chain of inserts is searched for */
};

/* Whether `part` is member `index` of `whole`, which may itself be an extract. */
static bool is_member_of(const Module *m, Id part, Id first, uint32_t index) {
    uint32_t count = operand_count(m, first);
    if (opcode(m, part) != SpvOpCompositeExtract || operand_count(m, part) != count || count < 2 ||
        operand(m, part, 0) != operand(m, first, 0) || literal(m, part, count - 1) != index)
        return false;
    return !memcmp(raw_operands(m, part) + 1, raw_operands(m, first) + 1,
                   (count - 2) * sizeof(uint32_t));
}

/* construct(a[0], a[1], ...) = a */
static Id reassembled_value(Module *m, Id inst) {
    Id first = operand(m, inst, 0);
    for (uint32_t i = 0; i < operand_count(m, inst); i++)
        if (!is_member_of(m, operand(m, inst, i), first, i))
            return 0;
    IdList path = {0};
    push(m, &path, operand(m, first, 0));
    Id type = type_of(m, path.items[0]);
    for (uint32_t i = 1; i + 1 < operand_count(m, first); i++) {
        push(m, &path, literal(m, first, i));
        type = member_type(m, type, literal(m, first, i));
    }
    if (type != type_of(m, inst))
        return 0;
    return path.count == 1 ? path.items[0]
                           : rewrite(m, inst, SpvOpCompositeExtract, list_operands(&path));
}

Id simplify_construct(Module *m, Id inst) {
    uint32_t count = operand_count(m, inst);
    if (!count || count != member_count(m, type_of(m, inst)))
        return 0;
    for (uint32_t i = 0; i < count; i++)
        if (!is_constant(m, operand(m, inst, i)))
            return reassembled_value(m, inst);
    if (!type_has_flag(m, inst, FLAG_PLAIN))
        return 0;
    IdList members = {0};
    for (uint32_t i = 0; i < count; i++)
        push(m, &members, operand(m, inst, i));
    return declare(m, SpvOpConstantComposite, type_of(m, inst), list_operands(&members));
}

static bool inserts_whole_member(const Module *m, Id inst) {
    return opcode(m, inst) == SpvOpCompositeInsert && operand_count(m, inst) == 3;
}

/* A chain of inserts that sets every member is a construct. */
Id simplify_insert(Module *m, Id inst) {
    if (operand_count(m, inst) == 2)
        return operand(m, inst, 0);
    uint32_t count = member_count(m, type_of(m, inst)), missing = count;
    if (!count || count > MAX_GATHERED || !inserts_whole_member(m, inst))
        return 0;
    Id members[MAX_GATHERED] = {0}, base = inst;
    for (uint32_t steps = 0; missing && inserts_whole_member(m, base); steps++) {
        uint32_t index = literal(m, base, 2);
        if (index >= count || steps == 2 * MAX_GATHERED)
            return 0;
        if (!members[index]) {
            members[index] = operand(m, base, 0);
            missing--;
        }
        base = operand(m, base, 1);
    }
    bool is_construct = opcode(m, base) == SpvOpCompositeConstruct;
    if (missing && (count > MAX_REBUILT || !(is_construct || is_constant(m, base))))
        return 0;
    for (uint32_t i = 0; i < count; i++) {
        if (!members[i])
            members[i] = is_construct ? operand(m, base, i) : constant_member(m, base, i);
        if (!members[i])
            return 0;
    }
    return rewrite(m, inst, SpvOpCompositeConstruct, (Operands){members, count});
}

/* Two logical copies are one, or none. */
Id simplify_logical_copy(Module *m, Id inst) {
    if (opcode(m, operand(m, inst, 0)) != SpvOpCopyLogical)
        return 0;
    Id x = operand(m, operand(m, inst, 0), 0);
    return type_of(m, x) == type_of(m, inst) ? x : rewrite(m, inst, SpvOpCopyLogical, OPERANDS(x));
}
