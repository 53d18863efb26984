#include "assembly.h"

#include <stdlib.h>

typedef void Part(Author *a);
typedef Value Bound(Author *a); /* of a loop; at most 4 */

/* Values */

static Value *any_number_slot(Author *a) {
    return &a->b.slots[FIRST_NUMBER + below(a->g, NUMBER_SLOTS)];
}

static Value load(Author *a, Value pointer) {
    return RESULT_OF(&a->b, "OpLoad %uint", pointer);
}

static void store(Author *a, Value pointer, Value value) {
    put_line(&a->b, "OpStore %%%u %%%u", pointer, value);
}

static Value input_at(Author *a, Value column) {
    return load(a, RESULT_OF(&a->b, "OpAccessChain %cell %src", 0, a->id, column));
}

/* That of the innermost loop or the one around it; outside loops, what a finished one left. */
static Value any_counter(Author *a) {
    unsigned depth = a->loops ? a->loops - 1 : 0;
    return a->b.slots[FIRST_COUNTER + depth - (depth && one_in(a->g, 2))];
}

static Value any_number(Author *a) {
    switch (below(a->g, 10)) {
    case 0:
        return below(a->g, LAST_CONSTANT);
    case 1:
        return a->id;
    case 2:
        return a->x;
    case 3:
        return any_counter(a);
    case 4:
        return RESULT_OF(&a->b, "OpSelect %uint %enabled %count", 3);
    case 5:
        return load(a, RESULT_OF(&a->b, "OpAccessChain %pushed %push", 0, below(a->g, PUSH_WORDS)));
    default:
        return *any_number_slot(a);
    }
}

static Value masked_number(Author *a, Value mask) {
    return RESULT_OF(&a->b, "OpBitwiseAnd %uint", any_number(a), mask);
}

/* Below `limit`, and known to whatever follows the loops' rounds. */
static Value counted_number(Author *a, Value limit) {
    Value counter = any_counter(a);
    Value other = one_in(a->g, 2) ? any_counter(a) : below(a->g, limit);
    const char *head = one_in(a->g, 4) ? "OpIMul %uint" : "OpIAdd %uint";
    Value number = one_in(a->g, 3) ? counter : RESULT_OF(&a->b, head, counter, other);
    return RESULT_OF(&a->b, "OpUMod %uint", number, limit);
}

static Value any_condition(Author *a) {
    if (one_in(a->g, 4))
        return RESULT_OF(&a->b, "OpULessThan %bool", a->id, 1u << below(a->g, 7));
    Value bits = masked_number(a, 1 + below(a->g, 3));
    return RESULT_OF(&a->b, one_in(a->g, 2) ? "OpIEqual %bool" : "OpINotEqual %bool", bits, 0);
}

static Value tile_element(Author *a, unsigned tile, Value index) {
    return RESULT_OF(&a->b, text_of("OpAccessChain %%view %%tile%u", tile).text, index);
}

static Value any_tile_element(Author *a) {
    Value index = RESULT_OF(&a->b, "OpBitwiseXor %uint", a->id, counted_number(a, 4));
    return tile_element(a, a->may_view_second_tile && a->loops, index);
}

/* Word 0 is for the hash. */
static Value any_cell(Author *a) {
    Value cell = RESULT_OF(&a->b, "OpAccessChain %cell %dst", 0, a->id, 1 + below(a->g, 3));
    if (one_in(a->g, 2))
        return cell;
    return RESULT_OF(&a->b, "OpPtrAccessChain %cell", cell, masked_number(a, 3));
}

static void mix_in(Author *a, Value value) {
    Value scaled = RESULT_OF(&a->b, "OpIMul %uint", a->b.slots[HASH], 31);
    a->b.slots[HASH] = RESULT_OF(&a->b, "OpIAdd %uint", scaled, value);
}

/* Statements within a block */

