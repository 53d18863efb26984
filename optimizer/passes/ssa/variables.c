/* Promotes local variables to values: phis go on the iterated dominance frontier of the stores,
 * and a walk of the dominator tree gives each load the value that reaches it. An access with
 * constant indices becomes an extract or an insert. */
#include "analysis/unset.h"
#include "passes/passes.h"

typedef struct Promotion {
    Module *m;
    Function *function;
    Locals locals;
    bool *is_promoted;

    uint32_t *frontier;     /* per block, the start of a list in `frontier_links`, plus 1 */
    IdList frontier_links;  /* pairs of a block and the next start */
    uint32_t *placed_for;   /* per block, the last local that got a phi there, plus 1 */
    IdList *phis;           /* per block, pairs of a phi and its local */
    uint32_t *edges_filled; /* per block */
    uint32_t *case_edges;   /* per block, how many come from the cases of a switch */
    int64_t phi_budget;     /* in operands */

    Id *current; /* per local; 0 is undefined */
    IdList undo; /* pairs of a local and its earlier value */
} Promotion;

static bool is_promotable(const Module *m, const Local *local) {
    return !local->escapes && !local->has_dynamic_index &&
           has_flag(m, local->type, FLAG_STORABLE) &&
           (!local->has_partial_store || scalar_count(m, local->type) <= SMALL_AGGREGATE);
}

static void find_frontiers(Promotion *p) {
    Module *m = p->m;
    Block *blocks = p->function->blocks;
    uint32_t count = p->function->block_count, edges = 0;
    p->frontier = scratch_array(m, uint32_t, count);
    p->placed_for = scratch_array(m, uint32_t, count);
    p->edges_filled = scratch_array(m, uint32_t, count);
    p->phis = scratch_array(m, IdList, count);
    for (Block *join = blocks; join != blocks + count; join++) {
        edges += join->predecessor_count;
        for_each_predecessor (p->function, source, join) {
            for (uint32_t at = source->position; source->is_reachable && at != join->dominator;
                 at = blocks[at].dominator) {
                if (p->frontier[at] &&
                    p->frontier_links.items[p->frontier[at] - 1] == join->position)
                    break;
                spend(m, 1);
                push(m, &p->frontier_links, join->position);
                push(m, &p->frontier_links, p->frontier[at]);
                p->frontier[at] = p->frontier_links.count - 1;
            }
        }
    }
    p->phi_budget = phi_budget(p->locals.uses.count, edges);
}

/* A block below which all the variable's phis lie: the one that dominates every use, unless a loop
 * could carry a value back into it. This spares a temporary phis outside its own scope. */
static const Block *scope_of(Promotion *p, const Local *local) {
    Module *m = p->m;
    const Block *scope = NULL, *first_block = NULL;
    bool starts_with_store = false;
    for_each_use (use, &p->locals, local) {
        if (is_access_chain(m, use))
            continue;
        const Block *block = block_holding(m, p->function, use);
        if (!scope) {
            scope = first_block = block;
            starts_with_store =
                opcode(m, use) == SpvOpStore && operand(m, use, 0) == local->variable;
        }
        for (; !dominates(scope, block); spend(m, 1))
            scope = &p->function->blocks[scope->dominator];
    }
    bool is_fresh = scope && (scope->loop == NONE || (starts_with_store && scope == first_block));
    return is_fresh ? scope : p->function->blocks;
}

static void count_case_edges(Promotion *p) {
    Function *function = p->function;
    uint32_t *switch_end = scratch_array(p->m, uint32_t, function->block_count);
    p->case_edges = scratch_array(p->m, uint32_t, function->block_count);
    for_each_block (p->m, block, function) {
        uint32_t end = block->header == NONE ? 0 : switch_end[block->header];
        end = switch_end[block->position] = block->successor_count > 2 ? block->merge : end;
        for_each_successor (function, successor, block) {
            p->case_edges[successor->position] += end && successor->position >= end;
            /* A case that another falls into is entered under a flag, and a phi there costs most.
             */
            if (block->successor_count > 2 && successor->position < end &&
                successor->predecessor_count > 1u + is_loop_header(successor))
                p->case_edges[successor->position] = MAX_OPERANDS;
        }
    }
}

