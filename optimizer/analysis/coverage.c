#include "analysis/coverage.h"

#include "analysis/pointers.h"
#include "analysis/uniformity.h"

enum {
    MAX_FILLED_SCALARS = 1 << 14
};

/* Notes on the stores that count, on their blocks' labels, and on the headers of their loops. */
enum {
    COUNTS = 1,
    BLOCK_COUNTS = 2,
    LOOP_COUNTS = 4
};

/* In scalars, counted through the whole variable. */
typedef struct Extent {
    uint32_t first, count;
} Extent;

typedef struct Tour {
    Execution *e;
    const Filling *filling;
    const Block *start, *goal;
    Notes *marks;
    bool is_shared;
    bool *is_missing; /* per scalar: it is wanted, and no store has set it yet */
    uint32_t missing_count;
    int64_t work_floor; /* of the module's work, where it gives up */
} Tour;

static void mark_stores(Tour *t) {
    Module *m = t->e->m;
    const Function *function = t->e->function;
    for (uint32_t i = 0; i < t->filling->store_count; i++) {
        const Block *block = block_holding(m, function, t->filling->stores[i]);
        set_note(t->marks, t->filling->stores[i], COUNTS);
        add_note_bits(t->marks, block->label, BLOCK_COUNTS);
        for (uint32_t at = block->loop; at != NONE; at = outer_loop(function, block), spend(m, 1)) {
            block = &function->blocks[at];
            add_note_bits(t->marks, block->label, LOOP_COUNTS);
        }
    }
}

static uint32_t offset_of_member(Module *m, Id type, uint32_t index) {
    if (opcode(m, type) != SpvOpTypeStruct)
        return index * scalar_count(m, member_type(m, type, index));
    uint32_t offset = 0;
    for (uint32_t member = 0; member < index; member++, spend(m, 1))
        offset += scalar_count(m, member_type(m, type, member));
    return offset;
}

/* Empty if an index is unknown or out of range. */
static Extent extent_of(Tour *t, Id store) {
    Module *m = t->e->m;
    Path path;
    if (!note(t->marks, store) || !trace_path(m, operand(m, store, 0), &path))
        return (Extent){0};
    Id type = pointee_type(m, path.base);
    uint32_t first = 0;
    for (uint32_t i = 0; i < path.count; i++) {
        uint64_t index;
        if (!value_now(t->e, path.indices[i], &index) || index >= member_count(m, type) ||
            index >> (width_of(m, (Scalar){path.indices[i], 0}) - 1))
            return (Extent){0};
        first += offset_of_member(m, type, (uint32_t)index);
        type = member_type(m, type, (uint32_t)index);
    }
    return (Extent){first, scalar_count(m, type)};
}

static void set_missing(Tour *t, Extent extent, bool is_missing) {
    spend(t->e->m, extent.count / 16);
    for (uint32_t i = extent.first; i < extent.first + extent.count; i++) {
        t->missing_count += (uint32_t)(is_missing - t->is_missing[i]);
        t->is_missing[i] = is_missing;
    }
}

/* Wants all that these indices may lead to, in a part that has this type and starts at `first`. */
static void want_parts(Tour *t, Id type, uint32_t first, const Id *indices, uint32_t count) {
    Module *m = t->e->m;
    uint32_t members = member_count(m, type), only = count ? constant_index(m, *indices) : NONE;
    spend(m, 1);
    if (!count || !members || m->work_left <= t->work_floor) {
        set_missing(t, (Extent){first, scalar_count(m, type)}, true);
        return;
    }
    uint32_t start = only < members ? only : 0, end = only < members ? only + 1 : members;
    for (uint32_t i = start; i < end; i++)
        want_parts(t, member_type(m, type, i), first + offset_of_member(m, type, i), indices + 1,
                   count - 1);
}

static void want_what_is_read(Tour *t, Id type, const IdList *loads) {
    Module *m = t->e->m;
    for (uint32_t i = 0; i < loads->count && t->missing_count < scalar_count(m, type); i++) {
        Path path;
        bool is_traced = trace_path(m, operand(m, loads->items[i], 0), &path);
        want_parts(t, type, 0, path.indices, is_traced ? path.count : 0);
    }
}

/* Both arms of an if/else may write one place. Neither is entered, so their phis must have been
 * forgotten: an earlier round may have left them values. */
static void mark_common_stores(Tour *t, const Block *header) {
    Module *m = t->e->m;
    const Block *blocks = t->e->function->blocks;
    if (header->successor_count != 2 || is_loop_header(header) ||
        header->successors[0] == header->merge || header->successors[1] == header->merge)
        return;
    for_each_inst (m, store, blocks[header->successors[0]].label) {
        Extent one = extent_of(t, store);
        if (!one.count || m->work_left <= t->work_floor)
            continue;
        for_each_inst (m, other_store, blocks[header->successors[1]].label) {
            Extent other = extent_of(t, other_store);
            spend(m, 1);
            if (one.first == other.first && one.count == other.count)
                set_missing(t, one, false);
        }
    }
}

