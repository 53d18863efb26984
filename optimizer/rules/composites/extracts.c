/* An extract reads its member from where the member was put. */
#include "analysis/unset.h"
#include "rules/rules.h"

enum {
    MAX_MEMBER_STEPS = 64,
    MAX_PHI_OPERANDS = 32,
    MAX_JOINS = 12
};

/* A member of a value, by literal indices. */
typedef struct Member {
    Id value;
    uint32_t count, path[MAX_PATH];
} Member;

static bool descend(Member *member, Id value, uint32_t consumed) {
    if (!value)
        return false;
    member->value = value;
    member->count -= consumed;
    memmove(member->path, member->path + consumed, member->count * sizeof *member->path);
    return true;
}

static bool step_through_insert(Module *m, Member *member) {
    Id insert = member->value;
    uint32_t written = operand_count(m, insert) - 2;
    for (uint32_t i = 0; i < written && i < member->count; i++)
        if (literal(m, insert, 2 + i) != member->path[i])
            return descend(member, operand(m, insert, 1), 0);
    /* A write to part of the member leaves it in neither operand. */
    return written <= member->count && descend(member, operand(m, insert, 0), written);
}

static bool step_through_construct(Module *m, Member *member) {
    Id construct = member->value, type = type_of(m, construct);
    uint32_t index = member->path[0];
    if (!vector_length(m, type))
        return index < member_count(m, type) && descend(member, operand(m, construct, index), 1);
    for (uint32_t i = 0; i < operand_count(m, construct); i++) {
        Id part = operand(m, construct, i);
        uint32_t length = vector_length(m, type_of(m, part));
        if (index < (length ? length : 1)) {
            member->path[0] = index;
            return descend(member, part, !length);
        }
        index -= length ? length : 1;
    }
    return false;
}

static bool step_through_shuffle(Module *m, Member *member) {
    Id shuffle = member->value;
    if (member->count != 1 || member->path[0] >= operand_count(m, shuffle) - 2)
        return false;
    uint32_t lane = literal(m, shuffle, 2 + member->path[0]);
    if (lane == NONE)
        return descend(member, make_undef(m, member_type(m, type_of(m, shuffle), 0)), 1);
    uint32_t first_length = vector_length(m, type_of(m, operand(m, shuffle, 0)));
    member->path[0] = lane < first_length ? lane : lane - first_length;
    return descend(member, operand(m, shuffle, lane >= first_length), 0);
}

static bool step_through_extract(Module *m, Member *member) {
    Id extract = member->value;
    uint32_t outer = operand_count(m, extract) - 1;
    if (outer + member->count > MAX_PATH)
        return false;
    memmove(member->path + outer, member->path, member->count * sizeof *member->path);
    memcpy(member->path, raw_operands(m, extract) + 1, outer * sizeof *member->path);
    member->count += outer;
    return descend(member, operand(m, extract, 0), 0);
}

static bool step_inwards(Module *m, Member *member, Id wanted_type) {
    Id value = member->value;
    if (!member->count || !type_has_flag(m, value, FLAG_STORABLE) || is_filler(m, value))
        return false;
    switch (opcode(m, value)) {
    case SpvOpCompositeInsert:
        return step_through_insert(m, member);
    case SpvOpCompositeConstruct:
        return step_through_construct(m, member);
    case OP_CONSTRUCT_REPLICATE:
        return descend(member, operand(m, value, 0), 1);
    case SpvOpVectorShuffle:
        return step_through_shuffle(m, member);
    case SpvOpCompositeExtract:
        return step_through_extract(m, member);
    case SpvOpCopyLogical: /* the two sides share only the types that have no layout */
        return opcode(m, wanted_type) != SpvOpTypeStruct &&
               opcode(m, wanted_type) != SpvOpTypeArray && descend(member, operand(m, value, 0), 0);
    case SpvOpConstantComposite:
    case SpvOpConstantNull:
    case OP_CONSTANT_REPLICATE:
    case SpvOpUndef:
        return descend(member, constant_member(m, value, member->path[0]), 1);
    default:
        return false;
    }
}

static bool trace(Module *m, Member *member, Id wanted_type) {
    uint32_t steps = 0;
    while (steps < MAX_MEMBER_STEPS && step_inwards(m, member, wanted_type))
        steps++;
    return steps;
}

static bool is_join(const Module *m, Id value) {
    return (opcode(m, value) == SpvOpPhi || opcode(m, value) == SpvOpSelect) &&
           operand_count(m, value) <= MAX_PHI_OPERANDS;
}

/* The members of phis and selects that one value may come from. */
typedef struct Web {
    Member joins[MAX_JOINS];
    uint32_t count;
    Id constant;
} Web;

static bool add_to_web(Module *m, Web *web, Member member, Id wanted_type) {
    trace(m, &member, wanted_type);
    if (!member.count && opcode(m, member.value) == SpvOpCompositeExtract &&
        step_through_extract(m, &member))
        trace(m, &member, wanted_type);
    if (is_filler(m, member.value))
        return true;
    if (!is_join(m, member.value)) {
        bool agrees = !web->constant || web->constant == member.value;
        web->constant = member.value;
        return agrees && !member.count && is_constant(m, member.value);
    }
    for (const Member *seen = web->joins; seen != web->joins + web->count; seen++)
        if (seen->value == member.value && seen->count == member.count &&
            !memcmp(seen->path, member.path, member.count * sizeof *member.path))
            return true;
    if (web->count == MAX_JOINS)
        return false;
    web->joins[web->count++] = member;
    return true;
}

/* The constant that this member is on every path through phis and selects, or 0. */
static Id common_constant(Module *m, const Member *member, Id wanted_type) {
    if (!is_join(m, member->value))
        return 0;
    Web web = {{*member}, 1, 0};
    for (uint32_t at = 0; at < web.count; at++) {
        Member incoming = web.joins[at];
        Id join = incoming.value;
        bool is_phi = opcode(m, join) == SpvOpPhi;
        for (uint32_t i = !is_phi; i < operand_count(m, join); i += 1 + is_phi) {
            spend(m, 1);
            incoming.value = operand(m, join, i);
            if (!add_to_web(m, &web, incoming, wanted_type))
                return 0;
        }
    }
    return web.constant;
}

Id fix_extracted_lane(Module *m, Id inst) {
    uint32_t lane = constant_index(m, operand(m, inst, 1));
    if (lane >= vector_length(m, type_of(m, operand(m, inst, 0))))
        return 0;
    return rewrite(m, inst, SpvOpCompositeExtract, OPERANDS(operand(m, inst, 0), lane));
}

Id simplify_extract(Module *m, Id inst) {
    Member member = {.value = operand(m, inst, 0), .count = operand_count(m, inst) - 1};
    if (member.count > MAX_PATH)
        return 0;
    for (uint32_t i = 0; i < member.count; i++)
        member.path[i] = literal(m, inst, 1 + i);
    bool moved = trace(m, &member, type_of(m, inst));
    if (!member.count)
        return member.value == inst ? 0 : member.value;
    Id constant = common_constant(m, &member, type_of(m, inst));
    if (constant || !moved)
        return constant;
    uint32_t words[1 + MAX_PATH] = {member.value};
    memcpy(words + 1, member.path, member.count * sizeof *words);
    return rewrite(m, inst, SpvOpCompositeExtract, (Operands){words, 1 + member.count});
}
