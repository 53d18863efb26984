#include "core/annotations.h"

#include "core/table.h"

/* NOLINTBEGIN(bugprone-macro-parentheses): the argument names a variable */
#define for_each_annotation(m, each, target)                                                       \
    for (Id each = (m)->rows[target].annotations; each; each = (m)->rows[each].next_annotation)
/* NOLINTEND(bugprone-macro-parentheses) */

static uint32_t built_in_flags(uint32_t built_in) {
    switch (built_in) {
    case SpvBuiltInWorkgroupSize:
        return FLAG_PINNED;
    case SpvBuiltInSampleId:
    case SpvBuiltInSamplePosition:
        return FLAG_PER_SAMPLE;
    /* These change when an invocation is demoted, reports a hit or is moved between subgroups. */
    case SpvBuiltInHelperInvocation:
    case SpvBuiltInRayTmaxKHR:
    case SpvBuiltInSMIDNV:
    case SpvBuiltInWarpIDNV:
        return FLAG_VOLATILE;
    default:
        return 0;
    }
}

static uint32_t decoration_flags(uint32_t decoration, uint32_t argument) {
    switch (decoration) {
    case SpvDecorationRelaxedPrecision:
        return FLAG_RELAXED;
    case SpvDecorationNoContraction:
        return FLAG_NO_CONTRACTION;
    case SpvDecorationNonUniform:
        return FLAG_NON_UNIFORM;
    case SpvDecorationVolatile:
    case SpvDecorationCoherent:
        return FLAG_OTHER_DECORATION | FLAG_VOLATILE;
    case SpvDecorationRestrict:
        return FLAG_OTHER_DECORATION | FLAG_RESTRICT;
    case SpvDecorationBlock:
        return FLAG_OTHER_DECORATION | FLAG_BLOCK;
    case SpvDecorationBufferBlock:
        return FLAG_OTHER_DECORATION | FLAG_BLOCK | FLAG_BUFFER_BLOCK;
    case SpvDecorationInvariant:
        return FLAG_OTHER_DECORATION | FLAG_INVARIANT;
    case SpvDecorationSample:
        return FLAG_OTHER_DECORATION | FLAG_PER_SAMPLE;
    case SpvDecorationLinkageAttributes:
        return FLAG_OTHER_DECORATION | FLAG_PINNED;
    case SpvDecorationBuiltIn:
        return FLAG_OTHER_DECORATION | built_in_flags(argument);
    default:
        return FLAG_OTHER_DECORATION;
    }
}

static uint32_t annotation_flags(const Module *m, Id annotation) {
    switch (opcode(m, annotation)) {
    case SpvOpName:
    case SpvOpMemberName:
        return 0;
    case SpvOpDecorate:
        return decoration_flags(literal(m, annotation, 1), literal(m, annotation, 2));
    case SpvOpMemberDecorate:
        return decoration_flags(literal(m, annotation, 2), literal(m, annotation, 3));
    default:
        return FLAG_OTHER_DECORATION;
    }
}

void attach_annotation(Module *m, Id annotation) {
    Row *target = &m->rows[literal(m, annotation, 0)];
    uint32_t flags = annotation_flags(m, annotation);
    m->rows[annotation].next_annotation = target->annotations;
    target->annotations = annotation;
    target->flags |= flags;
    if (flags & (FLAG_VOLATILE | FLAG_RESTRICT | FLAG_INVARIANT | FLAG_PER_SAMPLE)) {
        m->input.has_restrict |= (flags & FLAG_RESTRICT) != 0;
        m->input.has_volatile |= (flags & FLAG_VOLATILE) != 0;
        m->input.has_invariant |= (flags & FLAG_INVARIANT) != 0;
        m->input.has_per_sample_input |= (flags & FLAG_PER_SAMPLE) != 0;
    }
}

static bool is_decoration(const Module *m, Id annotation) {
    return parent_of(m, annotation) == m->sections[SECTION_DECORATIONS];
}

static void add_decoration(Module *m, Id decoration) {
    append(m, m->sections[SECTION_DECORATIONS], decoration);
    attach_annotation(m, decoration);
}

static Id copy_for_target(Module *m, Id decoration, Id target) {
    spend(m, 4);
    Id copy = copy_row(m, decoration);
    set_operand(m, copy, 0, target);
    return copy;
}

void copy_decorations(Module *m, Id from, Id to) {
    for_each_annotation (m, annotation, from)
        if (is_decoration(m, annotation))
            add_decoration(m, copy_for_target(m, annotation, to));
}

