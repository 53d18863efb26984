/* Makes invocations count the values of the guardable words, in a table at a buffer address:
 *
 *     slot = table + hash(words) % slots
 *     if (atomicAdd(slot.count, 1) == 0)   slot.words = words
 *
 * With sampling, that stands behind a test that few invocations pass:
 *
 *     if (hash(invocation) is small && (table = *sampling_address) != 0)
 *
 * Addresses are built from 32-bit halves, so that no 64-bit arithmetic is needed. */
#include "analysis/positions.h"
#include "core/operands.h"
#include "passes/guard/guard.h"

#define GOLDEN_RATIO 0x9E3779B1u /* multiplying by it spreads numbers evenly over the high bits */

enum {
    /* One in two to these powers counts. A draw has far fewer vertices than pixels. */
    SAMPLING_BITS = 10,
    VERTEX_SAMPLING_BITS = 6,
    AXIS_STRIDE = 4099 /* a prime, so that rows are not sampled alike */
};

typedef struct Observer {
    Module *m;
    const Guardable *guardable;
    Id label; /* where code goes */
    Id uint;
} Observer;

typedef struct Address {
    Id low, high;
} Address;

static Id emit_arithmetic(const Observer *o, uint32_t op, Id a, uint32_t b) {
    return emit(o->m, o->label, op, o->uint, OPERANDS(a, make_uint(o->m, b)));
}

static Id emit_comparison(const Observer *o, uint32_t op, Id a, uint32_t b) {
    Id type = bool_type(o->m, 1);
    return emit(o->m, o->label, op, type, OPERANDS(a, make_uint(o->m, b)));
}

/* Goes on in the arm where `condition` holds. Returns the block where both ways meet. */
static Id begin_if(Observer *o, Id condition) {
    Module *m = o->m;
    Id after = make_block(m, o->guardable->entry), arm = make_block(m, o->guardable->entry);
    emit(m, o->label, SpvOpSelectionMerge, 0, OPERANDS(after, SpvSelectionControlMaskNone));
    emit(m, o->label, SpvOpBranchConditional, 0, OPERANDS(condition, arm, after));
    o->label = arm;
    return after;
}

static void end_if(Observer *o, Id after) {
    emit(o->m, o->label, SpvOpBranch, 0, OPERANDS(after));
    o->label = after;
}

static Address constant_address(Module *m, uint64_t address) {
    Id low = make_uint(m, (uint32_t)address);
    return (Address){low, make_uint(m, (uint32_t)(address >> 32))};
}

/* Alignment rules out a carry. */
static Id emit_pointer(const Observer *o, Address base, uint32_t word) {
    Module *m = o->m;
    Id low = emit_arithmetic(o, SpvOpIAdd, base.low, 4 * word);
    Id pair = declare(m, SpvOpTypeVector, 0, OPERANDS(o->uint, 2));
    Id halves = emit(m, o->label, SpvOpCompositeConstruct, pair, OPERANDS(low, base.high));
    return emit(m, o->label, SpvOpBitcast,
                pointer_type(m, SpvStorageClassPhysicalStorageBuffer, o->uint), OPERANDS(halves));
}

static Address emit_slot(const Observer *o, Address table, const Id *words, uint32_t count) {
    Id hash = make_uint(o->m, 0);
    for (uint32_t i = 0; i < count; i++) {
        hash = emit(o->m, o->label, SpvOpBitwiseXor, o->uint, OPERANDS(hash, words[i]));
        hash = emit_arithmetic(o, SpvOpIMul, hash, GOLDEN_RATIO);
        Id high = emit_arithmetic(o, SpvOpShiftRightLogical, hash, 15);
        hash = emit(o->m, o->label, SpvOpBitwiseXor, o->uint, OPERANDS(hash, high));
    }
    Id slot = emit_arithmetic(o, SpvOpUMod, hash, HONE_REPORT_WORDS / (1 + count));
    Id offset = emit_arithmetic(o, SpvOpIMul, slot, 4 * (1 + count));
    table.low = emit(o->m, o->label, SpvOpIAdd, o->uint, OPERANDS(table.low, offset));
    return table;
}

static Id memory_model_of(const Module *m) {
    return next_of(m, m->sections[SECTION_MEMORY_MODEL]);
}

/* Returns the count before. It stops at 2^31, well short of wrapping round. */
static Id emit_count(const Observer *o, Id counter) {
    Module *m = o->m;
    bool is_vulkan_model = literal(m, memory_model_of(m), 1) == SpvMemoryModelVulkan;
    Id scope = make_uint(m, is_vulkan_model ? SpvScopeQueueFamily : SpvScopeDevice);
    Id relaxed = make_uint(m, SpvMemorySemanticsMaskNone);
    Id seen = emit(m, o->label, SpvOpAtomicLoad, o->uint, OPERANDS(counter, scope, relaxed));
    Id is_full = emit_arithmetic(o, SpvOpShiftRightLogical, seen, 31);
    Id step = emit_arithmetic(o, SpvOpBitwiseXor, is_full, 1);
    return emit(m, o->label, SpvOpAtomicIAdd, o->uint, OPERANDS(counter, scope, relaxed, step));
}

static void emit_counting(Observer *o, Address table) {
    Module *m = o->m;
    uint32_t count = o->guardable->found.word_count;
    Id *words = scratch_array(m, Id, count);
    for (uint32_t i = 0; i < count; i++)
        words[i] = emit_word(m, o->label, o->guardable, i);
    Address slot = emit_slot(o, table, words, count);
    Id before = emit_count(o, emit_pointer(o, slot, 0));
    Id after = begin_if(o, emit_comparison(o, SpvOpIEqual, before, 0));
    for (uint32_t i = 0; i < count; i++)
        emit(m, o->label, SpvOpStore, 0,
             OPERANDS(emit_pointer(o, slot, 1 + i), words[i], SpvMemoryAccessAlignedMask, 4));
    end_if(o, after);
}

