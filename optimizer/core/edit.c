#include "core/edit.h"

Id make_copy(Module *m, Id inst) {
    Id copy = copy_row(m, inst);
    if (has_flag(m, inst, FLAG_DECORATED))
        copy_decorations(m, inst, copy);
    return copy;
}

Id make_local(Module *m, Function *function, Id pointee) {
    Id type = pointer_type(m, SpvStorageClassFunction, pointee);
    return emit(m, next_of(m, function->entry), SpvOpVariable, type,
                OPERANDS(SpvStorageClassFunction));
}

void redirect_uses(Module *m, Id id, Id value) {
    value = resolve(m, value);
    if (!value || value == id)
        malformed(m, "a value is missing, or is defined by itself");
    if (has_flag(m, id, FLAG_NON_UNIFORM))
        inherit_non_uniform(m, id, value);
    m->rows[id].replacement = value;
}

void declare_extension(Module *m, uint32_t capability, const char *extension) {
    bool has_capability = false, has_extension = false;
    for_each_inst (m, inst, m->sections[SECTION_CAPABILITIES])
        has_capability |= literal(m, inst, 0) == capability;
    for_each_inst (m, inst, m->sections[SECTION_EXTENSIONS])
        has_extension |= string_equals(m, inst, 0, extension);
    if (!has_capability)
        emit(m, m->sections[SECTION_CAPABILITIES], SpvOpCapability, 0, OPERANDS(capability));
    if (!has_extension) {
        IdList name = {0};
        push_string(m, &name, extension);
        emit(m, m->sections[SECTION_EXTENSIONS], SpvOpExtension, 0, list_operands(&name));
    }
}

void set_incoming(Module *m, Id phi, Id from, Id value, Id label) {
    for (uint32_t i = 0; i < operand_count(m, phi); i += 2) {
        if (operand(m, phi, i + 1) == from) {
            set_operand(m, phi, i, value);
            set_operand(m, phi, i + 1, label);
        }
    }
}
