/* A local array or struct that only ever receives the matching parts of other memory is a copy of
 * it. Its reads go to that source instead, where nothing can have written the source since. No read
 * may meet a part that was never copied. The stores are left for dead-code removal. */
#include "analysis/effects.h"
#include "analysis/locals.h"
#include "analysis/uniformity.h"
#include "analysis/unset.h"
#include "cloning/reload.h"
#include "passes/passes.h"

enum {
    MAX_NESTING = 6
};

typedef struct Copies {
    Module *m;
    Function *function;
    Locals locals;
    Notes *times; /* each instruction's place in the function's order */
    IdList writes;
    Execution execution;
} Copies;

typedef struct Copy {
    const Local *local;
    Origin source;
    Id offset;            /* if element i is the source's element offset + i */
    const Block *block;   /* if one run of one block does all the copying */
    uint32_t last_store;  /* a time */
    uint32_t from, until; /* the times between which the source must not change */
} Copy;

/* In copy[i] = source[offset + i], makes the source's index i and returns the offset; or 0. */
static Id take_offset(const Module *m, Path *source, const Path *target) {
    if (!target->count || source->count < target->count || is_constant(m, target->indices[0]))
        return 0;
    Id *index = &source->indices[source->count - target->count], sum = *index;
    if (sum & LITERAL_INDEX || opcode(m, sum) != SpvOpIAdd || shape_of(m, sum).width != 32)
        return 0;
    for (uint32_t side = 0; side < 2; side++) {
        if (operand(m, sum, side) == target->indices[0]) {
            *index = target->indices[0];
            return operand(m, sum, 1 - side);
        }
    }
    return 0;
}

static bool find_source(Copies *c, Copy *copy) {
    Module *m = c->m;
    bool is_at_once = true;
    for_each_use (store, &c->locals, copy->local) {
        if (opcode(m, store) != SpvOpStore)
            continue;
        Path target;
        Origin part;
        if (!trace_path(m, operand(m, store, 0), &target) ||
            !find_origin(m, c->times, operand(m, store, 1), &part))
            return false;
        Id offset = take_offset(m, &part.path, &target);
        if ((copy->source.load && offset != copy->offset) ||
            !add_part(m, c->times, &copy->source, part, target.indices, target.count))
            return false;
        copy->offset = offset;
        const Block *block = block_holding(m, c->function, store);
        is_at_once &= !copy->block || copy->block == block;
        for (uint32_t i = 0; i < target.count; i++)
            is_at_once &= is_constant(m, target.indices[i]);
        copy->block = block;
        copy->last_store = note(c->times, store);
    }
    copy->block = is_at_once ? copy->block : NULL;
    copy->from = note(c->times, copy->source.load);
    return copy->source.load && copy->source.path.base != copy->local->variable;
}

/* Whether the types differ only in layout. With `may_be_longer`, so may the source's arrays. */
static bool have_same_parts(Module *m, Id copy, Id source, bool may_be_longer, uint32_t depth) {
    if (copy == source)
        return true;
    uint32_t op = opcode(m, copy);
    bool is_array = op == SpvOpTypeArray;
    bool lengths_fit =
        op == opcode(m, source) &&
        (is_array ? operand(m, copy, 1) == operand(m, source, 1)
                  : op == SpvOpTypeStruct && member_count(m, copy) == member_count(m, source));
    if (is_array && may_be_longer)
        lengths_fit |=
            opcode(m, source) == SpvOpTypeRuntimeArray ||
            (opcode(m, source) == op && member_count(m, copy) - 1 < member_count(m, source));
    if (!depth || !lengths_fit)
        return false;
    for (uint32_t i = 0; i < (is_array ? 1 : member_count(m, copy)); i++) {
        spend(m, 1);
        if (!have_same_parts(m, member_type(m, copy, i), member_type(m, source, i), may_be_longer,
                             depth - 1))
            return false;
    }
    return true;
}

/* Front ends compute an address anew in each iteration of a copying loop. Moves what is the same in
 * all of them ahead of the outermost loop. Returns whether the value is now outside loops. */
static bool hoist_out_of_loops(Copies *c, Id value, uint32_t depth) {
    Module *m = c->m;
    const Block *loop = is_in_block(m, value) ? block_holding(m, c->function, value) : NULL;
    if (!loop || loop->loop == NONE)
        return true;
    loop = &c->function->blocks[loop->loop];
    for (; outer_loop(c->function, loop) != NONE; spend(m, 1))
        loop = &c->function->blocks[outer_loop(c->function, loop)];
    if (!depth || !can_speculate(m, value) ||
        (opcode(m, value) == SpvOpLoad && !is_immutable(m, operand(m, value, 0))))
        return false;
    Id before = c->function->blocks[loop->dominator].label;
    if (c->function->blocks[loop->dominator].loop != NONE)
        return false;
    for_each_id_operand (m, i, value)
        if (!hoist_out_of_loops(c, operand(m, value, i), depth - 1))
            return false;
    set_note(c->times, value, note(c->times, terminator_of(m, before)));
    move_before(m, end_of_body(m, before), value);
    return true;
}