static void change_number(Author *a) {
    static const char *const heads[] = {"OpIAdd %uint", "OpISub %uint", "OpIMul %uint",
                                        "OpBitwiseXor %uint", "OpExtInst %uint %glsl UMax"};
    Value left = any_number(a), right = any_number(a);
    Value result = one_in(a->g, 4) ? left : RESULT_OF(&a->b, PICK(a->g, heads), left, right);
    *any_number_slot(a) = result;
}

static void clamp_number(Author *a) {
    Value number = one_in(a->g, 2) ? a->id : any_number(a);
    mix_in(a, RESULT_OF(&a->b, "OpExtInst %uint %glsl UMin", number, (1u << below(a->g, 7)) - 1));
}

static void repoint(Author *a, Slot slot, const char *select, Value pointer) {
    if (one_in(a->g, 4))
        pointer = RESULT_OF(&a->b, select, any_condition(a), pointer, a->b.slots[slot]);
    a->b.slots[slot] = pointer;
}

/* Only the entry points name workgroup memory, since Hone follows it through one function only. */
static void use_view(Author *a) {
    mix_in(a, load(a, a->b.slots[VIEW]));
    if (!a->is_helper && !one_in(a->g, 4))
        repoint(a, VIEW, "OpSelect %view", any_tile_element(a));
}

static void use_cell(Author *a) {
    for (unsigned accesses = 1 + below(a->g, 3); accesses > 0; accesses--) {
        Value cell = one_in(a->g, 3) ? any_cell(a) : a->b.slots[CELL];
        if (one_in(a->g, 2))
            mix_in(a, load(a, cell));
        else
            store(a, cell, any_number(a));
    }
    if (one_in(a->g, 2))
        repoint(a, CELL, "OpSelect %cell", any_cell(a));
}

/* It may be read before it is set. */
static void use_private_variable(Author *a) {
    if (one_in(a->g, 2))
        put_line(&a->b, "OpStore %%spare %%7");
    else
        mix_in(a, compute(&a->b, "OpLoad %uint %spare", NULL, 0));
}

static void call_helper(Author *a) {
    Value *slots = a->b.slots;
    if (!a->has_helper)
        return;
    const char *head =
        a->helper_returns_cell ? "OpFunctionCall %cell %helper" : "OpFunctionCall %uint %helper";
    Value result = RESULT_OF(&a->b, head, any_number(a), slots[VIEW], slots[CELL]);
    if (a->helper_returns_cell)
        slots[CELL] = result;
    else
        mix_in(a, result);
}

static void plain_statement(Author *a) {
    static Part *const parts[] = {change_number, change_number, clamp_number,         use_view,
                                  use_view,      use_cell,      use_private_variable, call_helper};
    PICK(a->g, parts)(a);
}

/* Control flow */

static void return_from_helper(Author *a) {
    if (a->helper_returns_cell)
        store(a, a->b.slots[CELL], a->b.slots[HASH]);
    put_line(&a->b, "OpReturnValue %%%u", a->b.slots[a->helper_returns_cell ? CELL : HASH]);
}

static Block *any_way_out(Author *a) {
    return one_in(a->g, 2) ? a->break_target : a->continue_target;
}

/* Only the first arm may be left early, so that the merge block is reached. */
static void write_selection(Author *a, Value condition, Part *first, Part *second) {
    Builder *b = &a->b;
    Block *merge = new_block(b), *arms[] = {new_block(b), second ? new_block(b) : merge};
    put_line(b, "OpSelectionMerge %%%u None", merge->label);
    branch(b, condition, arms[0], arms[1]);
    enter(b, arms[0]);
    first(a);
    if (a->loops && one_in(a->g, 8))
        jump(b, any_way_out(a));
    else if (a->is_helper && one_in(a->g, 3))
        return_from_helper(a);
    else
        jump(b, merge);
    if (second) {
        enter(b, arms[1]);
        second(a);
        jump(b, merge);
    }
    enter(b, merge);
}

/* Often that is the current block, so that whatever led here leads straight to the header. */
static Block *enter_header(Author *a) {
    Builder *b = &a->b;
    if (!is_still_empty(b) || one_in(a->g, 5)) {
        Block *header = new_block(b);
        jump(b, header);
        enter(b, header);
    }
    Value start = one_in(a->g, 6);
    for (Edge *edge = b->current->edges; edge; edge = edge->next)
        edge->slots[FIRST_COUNTER + a->loops] = start;
    return b->current;
}