/* Drivers compile a phi as a copy on every edge, and a switch as a chain of ifs. A variable that
 * few cases write then costs a phi per case, where left in memory it costs one per write. */
static bool idles_through_switch(Promotion *p, const Local *local, const Block *join) {
    uint32_t writes = 0, last = join->dominator;
    if (p->case_edges[join->position] <= MAX_IDLE_CASES)
        return false;
    for_each_use (use, &p->locals, local) {
        spend(p->m, 1);
        uint32_t at = block_holding(p->m, p->function, use)->position;
        if (opcode(p->m, use) == SpvOpStore && at > last && at < join->position) {
            writes++;
            last = at;
        }
    }
    return p->case_edges[join->position] > writes + MAX_IDLE_CASES;
}

/* Lists the blocks that need a phi. Fails if the phis would be out of proportion. */
static bool find_phi_blocks(Promotion *p, uint32_t index, IdList *pending, IdList *found) {
    Module *m = p->m;
    const Local *local = &p->locals.items[index];
    const Block *scope = scope_of(p, local);
    for_each_use (use, &p->locals, local)
        if (opcode(m, use) == SpvOpStore && parent_of(m, use) != scope->label)
            push(m, pending, block_holding(m, p->function, use)->position);
    while (pending->count) {
        for (uint32_t link = p->frontier[pop(pending)]; link;
             link = p->frontier_links.items[link]) {
            const Block *join = &p->function->blocks[p->frontier_links.items[link - 1]];
            spend(m, 1);
            if (p->placed_for[join->position] == index + 1 || join == scope ||
                !dominates(scope, join))
                continue;
            p->placed_for[join->position] = index + 1;
            if (idles_through_switch(p, local, join))
                return false;
            p->phi_budget -= join->predecessor_count;
            if (p->phi_budget < 0 || join->predecessor_count > MAX_OPERANDS / 2)
                return false;
            push(m, found, join->position);
            push(m, pending, join->position);
        }
    }
    return true;
}

static void place_phis(Promotion *p) {
    Module *m = p->m;
    IdList pending = {0}, found = {0};
    find_frontiers(p);
    count_case_edges(p);
    for (uint32_t index = 0; index < p->locals.count; index++) {
        const Local *local = &p->locals.items[index];
        if (!p->is_promoted[index] || !local->store_count)
            continue;
        pending.count = found.count = 0;
        p->is_promoted[index] = find_phi_blocks(p, index, &pending, &found);
        while (p->is_promoted[index] && found.count) {
            const Block *join = &p->function->blocks[pop(&found)];
            Id phi = emit(m, next_of(m, join->label), SpvOpPhi, local->type,
                          (Operands){NULL, 2 * join->predecessor_count});
            inherit_decorations(m, local->variable, phi, FLAG_RELAXED);
            push(m, &p->phis[join->position], phi);
            push(m, &p->phis[join->position], index);
        }
    }
}

/* Apart from the type's shared OpUndef, which may be a value that the program reads. */
static Id make_filler(Module *m, Id type) {
    Id filler = make(m, SpvOpUndef, type, NO_OPERANDS);
    insert_before(m, m->declare_before, filler);
    set_flag(m, filler, FLAG_FILLER);
    return filler;
}

static Id value_of(Promotion *p, uint32_t local) {
    Id value = p->current[local];
    return value ? value : make_undef(p->m, p->locals.items[local].type);
}

static void assign(Promotion *p, uint32_t local, Id value) {
    if (p->function->block_count > 1) {
        push(p->m, &p->undo, local);
        push(p->m, &p->undo, p->current[local]);
    }
    p->current[local] = value;
}

static void promote_partial_access(Promotion *p, Id access, uint32_t local) {
    Module *m = p->m;
    Path path;
    trace_path(m, operand(m, access, 0), &path);
    uint32_t words[2 + MAX_PATH], count = 0;
    bool is_store = opcode(m, access) == SpvOpStore;
    if (is_store)
        words[count++] = operand(m, access, 1);
    words[count++] = value_of(p, local);
    for (uint32_t i = 0; i < path.count; i++)
        words[count++] = constant_index(m, path.indices[i]);
    rewrite(m, access, is_store ? SpvOpCompositeInsert : SpvOpCompositeExtract,
            (Operands){words, count});
    if (is_store) {
        m->rows[access].type = p->locals.items[local].type;
        assign(p, local, access);
    }
}