static Id declare_input(Module *m, SpvBuiltIn built_in, Id type) {
    for_each_inst (m, decoration, m->sections[SECTION_DECORATIONS]) {
        if (decorated_built_in(m, decoration) != built_in)
            continue;
        if (opcode(m, operand(m, decoration, 0)) != SpvOpVariable)
            unsupported(m, "the invocation's id is not a variable of its own");
        return operand(m, decoration, 0);
    }
    Id pointer = pointer_type(m, SpvStorageClassInput, type);
    Id variable = emit(m, m->sections[SECTION_GLOBALS], SpvOpVariable, pointer,
                       OPERANDS(SpvStorageClassInput));
    attach_annotation(m, emit(m, m->sections[SECTION_DECORATIONS], SpvOpDecorate, 0,
                              OPERANDS(variable, SpvDecorationBuiltIn, built_in)));
    return variable;
}

static void add_to_interface(Module *m, Id entry_point, Id variable) {
    for_each_id_operand (m, i, entry_point)
        if (operand(m, entry_point, i) == variable)
            return;
    IdList words = copy_operands(m, entry_point, 0);
    push(m, &words, variable);
    rewrite(m, entry_point, SpvOpEntryPoint, list_operands(&words));
    m->rows[entry_point].id_mask = decode_operands(m, entry_point, 1);
}

/* The input that tells a stage's invocations apart. */
static Id id_variable(const Observer *o, uint32_t model) {
    Module *m = o->m;
    if (model == SpvExecutionModelVertex)
        return declare_input(m, SpvBuiltInVertexIndex, o->uint);
    if (model == SpvExecutionModelGLCompute)
        return declare_input(m, SpvBuiltInGlobalInvocationId,
                             declare(m, SpvOpTypeVector, 0, OPERANDS(o->uint, 3)));
    Id real = declare(m, SpvOpTypeFloat, 0, OPERANDS(32));
    return declare_input(m, SpvBuiltInFragCoord, declare(m, SpvOpTypeVector, 0, OPERANDS(real, 4)));
}

static Id emit_coordinate(const Observer *o, Id id, uint32_t axis) {
    Module *m = o->m;
    Id type = member_type(m, type_of(m, id), axis);
    Id lane = emit(m, o->label, SpvOpCompositeExtract, type, OPERANDS(id, axis));
    if (shape_of_type(m, type).kind == KIND_FLOAT)
        return emit(m, o->label, SpvOpConvertFToU, o->uint, OPERANDS(lane));
    return lane;
}

/* Invocation 0 always is, so that the smallest dispatch is seen. */
static Id emit_is_sampled(const Observer *o) {
    Module *m = o->m;
    Id entry_point = next_of(m, m->sections[SECTION_ENTRY_POINTS]);
    uint32_t model = literal(m, entry_point, 0);
    Id variable = id_variable(o, model);
    add_to_interface(m, entry_point, variable);
    Id id = emit(m, o->label, SpvOpLoad, pointee_type(m, variable), OPERANDS(variable));
    Id number = id;
    if (model != SpvExecutionModelVertex) {
        uint32_t axis = model == SpvExecutionModelFragment ? 1 : 2;
        number = emit_coordinate(o, id, axis);
        while (axis-- > 0) {
            Id above = emit_arithmetic(o, SpvOpIMul, number, AXIS_STRIDE);
            number = emit(m, o->label, SpvOpIAdd, o->uint,
                          OPERANDS(above, emit_coordinate(o, id, axis)));
        }
    }
    uint32_t bits = model == SpvExecutionModelVertex ? VERTEX_SAMPLING_BITS : SAMPLING_BITS;
    Id hash = emit_arithmetic(o, SpvOpIMul, number, GOLDEN_RATIO);
    return emit_comparison(o, SpvOpULessThan, hash, 1u << (32 - bits));
}

static Id emit_half(const Observer *o, Address address, uint32_t word) {
    return emit(o->m, o->label, SpvOpLoad, o->uint,
                OPERANDS(emit_pointer(o, address, word), SpvMemoryAccessAlignedMask, 4));
}

static void emit_sampling(Observer *o) {
    Module *m = o->m;
    Id after_sampling = begin_if(o, emit_is_sampled(o));
    Address holder = constant_address(m, m->options->sampling_address);
    Id low = emit_half(o, holder, 0);
    Address table = {low, emit_half(o, holder, 1)};
    Id either = emit(m, o->label, SpvOpBitwiseOr, o->uint, OPERANDS(table.low, table.high));
    Id after_counting = begin_if(o, emit_comparison(o, SpvOpINotEqual, either, 0));
    emit_counting(o, table);
    end_if(o, after_counting);
    end_if(o, after_sampling);
}

Id emit_observation(Module *m, const Guardable *guardable, Id label) {
    Id model = memory_model_of(m);
    if (opcode(m, model) != SpvOpMemoryModel || operand_count(m, model) != 2)
        malformed(m, "it has no memory model");
    set_operand(m, model, 0, SpvAddressingModelPhysicalStorageBuffer64);
    declare_extension(m, SpvCapabilityPhysicalStorageBufferAddresses,
                      "SPV_KHR_physical_storage_buffer");
    Observer observer = {m, guardable, label, type_of(m, make_uint(m, 0))};
    if (m->options->sampling_address)
        emit_sampling(&observer);
    else
        emit_counting(&observer, constant_address(m, m->options->report_address));
    m->outcome.has_changed = true;
    return observer.label;
}
