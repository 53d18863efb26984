/* Where pointers point. */
#ifndef HONE_POINTERS_H
#define HONE_POINTERS_H

#include "core/constants.h"

enum {
    MAX_PATH = 12
};

/* A pointer as the value that its access chains start from, and their indices. */
typedef struct Path {
    Id base;
    uint32_t count;
    Id indices[MAX_PATH];
} Path;

static inline bool is_access_chain(const Module *m, Id inst) {
    return opcode(m, inst) == SpvOpAccessChain || opcode(m, inst) == SpvOpInBoundsAccessChain;
}

/* Fails if the path is too long. */
INTERNAL bool trace_path(const Module *m, Id pointer, Path *path);

/* What the pointer's chains start from. Unless that is an OpVariable, it could point anywhere. */
INTERNAL Id base_of(const Module *m, Id pointer);

/* Whether every index from `first` on is a constant within the bounds of `type` and its members. */
INTERNAL bool has_constant_indices(const Module *m, Id chain, uint32_t first, Id type);

INTERNAL bool may_be_volatile(const Module *m, Id pointer);

/* An OpLoad or OpStore of just what its pointer's type says: not volatile, and no part of
 * synchronization. */
static inline bool is_plain_access(const Module *m, Id access) {
    uint32_t hints = SpvMemoryAccessAlignedMask | SpvMemoryAccessNontemporalMask;
    return !(literal(m, access, opcode(m, access) == SpvOpLoad ? 1 : 2) & ~hints) &&
           !is_untyped_pointer(m, operand(m, access, 0)) &&
           !(m->input.has_volatile && may_be_volatile(m, operand(m, access, 0)));
}

/* A conversion with a rounding mode may be used by stores only. */
static inline bool is_tied_to_its_store(const Module *m, Id value) {
    return opcode(m, value) == SpvOpFConvert && has_flag(m, value, FLAG_OTHER_DECORATION);
}

/* Descriptors and addresses: two may name the same bytes, and accesses may be bounds-checked. */
static inline bool is_buffer_storage(uint32_t storage) {
    return storage == SpvStorageClassStorageBuffer || storage == SpvStorageClassUniform ||
           storage == SpvStorageClassPhysicalStorageBuffer;
}

/* Such an array is not memory: it is never loaded whole, and an index into it must be uniform among
 * the invocations that use it, or be decorated NonUniform. */
INTERNAL bool is_descriptor_array(const Module *m, Id pointer);

/* Whether it is a chain that does so at run time. Its index may be uniform in its own block only.
 */
INTERNAL bool picks_descriptor(const Module *m, Id chain);

static inline bool is_own_memory(const Module *m, Id pointer) {
    return storage_class(m, pointer) == SpvStorageClassFunction ||
           storage_class(m, pointer) == SpvStorageClassPrivate;
}

/* Whether nothing can write there while the shader runs. Plain accesses only. */
INTERNAL bool is_immutable(const Module *m, Id pointer);

/* Whether it is a buffer that is declared both read-only and free of aliases. */
INTERNAL bool is_read_only_and_restricted(Module *m, Id pointer);

INTERNAL bool may_alias(Module *m, Id a, Id b);

#endif