static Id copy_for_member(Module *m, Id decoration, Id type, uint32_t member) {
    spend(m, 4 + operand_count(m, decoration));
    if (opcode(m, decoration) != SpvOpDecorate)
        unsupported(m, "a group gives members a decoration with ids or strings");
    Id copy = make(m, SpvOpMemberDecorate, 0, (Operands){NULL, operand_count(m, decoration) + 1});
    set_operand(m, copy, 0, type);
    set_operand(m, copy, 1, member);
    for (uint32_t i = 1; i < operand_count(m, decoration); i++)
        set_operand(m, copy, i + 1, literal(m, decoration, i));
    return copy;
}

/* Groups may give a target one decoration twice, which is invalid without them. */
static void add_decoration_once(Module *m, Id decoration) {
    uint32_t op = opcode(m, decoration), kind_at = op == SpvOpMemberDecorate ? 2 : 1;
    for_each_annotation (m, other, literal(m, decoration, 0)) {
        spend(m, 1);
        if (opcode(m, other) != op || literal(m, other, 1) != literal(m, decoration, 1) ||
            literal(m, other, kind_at) != literal(m, decoration, kind_at))
            continue;
        spend(m, operand_count(m, decoration));
        if (!has_contents(m, other, contents_of(m, decoration)))
            unsupported(m, "a group gives a decoration a second value");
        return;
    }
    add_decoration(m, decoration);
}

static void expand_group(Module *m, Id inst) {
    bool is_for_members = opcode(m, inst) == SpvOpGroupMemberDecorate;
    for (uint32_t i = 1; i < operand_count(m, inst); i += 1 + is_for_members) {
        Id target = literal(m, inst, i);
        for_each_annotation (m, each, literal(m, inst, 0)) {
            spend(m, 1);
            if (!is_decoration(m, each))
                continue;
            add_decoration_once(m, is_for_members
                                       ? copy_for_member(m, each, target, literal(m, inst, i + 1))
                                       : copy_for_target(m, each, target));
        }
    }
}

void expand_decoration_groups(Module *m) {
    for_each_inst (m, inst, m->sections[SECTION_DECORATIONS]) {
        uint32_t op = opcode(m, inst);
        if (op == SpvOpGroupDecorate || op == SpvOpGroupMemberDecorate)
            expand_group(m, inst);
        if (op == SpvOpGroupDecorate || op == SpvOpGroupMemberDecorate ||
            op == SpvOpDecorationGroup)
            remove_inst(m, inst);
    }
}

Id find_decoration(Module *m, Id target, SpvDecoration decoration) {
    for_each_annotation (m, each, target) {
        spend(m, 1);
        if (opcode(m, each) == SpvOpDecorate && literal(m, each, 1) == (uint32_t)decoration)
            return each;
    }
    return 0;
}

Id find_member_decoration(Module *m, Id type, uint32_t member, SpvDecoration decoration) {
    for_each_annotation (m, each, type) {
        spend(m, 1);
        if (opcode(m, each) == SpvOpMemberDecorate && literal(m, each, 1) == member &&
            literal(m, each, 2) == (uint32_t)decoration)
            return each;
    }
    return 0;
}

void remove_decoration(Module *m, Id target, Id decoration) {
    remove_inst(m, decoration);
    Id *link = &m->rows[target].annotations;
    while (*link != decoration)
        link = &m->rows[*link].next_annotation;
    *link = m->rows[decoration].next_annotation;

    m->rows[target].flags &= ~(uint32_t)FLAG_DECORATED;
    for_each_annotation (m, each, target) {
        spend(m, 1);
        set_flag(m, target, annotation_flags(m, each));
    }
}

void add_decorations(Module *m, Id to, uint32_t flags) {
    static const SpvDecoration decorations[] = {
        SpvDecorationRelaxedPrecision, SpvDecorationNoContraction, SpvDecorationNonUniform};
    for (size_t i = 0; i < sizeof decorations / sizeof *decorations; i++) {
        uint32_t flag = decoration_flags(decorations[i], 0);
        if (flags & flag && !has_flag(m, to, flag))
            attach_annotation(m, emit(m, m->sections[SECTION_DECORATIONS], SpvOpDecorate, 0,
                                      OPERANDS(to, decorations[i])));
    }
}

void inherit_non_uniform(Module *m, Id from, Id to) {
    bool is_computed = is_in_block(m, to) || opcode(m, to) == SpvOpFunctionParameter;
    if (is_computed && opcode(m, to) != SpvOpVariable)
        inherit_decorations(m, from, to, FLAG_NON_UNIFORM);
}