/* Whether a value is computed at most once, and before `block`. */
static bool is_fixed_before(Copies *c, Id value, const Block *block, Id read) {
    if (value & LITERAL_INDEX || !is_in_block(c->m, value))
        return true;
    return hoist_out_of_loops(c, value, MAX_NESTING) &&
           dominates(block_holding(c->m, c->function, value), block) &&
           note(c->times, value) < note(c->times, read);
}

/* Widens the span to the loops around `block`, up to one that contains `repeated`. */
static void cover_loops(Copies *c, Copy *copy, const Block *block, const Block *repeated) {
    const Block *blocks = c->function->blocks;
    for (uint32_t loop = block->loop; loop != NONE; loop = outer_loop(c->function, &blocks[loop])) {
        if (repeated && construct_contains(&blocks[loop], repeated))
            return;
        spend(c->m, 1);
        uint32_t start = note(c->times, blocks[loop].label);
        uint32_t end = note(c->times, blocks[blocks[loop].merge].label);
        copy->from = start < copy->from ? start : copy->from;
        copy->until = end > copy->until ? end : copy->until;
    }
}

static bool find_place_of(Module *m, const Copy *copy, Id read, Origin *place) {
    Path own;
    *place = copy->source;
    return trace_path(m, operand(m, read, 0), &own) &&
           (!copy->offset || (own.count && shape_of(m, own.indices[0]).width == 32)) &&
           extend_path(&place->path, own.indices, own.count);
}

static bool is_uniform_index(Copies *c, Id index, const Block *block) {
    return index & LITERAL_INDEX || is_dynamically_uniform(c->m, c->function, index, block);
}

/* Vulkan allows push constants and descriptors only uniform indices, and drivers rely on it. */
static bool may_index(Copies *c, const Copy *copy, const Origin *place, const Block *block) {
    const Path *path = &place->path;
    if (is_descriptor_array(c->m, path->base))
        return copy->source.path.count &&
               (is_read_non_uniformly(c->m, place) || is_uniform_index(c, path->indices[0], block));
    if (storage_class(c->m, path->base) != SpvStorageClassPushConstant)
        return true;
    for (uint32_t i = 0; i < path->count; i++)
        if (!is_uniform_index(c, path->indices[i], block))
            return false;
    return is_uniform_index(c, copy->offset, block);
}

/* An index that is uniform in a loop need not be so after it, and some drivers miss that. */
static bool leaves_loop_of_index(Copies *c, const Copy *copy, const Block *block) {
    const Path *path = &copy->source.path;
    for (uint32_t i = 0; i < path->count; i++)
        if (!(path->indices[i] & LITERAL_INDEX) && is_in_block(c->m, path->indices[i]) &&
            !shares_loops_of(c->function, block,
                             block_holding(c->m, c->function, path->indices[i])))
            return true;
    return false;
}

static bool can_move_read(Copies *c, Copy *copy, Id read) {
    Module *m = c->m;
    Origin place;
    if (!find_place_of(m, copy, read, &place))
        return false;
    Id type = type_at(m, &place.path);
    if (!can_load_part(m, place.load, type) ||
        (type != type_of(m, read) &&
         (m->input.version < SPIRV_1_4 ||
          !have_same_parts(m, type_of(m, read), type, false, MAX_NESTING))))
        return false;

    const Block *block = block_holding(m, c->function, read);
    if (!may_index(c, copy, &place, block))
        return false;
    const Block *loaded_in = block_holding(m, c->function, copy->source.load);
    copy->until = note(c->times, read) > copy->until ? note(c->times, read) : copy->until;
    if (copy->block && dominates(copy->block, block) && note(c->times, read) > copy->last_store) {
        cover_loops(c, copy, block, loaded_in);
        return !leaves_loop_of_index(c, copy, block);
    }
    /* A test may be all that keeps a null address or an unbound descriptor from being read. */
    const Block *tested_in = loaded_in;
    for (uint32_t loop = tested_in->loop;
         loop != NONE && !construct_contains(&c->function->blocks[loop], block);
         loop = outer_loop(c->function, tested_in))
        tested_in = &c->function->blocks[loop];
    if (!dominates(tested_in, block) ||
        storage_class(m, place.path.base) == SpvStorageClassPhysicalStorageBuffer)
        return false;
    /* What is read may have been copied in any earlier iteration, so the address must not vary. */
    cover_loops(c, copy, block, NULL);
    cover_loops(c, copy, loaded_in, NULL);
    const Path *path = &copy->source.path;
    bool is_fixed = is_fixed_before(c, path->base, block, read) &&
                    is_fixed_before(c, copy->offset, block, read);
    for (uint32_t i = 0; i < path->count; i++)
        is_fixed &= is_fixed_before(c, path->indices[i], block, read);
    return is_fixed;
}