/* Whether the construct holds neither end of the tour, and is left only through its merge block. */
static bool can_skip(Tour *t, const Block *header) {
    const Function *function = t->e->function;
    /* A selection's header has run already. */
    if (construct_contains(header, t->goal) ||
        (construct_contains(header, t->start) && (header != t->start || is_loop_header(header))))
        return false;
    spend(t->e->m, header->merge - header->position);
    for (const Block *block = header; block != &function->blocks[header->merge]; block++) {
        if (block->is_reachable && !block->successor_count)
            return false;
        for_each_successor (function, next, block)
            if (next->position != header->merge && !construct_contains(header, next))
                return false;
    }
    return true;
}

/* Returns the merge block. The phis up to there become unknown. */
static const Block *skip_construct(Tour *t, const Block *header) {
    const Block *merge = &t->e->function->blocks[header->merge];
    for (const Block *block = header + !is_loop_header(header); block <= merge; block++)
        forget_phis(t->e, block);
    return merge;
}

/* The successor on the way to the goal, if from the other one there is no way but by the start. */
static const Block *only_way_on(Tour *t, const Block *block) {
    Module *m = t->e->m;
    const Function *function = t->e->function;
    for (uint32_t side = 0; side < 2 && block->successor_count == 2; side++) {
        const Block *next = &function->blocks[block->successors[side]];
        uint32_t loop = block->loop;
        if (loop != NONE && block->successors[!side] == function->blocks[loop].merge)
            loop = outer_loop(function, &function->blocks[loop]);
        if (next->predecessor_count == 1 && dominates(next, t->goal) &&
            (loop == NONE || construct_contains(&function->blocks[loop], t->start)) &&
            (!t->is_shared ||
             is_dynamically_uniform(m, function, operand(m, terminator_of(m, block->label), 0),
                                    block)))
            return next;
    }
    return NULL;
}

/* Where control is sure to go on the way to the goal, or NULL. */
static const Block *next_block(Tour *t, const Block *block) {
    Module *m = t->e->m;
    const Block *blocks = t->e->function->blocks, *next = NULL;
    Id branch = terminator_of(m, block->label);
    uint64_t condition;
    if (is_loop_header(block) && !(note(t->marks, block->label) & LOOP_COUNTS) &&
        can_skip(t, block))
        return skip_construct(t, block);
    if (block->successor_count == 1)
        next = &blocks[block->successors[0]];
    else if (opcode(m, branch) == SpvOpBranchConditional &&
             value_now(t->e, operand(m, branch, 0), &condition))
        next = block_of(m, t->e->function, operand(m, branch, condition ? 1 : 2));
    else
        next = only_way_on(t, block);
    if (next) {
        take_edge(t->e, block, next);
        return next;
    }
    uint32_t at = block->merge != NONE ? block->position : block->header;
    for (; at != NONE && m->work_left > t->work_floor; at = blocks[at].header) {
        spend(m, 1);
        if (!can_skip(t, &blocks[at]))
            continue;
        const Block *merge = skip_construct(t, &blocks[at]);
        if (at == block->position)
            mark_common_stores(t, block);
        return merge;
    }
    return NULL;
}

static bool run_to_goal(Tour *t) {
    Module *m = t->e->m;
    forget_all_phis(t->e);
    Id inst = t->filling->start;
    for (const Block *block = t->start; block && m->work_left > t->work_floor;) {
        bool matters =
            block == t->start || block == t->goal || note(t->marks, block->label) & BLOCK_COUNTS;
        spend(m, 1);
        while (matters && (inst = next_of(m, inst)) != block->label) {
            spend(m, 1);
            if (inst == t->filling->goal || inst == t->filling->start)
                return inst == t->filling->goal;
            set_missing(t, extent_of(t, inst), false);
            if (!t->missing_count && !t->is_shared)
                return true;
        }
        block = next_block(t, block);
        inst = block ? block->label : 0;
    }
    return false;
}

bool is_filled(Execution *e, const Filling *filling) {
    Module *m = e->m;
    const uint32_t *size = m->input.workgroup_size;
    Id type = pointee_type(m, filling->variable);
    uint32_t scalars = scalar_count(m, type), ids[LOCAL_ID_COUNT];
    bool is_shared = storage_class(m, filling->variable) == SpvStorageClassWorkgroup;
    if (scalars > MAX_FILLED_SCALARS || (is_shared && !size[LOCAL_INDEX]))
        return false;
    Id start = is_in_block(m, filling->start) ? parent_of(m, filling->start) : filling->start;
    Scope scope = enter_scope(m);
    Tour t = {e,
              filling,
              block_of(m, e->function, start),
              block_holding(m, e->function, filling->goal),
              open_notes(m),
              is_shared,
              scratch_array(m, bool, scalars),
              .work_floor = m->work_left - filling->work};
    mark_stores(&t);
    if (filling->loads)
        want_what_is_read(&t, type, filling->loads);
    else
        set_missing(&t, (Extent){0, scalars}, true);
    bool arrives = true;
    e->local_ids = is_shared ? ids : NULL;
    for (uint32_t i = 0; arrives && i < (is_shared ? size[LOCAL_INDEX] : 1); i++) {
        if (is_shared) {
            ids[LOCAL_X] = i % size[LOCAL_X];
            ids[LOCAL_Y] = i / size[LOCAL_X] % size[LOCAL_Y];
            ids[LOCAL_Z] = i / size[LOCAL_X] / size[LOCAL_Y];
            ids[LOCAL_INDEX] = i;
        }
        arrives = run_to_goal(&t);
    }
    e->local_ids = NULL;
    leave_scope(m, scope);
    return arrives && !t.missing_count;
}