static Value any_bound(Author *a) {
    return one_in(a->g, 4) ? masked_number(a, 3) : 2 + below(a->g, 3);
}

static Value goes_on(Author *a, Bound *bound) {
    Value counter = a->b.slots[FIRST_COUNTER + a->loops - 1];
    return RESULT_OF(&a->b, "OpULessThan %bool", counter, bound(a));
}

static void step_counter(Author *a) {
    Value *counter = &a->b.slots[FIRST_COUNTER + a->loops - 1];
    *counter = RESULT_OF(&a->b, "OpIAdd %uint", *counter, 1);
}

static void put_loop_merge(Author *a, const Block *merge, const Block *continue_target) {
    put_line(&a->b, "OpLoopMerge %%%u %%%u %s", merge->label, continue_target->label,
             one_in(a->g, 5) ? "Unroll" : "None");
}

static void write_loop_of_one_block(Author *a, Bound *bound, Part *plain) {
    Block *header = enter_header(a), *merge = new_block(&a->b);
    a->loops++;
    plain(a);
    step_counter(a);
    Value condition = goes_on(a, bound);
    put_loop_merge(a, merge, header);
    branch(&a->b, condition, header, merge);
    a->loops--;
    enter(&a->b, merge);
}

/* `plain`, which adds no blocks, goes into the header and the continue block. */
static void write_loop(Author *a, Bound *bound, Part *body, Part *plain) {
    Builder *b = &a->b;
    Block *outer_break = a->break_target, *outer_continue = a->continue_target;
    Block *header = enter_header(a), *first = new_block(b);
    Block *merge = a->break_target = new_block(b), *latch = a->continue_target = new_block(b);
    a->loops++;
    if (one_in(a->g, 3))
        plain(a);
    bool tests_first = one_in(a->g, 2);
    Value condition = tests_first ? goes_on(a, bound) : 0;
    put_loop_merge(a, merge, latch);
    if (tests_first)
        branch(b, condition, first, merge);
    else
        jump(b, first);
    enter(b, first);
    body(a);
    jump(b, latch);
    enter(b, latch);
    if (one_in(a->g, 3))
        plain(a);
    step_counter(a);
    if (tests_first)
        jump(b, header);
    else
        branch(b, goes_on(a, bound), header, merge);
    a->loops--;
    a->break_target = outer_break;
    a->continue_target = outer_continue;
    enter(b, merge);
}

/* An array that loops fill, or nearly. Each round writes a window that starts one element on. */

static Value round_of_filling(Author *a) {
    return a->b.slots[FIRST_COUNTER + a->filled.depth];
}

static Value count_of_rounds(Author *a) {
    return one_in(a->g, 8) ? any_bound(a) : a->filled.length - a->filled.width + 1;
}

static Value width_of_window(Author *a) {
    if (one_in(a->g, 2))
        return a->filled.width;
    Value narrowed = RESULT_OF(&a->b, "OpISub %uint", a->filled.width, round_of_filling(a));
    return RESULT_OF(&a->b, "OpBitwiseAnd %uint", narrowed, 3);
}

static Value index_in_window(Author *a) {
    Value offset = a->b.slots[FIRST_COUNTER + a->loops - 1];
    if (a->loops == a->filled.depth + 1)
        offset = a->filled.width - 1 - one_in(a->g, 4);
    Value index = RESULT_OF(&a->b, "OpIAdd %uint", round_of_filling(a), offset);
    return RESULT_OF(&a->b, "OpUMod %uint", index, a->filled.length);
}

static void store_element(Author *a) {
    Value index = one_in(a->g, 6) ? counted_number(a, a->filled.length) : index_in_window(a);
    Value value = a->filled.is_copy ? input_at(a, index) : 1 + below(a->g, LAST_CONSTANT);
    store(a, RESULT_OF(&a->b, "OpAccessChain %local", a->filled.variable, index), value);
}