static uint32_t first_write_from(const Copies *c, uint32_t time) {
    uint32_t low = 0, high = c->writes.count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (note(c->times, c->writes.items[middle]) < time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool may_change(Copies *c, const Copy *copy) {
    Module *m = c->m;
    Id base = copy->source.path.base, pointer = operand(m, copy->source.load, 0);
    if (is_immutable(m, base) || is_read_only_and_restricted(m, pointer))
        return false;
    /* The load's own pointer will do only if it covers the whole source. */
    Path loaded;
    if (!trace_path(m, pointer, &loaded) || loaded.count > copy->source.path.count)
        pointer = base;
    for (uint32_t at = first_write_from(c, copy->from); at < c->writes.count; at++) {
        Id write = c->writes.items[at];
        if (note(c->times, write) >= copy->until)
            break;
        spend(m, 1);
        if (may_overwrite(m, write, pointer))
            return true;
    }
    return false;
}

/* Inputs and outputs are slow to index, and other kinds of memory have rules of their own. */
static bool is_good_source(uint32_t storage) {
    return is_buffer_storage(storage) || storage == SpvStorageClassPushConstant ||
           storage == SpvStorageClassWorkgroup || storage == SpvStorageClassPrivate ||
           storage == SpvStorageClassFunction;
}

static void move_read(Copies *c, const Copy *copy, Id read) {
    Module *m = c->m;
    Origin place;
    find_place_of(m, copy, read, &place);
    if (copy->offset) {
        Id *index = &place.path.indices[copy->source.path.count];
        *index = emit(m, read, SpvOpIAdd, type_of(m, *index), OPERANDS(copy->offset, *index));
    }
    Id value = emit_load(m, read, &place);
    set_note(c->times, value, note(c->times, read));
    if (type_of(m, value) == type_of(m, read))
        replace(m, read, value);
    else
        rewrite(m, read, SpvOpCopyLogical, OPERANDS(value));
}

static bool eliminate(Copies *c, const Local *local) {
    Module *m = c->m;
    Copy copy = {.local = local};
    if (local->escapes || operand_count(m, local->variable) > 1 || vector_length(m, local->type) ||
        !member_type(m, local->type, 0) || !has_flag(m, local->type, FLAG_STORABLE) ||
        !find_source(c, &copy) || !is_good_source(storage_class(m, copy.source.path.base)) ||
        !have_same_parts(m, local->type, type_at(m, &copy.source.path), true, MAX_NESTING))
        return false;
    for_each_use (use, &c->locals, local)
        if (opcode(m, use) == SpvOpLoad && !can_move_read(c, &copy, use))
            return false;
    if (!copy.until || may_change(c, &copy) || !is_set_where_read(&c->execution, &c->locals, local))
        return false;
    for_each_use (use, &c->locals, local)
        if (opcode(m, use) == SpvOpLoad)
            move_read(c, &copy, use);
    /* Under constant indices, a driver would have loaded only what is read. */
    if (local->has_dynamic_index &&
        scalar_count(m, local->type) > m->outcome.savings.copied_scalars)
        m->outcome.savings.copied_scalars = scalar_count(m, local->type);
    return true;
}

bool eliminate_copies(Module *m, Function *function, const Locals *locals) {
    Copies c = {.m = m, .function = function, .locals = *locals};
    if (!is_enabled(m, PASS_COPIES) || !locals->count)
        return false;
    uint32_t time = 0;
    c.times = open_notes(m);
    c.execution = start_execution(m, function, true);
    for_each_block (m, block, function) {
        set_note(c.times, block->label, ++time);
        for_each_inst (m, inst, block->label) {
            set_note(c.times, inst, ++time);
            if (may_write(m, inst))
                push(m, &c.writes, inst);
        }
    }
    bool changed = false;
    for (uint32_t i = 0; i < c.locals.count; i++)
        changed |= eliminate(&c, &c.locals.items[i]);
    if (changed)
        record_fired(m, PASS_COPIES);
    return changed;
}