static void promote_use(Promotion *p, Id use) {
    Module *m = p->m;
    Id pointer = operand(m, use, 0);
    uint32_t local = note(p->locals.owners, pointer) - 1;
    if (local == NONE || !p->is_promoted[local])
        return;
    if (is_access_chain(m, use)) {
        remove_inst(m, use);
    } else if (pointer != p->locals.items[local].variable) {
        promote_partial_access(p, use, local);
    } else if (opcode(m, use) == SpvOpLoad) {
        replace(m, use, value_of(p, local));
    } else {
        assign(p, local, operand(m, use, 1));
        remove_inst(m, use);
    }
}

static void promote_uses_in(Promotion *p, const Block *block) {
    const uint32_t *starts = &p->locals.block_uses[block->position];
    for (uint32_t at = starts[0]; at < starts[1]; at++)
        promote_use(p, p->locals.uses.items[at]);
}

static void rename_in_block(Promotion *p, const Block *block) {
    const IdList *phis = &p->phis[block->position];
    for (uint32_t i = 0; i < phis->count; i += 2)
        assign(p, phis->items[i + 1], phis->items[i]);
    promote_uses_in(p, block);

    for_each_successor (p->function, successor, block) {
        phis = &p->phis[successor->position];
        uint32_t edge = p->edges_filled[successor->position]++;
        for (uint32_t i = 0; i < phis->count; i += 2) {
            Id phi = phis->items[i];
            Id value = block->is_reachable ? value_of(p, phis->items[i + 1])
                                           : make_undef(p->m, type_of(p->m, phi));
            set_operand(p->m, phi, 2 * edge, value);
            set_operand(p->m, phi, 2 * edge + 1, block->label);
        }
    }
}

static void rename_values(Promotion *p) {
    Module *m = p->m;
    Function *function = p->function;
    uint32_t *in_preorder = take_scratch(m, function->block_count * sizeof(uint32_t));
    for_each_block (m, block, function)
        in_preorder[block->preorder] = block->position;
    /* Per block, the length of the undo log when the walk left it for its children. */
    uint32_t *undo_length = take_scratch(m, function->block_count * sizeof(uint32_t));
    for (uint32_t i = 0; i < function->block_count; i++) {
        const Block *block = &function->blocks[in_preorder[i]];
        while (i && p->undo.count > undo_length[block->dominator]) {
            Id earlier = pop(&p->undo);
            p->current[pop(&p->undo)] = earlier;
        }
        rename_in_block(p, block);
        undo_length[block->position] = p->undo.count;
    }
}

bool promote_to_ssa(Module *m, Function *function, const Locals *locals) {
    Promotion p = {.m = m, .function = function, .locals = *locals};
    if (!is_enabled(m, PASS_SSA))
        return false;
    p.is_promoted = take_scratch(m, p.locals.count);
    p.current = take_scratch(m, p.locals.count * sizeof(Id));
    bool has_candidate = false;
    for (uint32_t i = 0; i < p.locals.count; i++) {
        has_candidate |= p.is_promoted[i] = is_promotable(m, &p.locals.items[i]);
        p.current[i] = operand(m, p.locals.items[i].variable, 1);
    }
    if (!has_candidate)
        return false;
    if (function->block_count > 1) {
        place_phis(&p);
        for (uint32_t i = 0; i < p.locals.count; i++)
            if (p.is_promoted[i] && has_flag(m, p.locals.items[i].variable, FLAG_FILLER))
                p.current[i] = make_filler(m, p.locals.items[i].type);
        rename_values(&p);
    } else {
        promote_uses_in(&p, function->blocks);
    }

    bool changed = false;
    for (uint32_t i = 0; i < p.locals.count; i++) {
        if (p.is_promoted[i]) {
            remove_inst(m, p.locals.items[i].variable);
            record_fired(m, PASS_SSA);
            changed = true;
        }
    }
    return changed;
}
