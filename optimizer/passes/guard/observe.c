/* Makes each invocation count the values of the guardable words, in a table at a buffer address:
 *
 *     slot = table + hash(words) % slots
 *     if (atomicAdd(slot.count, 1) == 0)   slot.words = words
 *
 * The address is built from 32-bit halves, so that no 64-bit arithmetic is needed. */
#include "passes/guard/guard.h"

typedef struct Observer {
    Module *m;
    Id label; /* where code goes */
    Id uint;
} Observer;

static Id emit_arithmetic(const Observer *r, uint32_t op, Id a, uint32_t b) {
    return emit(r->m, r->label, op, r->uint, OPERANDS(a, make_uint(r->m, b)));
}

static Id emit_pointer(const Observer *r, Id slot_offset, uint32_t word) {
    Module *m = r->m;
    uint64_t address = m->options->report_address;
    Id low = emit_arithmetic(r, SpvOpIAdd, slot_offset, (uint32_t)address + 4 * word);
    Id halves = emit(m, r->label, SpvOpCompositeConstruct,
                     declare(m, SpvOpTypeVector, 0, OPERANDS(r->uint, 2)),
                     OPERANDS(low, make_uint(m, (uint32_t)(address >> 32))));
    return emit(m, r->label, SpvOpBitcast,
                pointer_type(m, SpvStorageClassPhysicalStorageBuffer, r->uint), OPERANDS(halves));
}

static Id emit_slot_offset(const Observer *r, const Id *words, uint32_t count) {
    Id hash = make_uint(r->m, 0);
    for (uint32_t i = 0; i < count; i++) {
        hash = emit(r->m, r->label, SpvOpBitwiseXor, r->uint, OPERANDS(hash, words[i]));
        hash = emit_arithmetic(r, SpvOpIMul, hash, 0x9E3779B1u);
        Id high = emit_arithmetic(r, SpvOpShiftRightLogical, hash, 15);
        hash = emit(r->m, r->label, SpvOpBitwiseXor, r->uint, OPERANDS(hash, high));
    }
    Id slot = emit_arithmetic(r, SpvOpUMod, hash, HONE_REPORT_WORDS / (1 + count));
    return emit_arithmetic(r, SpvOpIMul, slot, 4 * (1 + count));
}

/* Returns the count before. It stops at 2^31, well short of wrapping round. */
static Id emit_count(const Observer *r, Id counter, SpvScope scope_number) {
    Module *m = r->m;
    Id scope = make_uint(m, scope_number), relaxed = make_uint(m, SpvMemorySemanticsMaskNone);
    Id seen = emit(m, r->label, SpvOpAtomicLoad, r->uint, OPERANDS(counter, scope, relaxed));
    Id is_full = emit_arithmetic(r, SpvOpShiftRightLogical, seen, 31);
    Id step = emit_arithmetic(r, SpvOpBitwiseXor, is_full, 1);
    return emit(m, r->label, SpvOpAtomicIAdd, r->uint, OPERANDS(counter, scope, relaxed, step));
}

Id emit_observation(Module *m, const Guardable *guardable, Id label) {
    Id model = next_of(m, m->sections[SECTION_MEMORY_MODEL]);
    if (opcode(m, model) != SpvOpMemoryModel || operand_count(m, model) != 2)
        malformed(m, "it has no memory model");
    set_operand(m, model, 0, SpvAddressingModelPhysicalStorageBuffer64);
    declare_extension(m, SpvCapabilityPhysicalStorageBufferAddresses,
                      "SPV_KHR_physical_storage_buffer");
    bool is_vulkan_model = literal(m, model, 1) == SpvMemoryModelVulkan;

    Id after = make_block(m, guardable->entry), first = make_block(m, guardable->entry);
    Observer r = {m, label, type_of(m, make_uint(m, 0))};
    uint32_t count = guardable->found.word_count;
    Id words[HONE_MAX_UNIFORM_WORDS];
    for (uint32_t i = 0; i < count; i++)
        words[i] = emit_word(m, r.label, guardable, i);
    Id slot = emit_slot_offset(&r, words, count);
    Id before = emit_count(&r, emit_pointer(&r, slot, 0),
                           is_vulkan_model ? SpvScopeQueueFamily : SpvScopeDevice);
    Id type = bool_type(m, 1);
    Id is_first = emit(m, r.label, SpvOpIEqual, type, OPERANDS(before, make_uint(m, 0)));
    emit(m, r.label, SpvOpSelectionMerge, 0, OPERANDS(after, SpvSelectionControlMaskNone));
    emit(m, r.label, SpvOpBranchConditional, 0, OPERANDS(is_first, first, after));

    r.label = first;
    for (uint32_t i = 0; i < count; i++)
        emit(m, first, SpvOpStore, 0,
             OPERANDS(emit_pointer(&r, slot, 1 + i), words[i], SpvMemoryAccessAlignedMask, 4));
    emit(m, first, SpvOpBranch, 0, OPERANDS(after));
    m->outcome.has_changed = true;
    return after;
}