static void store_elements(Author *a) {
    if (a->loops == COUNTER_SLOTS || one_in(a->g, 2))
        store_element(a);
    else if (one_in(a->g, 4))
        write_loop(a, width_of_window, store_element, store_element);
    else
        write_loop_of_one_block(a, width_of_window, store_element);
}

/* Which arm runs is known in the first round, and then depends on the input. */
static void fill_round(Author *a) {
    Value choice = RESULT_OF(&a->b, "OpIEqual %bool", a->b.slots[FIRST_NUMBER], 0);
    write_selection(a, choice, store_elements, one_in(a->g, 6) ? NULL : store_elements);
    a->b.slots[FIRST_NUMBER] = RESULT_OF(&a->b, "OpBitwiseAnd %uint", a->x, 1);
}

/* A function that is inlined in a loop keeps its unset variables from one call to the next. */
static void fill_array(Author *a) {
    Builder *b = &a->b;
    struct Array array = {.variable = ++b->last_value, .depth = a->loops};
    array.length = 2 + below(a->g, MAX_ARRAY_LENGTH - 1);
    array.width = array.length == 2 ? 2 : 2 + below(a->g, array.length - 2);
    bool is_unset = !a->is_helper && one_in(a->g, 4);
    array.is_copy = is_unset && !one_in(a->g, 4);
    fprintf(a->variables, "%%%u = OpVariable %%local%u Function %s\n", array.variable, array.length,
            is_unset ? "" : text_of("%%zeros%u", array.length).text);
    a->filled = array;
    b->slots[FIRST_NUMBER] = below(a->g, 2);
    write_loop(a, count_of_rounds, one_in(a->g, 4) ? store_elements : fill_round, store_element);
    Value index = RESULT_OF(b, "OpUMod %uint", a->id, array.length);
    mix_in(a, load(a, RESULT_OF(b, "OpAccessChain %local", array.variable, index)));
}

/* Statements of any kind */

static void write_statements(Author *a);

static void if_statement(Author *a) {
    Value condition = any_condition(a);
    write_selection(a, condition, write_statements, one_in(a->g, 3) ? NULL : write_statements);
}

static void switch_statement(Author *a) {
    Builder *b = &a->b;
    Value selector = masked_number(a, 3);
    Block *merge = new_block(b), *first = new_block(b), *second = new_block(b);
    put_line(b, "OpSelectionMerge %%%u None", merge->label);
    put_line(b, "OpSwitch %%%u %%%u 0 %%%u 1 %%%u", selector, merge->label, first->label,
             second->label);
    add_edge(b, merge);
    add_edge(b, first);
    add_edge(b, second);
    enter(b, first);
    write_statements(a);
    jump(b, one_in(a->g, 3) ? second : merge);
    enter(b, second);
    write_statements(a);
    jump(b, merge);
    enter(b, merge);
}

static void loop_statement(Author *a) {
    if (one_in(a->g, 3))
        write_loop_of_one_block(a, any_bound, plain_statement);
    else
        write_loop(a, any_bound, write_statements, plain_statement);
}

/* A break or a continue needs no construct of its own. */
static void exit_statement(Author *a) {
    if (!a->loops)
        return;
    Value condition = any_condition(a);
    Block *next = new_block(&a->b);
    branch(&a->b, condition, any_way_out(a), next);
    enter(&a->b, next);
}

static void write_statement(Author *a) {
    static Part *const parts[] = {plain_statement, plain_statement,  plain_statement, if_statement,
                                  if_statement,    switch_statement, exit_statement,  fill_array,
                                  loop_statement,  loop_statement,   loop_statement};
    if (--a->statements_left < 0 || a->loops == COUNTER_SLOTS)
        plain_statement(a);
    else
        PICK(a->g, parts)(a);
}

static void write_statements(Author *a) {
    for (unsigned count = 1 + below(a->g, 2); count > 0; count--)
        write_statement(a);
}

