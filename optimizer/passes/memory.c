/* A pointer's note is its latest load or store, and that access's note is how many writes came
 * before it. The walk is in structured order, so a write on any path from that access to this point
 * has been logged since, except round a loop, whose header logs a write to anything. */
#include "passes/memory.h"

#include "analysis/effects.h"

enum {
    MAX_WRITES_SKIPPED = 24,
    MAX_UNREAD = 16
};

void memory_enter_block(MemoryWalk *walk, const Block *block) {
    walk->block = block;
    walk->unread.count = 0;
    if (is_loop_header(block))
        push(walk->m, &walk->writes, 0);
}

static bool is_unwritten_since(MemoryWalk *walk, Id pointer, Id access) {
    Module *m = walk->m;
    uint32_t since = note(walk->notes, access);
    if (since == walk->writes.count || is_immutable(m, pointer))
        return true;
    if (walk->writes.count - since > MAX_WRITES_SKIPPED)
        return false;
    for (; since < walk->writes.count; since++)
        if (!walk->writes.items[since] || may_alias(m, walk->writes.items[since], pointer))
            return false;
    return true;
}

/* What `holder` is known to hold, as far as its part `pointer` goes; or 0. */
static Id known_value(MemoryWalk *walk, Id holder, Id pointer) {
    Module *m = walk->m;
    if (has_flag(m, holder, FLAG_TABLE))
        return operand(m, holder, 1);
    Id access = opcode(m, holder) == SpvOpLoad ? 0 : note(walk->notes, holder);
    if (!access || !is_in_block(m, access))
        return 0;
    Id value = opcode(m, access) == SpvOpStore ? operand(m, access, 1) : access;
    const Block *block = block_holding(m, walk->function, access);
    if (block != walk->block &&
        (!type_has_flag(m, value, FLAG_STORABLE) || !dominates(block, walk->block) ||
         !shares_loops_of(walk->function, walk->block, block)))
        return 0;
    return is_unwritten_since(walk, pointer, access) ? value : 0;
}

/* Not for a pointer that was itself loaded: its note is taken. */
static void remember(MemoryWalk *walk, Id pointer, Id access) {
    Module *m = walk->m;
    if (opcode(m, pointer) == SpvOpLoad)
        return;
    set_note(walk->notes, pointer, access);
    set_note(walk->notes, access, walk->writes.count);
}

static bool lowers_precision(const Module *m, Id load, Id earlier) {
    return opcode(m, earlier) == SpvOpLoad && has_flag(m, earlier, FLAG_RELAXED) &&
           !has_flag(m, load, FLAG_RELAXED);
}

/* A part of something that was loaded or stored whole is an extract. */
static bool extract_from_whole(MemoryWalk *walk, Id load, Id chain) {
    Module *m = walk->m;
    Id base = operand(m, chain, 0);
    uint32_t count = operand_count(m, chain), words[1 + MAX_PATH];
    if (count < 2 || count > MAX_PATH || !(words[0] = known_value(walk, base, chain)) ||
        !type_has_flag(m, words[0], FLAG_PLAIN) || lowers_precision(m, load, words[0]) ||
        !has_constant_indices(m, chain, 1, pointee_type(m, base)))
        return false;
    for (uint32_t i = 1; i < count; i++)
        words[i] = constant_index(m, operand(m, chain, i));
    rewrite(m, load, SpvOpCompositeExtract, (Operands){words, count});
    return true;
}

static void forget_reads_of(MemoryWalk *walk, Id pointer) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < walk->unread.count; i++)
        if (!may_alias(walk->m, operand(walk->m, walk->unread.items[i], 0), pointer))
            walk->unread.items[kept++] = walk->unread.items[i];
    walk->unread.count = kept;
}

/* Drivers fetch the parts of one that each use needs, and merge those fetches better themselves. */
static bool is_uniform_matrix(const Module *m, Id load) {
    return opcode(m, type_of(m, load)) == SpvOpTypeMatrix &&
           storage_class(m, operand(m, load, 0)) == SpvStorageClassUniform;
}

static void visit_load(MemoryWalk *walk, Id load) {
    Module *m = walk->m;
    Id pointer = operand(m, load, 0);
    if (!has_flag(m, load, FLAG_OTHER_DECORATION | FLAG_PINNED) && !is_uniform_matrix(m, load)) {
        Id value = known_value(walk, pointer, pointer);
        if (value && !lowers_precision(m, load, value)) {
            replace(m, load, value);
            record_fired(m, PASS_MEMORY);
            return;
        }
        if (is_access_chain(m, pointer) && extract_from_whole(walk, load, pointer)) {
            record_fired(m, PASS_MEMORY);
            return;
        }
    }
    if (walk->unread.count && !is_immutable(m, pointer))
        forget_reads_of(walk, pointer);
    remember(walk, pointer, load);
}

static void remove_overwritten_store(MemoryWalk *walk, Id store) {
    Module *m = walk->m;
    for (uint32_t i = 0; i < walk->unread.count; i++) {
        if (operand(m, walk->unread.items[i], 0) == operand(m, store, 0)) {
            remove_inst(m, walk->unread.items[i]);
            walk->unread.items[i] = store;
            record_fired(m, PASS_MEMORY);
            return;
        }
    }
    if (walk->unread.count == MAX_UNREAD)
        walk->unread.count = 0;
    push(m, &walk->unread, store);
}

static void visit_store(MemoryWalk *walk, Id store) {
    Module *m = walk->m;
    Id pointer = operand(m, store, 0);
    if (is_own_memory(m, pointer) && known_value(walk, pointer, pointer) == operand(m, store, 1)) {
        remove_inst(m, store);
        record_fired(m, PASS_MEMORY);
        return;
    }
    remove_overwritten_store(walk, store);
    push(m, &walk->writes, pointer);
    /* Under robust buffer access, a store past the end is dropped and a load there gives 0. */
    if (!is_buffer_storage(storage_class(m, pointer)) &&
        !is_tied_to_its_store(m, operand(m, store, 1)))
        remember(walk, pointer, store);
}

/* As a load and a store, a copy to or from a local variable is open to the other passes. */
static bool expand_copy(MemoryWalk *walk, Id copy) {
    Module *m = walk->m;
    Id target = operand(m, copy, 0), source = operand(m, copy, 1), type = pointee_type(m, source);
    if (operand_count(m, copy) != 2 || type != pointee_type(m, target) ||
        !has_flag(m, type, FLAG_PLAIN) ||
        (storage_class(m, target) != SpvStorageClassFunction &&
         storage_class(m, source) != SpvStorageClassFunction))
        return false;
    Id load = emit(m, copy, SpvOpLoad, type, OPERANDS(source));
    rewrite(m, copy, SpvOpStore, OPERANDS(target, load));
    return true;
}

void memory_visit(MemoryWalk *walk, Id inst) {
    Module *m = walk->m;
    if (opcode(m, inst) == SpvOpCopyMemory && expand_copy(walk, inst)) {
        record_fired(m, PASS_MEMORY);
        walk->unread.count = 0;
    }
    uint32_t op = opcode(m, inst);
    if (op == SpvOpLoad && is_plain_access(m, inst)) {
        visit_load(walk, inst);
    } else if (op == SpvOpStore && is_plain_access(m, inst)) {
        visit_store(walk, inst);
    } else if (may_write(m, inst)) {
        walk->unread.count = 0;
        push(m, &walk->writes, 0);
    } else if (op == SpvOpFunctionCall || op == SpvOpImageRead) {
        walk->unread.count = 0;
    }
}