static void write_run(Author *a, unsigned statements) {
    for (a->statements_left = (int)statements; a->statements_left > 0;)
        write_statement(a);
}

/* Functions */

static void put_barrier(Author *a) {
    put_line(&a->b, "OpControlBarrier %%2 %%2 %%workgroup_memory");
}

/* Each invocation writes its own elements, while none reads. */
static void write_tiles(Author *a) {
    for (unsigned tile = 0; tile < 2; tile++) {
        if (one_in(a->g, 8))
            continue;
        Value element = tile_element(a, tile, a->id);
        if (one_in(a->g, 10)) {
            Value other = tile_element(a, !tile, a->id);
            element = RESULT_OF(&a->b, "OpSelect %view", any_condition(a), element, other);
        }
        store(a, element, RESULT_OF(&a->b, "OpIAdd %uint", a->x, below(a->g, LAST_CONSTANT)));
    }
    put_barrier(a);
}

static void write_entry_body(Author *a, unsigned statements) {
    a->b.slots[VIEW] = tile_element(a, 0, a->id);
    a->b.slots[CELL] = any_cell(a);
    write_tiles(a);
    a->may_view_second_tile = true;
    if (one_in(a->g, 2))
        write_loop(a, any_bound, use_view, plain_statement);
    write_run(a, statements / 3);
    a->may_view_second_tile = one_in(a->g, 4);
    put_barrier(a);
    write_tiles(a);
    Value neighbour = RESULT_OF(&a->b, "OpBitwiseXor %uint", a->id, 1);
    for (unsigned tile = 0; tile < 2; tile++)
        mix_in(a, load(a, tile_element(a, tile, neighbour)));
    for (unsigned i = 0; i < statements / 4; i++)
        fill_array(a);
    write_run(a, statements / 2);
    for (unsigned i = 0; i < NUMBER_SLOTS; i++)
        mix_in(a, a->b.slots[FIRST_NUMBER + i]);
    store(a, RESULT_OF(&a->b, "OpAccessChain %cell %dst", 0, a->id, 0), a->b.slots[HASH]);
    put_line(&a->b, "OpReturn");
}

static void write_helper_body(Author *a, unsigned statements) {
    write_run(a, statements);
    return_from_helper(a);
}

static void print_body_of(Author *a, void (*write)(Author *, unsigned), unsigned statements) {
    char *variables;
    size_t length;
    a->variables = open_memstream(&variables, &length);
    enter(&a->b, new_block(&a->b));
    a->id = compute(&a->b, "OpLoad %uint %index", NULL, 0);
    a->x = input_at(a, 0);
    write(a, statements);
    fclose(a->variables);
    print_blocks(&a->b, a->g->out, variables);
    fputs("OpFunctionEnd\n", a->g->out);
    free(variables);
}

static void reset_slots(Author *a) {
    for (Slot slot = 0; slot < VIEW; slot++)
        a->b.slots[slot] = below(a->g, 4);
}

static void add_parameter(Author *a, Slot slot, const char *type) {
    a->b.slots[slot] = ++a->b.last_value;
    fprintf(a->g->out, "%%%u = OpFunctionParameter %%%s\n", a->b.slots[slot], type);
}

void print_helper(Author *a, unsigned statements) {
    const char *result = a->helper_returns_cell ? "cell" : "uint";
    fprintf(a->g->out, "%%helper_type = OpTypeFunction %%%s %%uint %%view %%cell\n", result);
    fprintf(a->g->out, "%%helper = OpFunction %%%s None %%helper_type\n", result);
    reset_slots(a);
    add_parameter(a, FIRST_NUMBER + 1, "uint");
    add_parameter(a, VIEW, "view");
    add_parameter(a, CELL, "cell");
    a->is_helper = true;
    print_body_of(a, write_helper_body, statements);
    a->is_helper = false;
    a->has_helper = true;
}

void print_entry_function(Author *a, const char *name, unsigned statements) {
    fprintf(a->g->out, "%%%s = OpFunction %%void None %%action\n", name);
    reset_slots(a);
    print_body_of(a, write_entry_body, statements);
}
