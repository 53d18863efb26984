/* A constant table with few distinct entries needs no memory. Each entry gets a short code, and
 * the codes are packed into a few words:
 *
 *     code = words[index / codes_per_word] >> index % codes_per_word * bits & mask
 *     entry = code == 1 ? green : code == 2 ? blue : red
 *
 * where choosing the word is a run of selects too. This is for shaders with guards: a driver may
 * set up every local array at each invocation, even those of the body that does not run. */
#include "passes/passes.h"

enum {
    MAX_TABLE_DEPTH = 3,
    MAX_PACKED_ENTRIES = 512,
    MAX_DISTINCT_ENTRIES = 16
};

typedef struct PackedTable {
    uint32_t depth, lengths[MAX_TABLE_DEPTH];
    Id entry_type;
    uint32_t entry_count, code_bits;
    IdList codes, distinct;
} PackedTable;

static bool read_dimensions(const Module *m, Id type, PackedTable *table) {
    table->entry_count = 1;
    for (; opcode(m, type) == SpvOpTypeArray; type = member_type(m, type, 0)) {
        uint32_t length = member_count(m, type);
        if (table->depth == MAX_TABLE_DEPTH || !length ||
            length > MAX_PACKED_ENTRIES / table->entry_count)
            return false;
        table->lengths[table->depth++] = length;
        table->entry_count *= length;
    }
    table->entry_type = type;
    return table->depth && shape_of_type(m, type).lanes && has_flag(m, type, FLAG_PLAIN);
}

static bool add_codes(Module *m, PackedTable *table, Id constant, Id type) {
    if (type != table->entry_type) {
        for (uint32_t i = 0; i < member_count(m, type); i++)
            if (!add_codes(m, table, constant_member(m, constant, i), member_type(m, type, i)))
                return false;
        return true;
    }
    spend(m, 1);
    uint32_t code = 0;
    while (code < table->distinct.count && table->distinct.items[code] != constant)
        code++;
    if (code == table->distinct.count)
        push(m, &table->distinct, constant);
    push(m, &table->codes, code);
    return constant && table->distinct.count <= MAX_DISTINCT_ENTRIES;
}

static uint32_t word_count_of(const PackedTable *table) {
    return (table->entry_count * table->code_bits + 31) / 32;
}

/* Every load is of one entry, or of one of its lanes, through one chain of 32-bit indices. */
static bool is_read_by_entry(const Module *m, const Locals *locals, const Local *local,
                             const PackedTable *table) {
    for_each_use (use, locals, local) {
        if (opcode(m, use) == SpvOpLoad && operand(m, use, 0) == local->variable)
            return false;
        if (!is_access_chain(m, use))
            continue;
        if (operand(m, use, 0) != local->variable || operand_count(m, use) <= table->depth)
            return false;
        for (uint32_t i = 1; i < operand_count(m, use); i++)
            if (shape_of(m, operand(m, use, i)).width != 32)
                return false;
    }
    return true;
}

static bool plan_packing(Module *m, const Locals *locals, const Local *local, Id constant,
                         PackedTable *table) {
    if (!read_dimensions(m, local->type, table) || !is_read_by_entry(m, locals, local, table) ||
        !add_codes(m, table, constant, local->type) || !table->distinct.count)
        return false;
    table->code_bits = table->distinct.count <= 2 ? 1 : table->distinct.count <= 4 ? 2 : 4;
    return word_count_of(table) + table->distinct.count <= MAX_SELECTS_FOR_TABLE;
}

static Id emit_with_number(Module *m, Id before, uint32_t op, Id value, uint32_t number) {
    Id constant = make_uint(m, number);
    return emit(m, before, op, type_of(m, constant), OPERANDS(value, constant));
}

/* choices[selector], or the first if that is out of range. */
static Id emit_choice(Module *m, Id before, Id selector, const IdList *choices) {
    Id value = choices->items[0], type = type_of(m, value), truth = bool_type(m, 1);
    uint32_t lanes = shape_of_type(m, type).lanes;
    for (uint32_t i = 1; i < choices->count; i++) {
        Id is_it = emit(m, before, SpvOpIEqual, truth, OPERANDS(selector, make_uint(m, i)));
        const Id copies[MAX_LANES] = {is_it, is_it, is_it, is_it};
        if (lanes > 1)
            is_it = emit(m, before, SpvOpCompositeConstruct, bool_type(m, lanes),
                         (Operands){copies, lanes});
        value = emit(m, before, SpvOpSelect, type, OPERANDS(is_it, choices->items[i], value));
    }
    return value;
}

static IdList pack_codes(Module *m, const PackedTable *table) {
    IdList words = {0};
    uint32_t word = 0, filled_bits = 0;
    for (uint32_t i = 0; i < table->codes.count; i++) {
        if (filled_bits == 32) {
            push(m, &words, make_uint(m, word));
            word = filled_bits = 0;
        }
        word |= table->codes.items[i] << filled_bits;
        filled_bits += table->code_bits;
    }
    push(m, &words, make_uint(m, word));
    return words;
}

static void replace_load(Module *m, Id load, const PackedTable *table, const IdList *words) {
    Id chain = operand(m, load, 0), index = operand(m, chain, 1);
    Id uint = type_of(m, words->items[0]);
    for (uint32_t level = 1; level < table->depth; level++) {
        Id row = emit_with_number(m, load, SpvOpIMul, index, table->lengths[level]);
        index = emit(m, load, SpvOpIAdd, uint, OPERANDS(row, operand(m, chain, 1 + level)));
    }
    Id bit = emit_with_number(m, load, SpvOpIMul, index, table->code_bits);
    Id word_number = emit_with_number(m, load, SpvOpShiftRightLogical, bit, 5);
    Id word = emit_choice(m, load, word_number, words);
    Id shift = emit_with_number(m, load, SpvOpBitwiseAnd, bit, 31);
    Id shifted = emit(m, load, SpvOpShiftRightLogical, uint, OPERANDS(word, shift));
    Id code = emit_with_number(m, load, SpvOpBitwiseAnd, shifted, (1u << table->code_bits) - 1);
    Id value = emit_choice(m, load, code, &table->distinct);
    Id lane = operand(m, chain, 1 + table->depth);
    if (lane)
        value = emit(m, load, SpvOpVectorExtractDynamic, type_of(m, load), OPERANDS(value, lane));
    replace(m, load, value);
}

/* A driver may fold a select of constants into the floats around it. */
bool pack_constant_tables(Module *m, Function *function) {
    if (!is_enabled(m, PASS_COPIES) || !(m->outcome.fired & PASS_BIT(GUARD)) ||
        !may_shape_floats(m))
        return false;
    /* Anew, since equal tables may just have become one variable. */
    Locals locals;
    analyze_locals(m, function, LOCAL_VARIABLES, &locals);
    bool has_packed = false;
    for (const Local *local = locals.items; local != locals.items + locals.count; local++) {
        Id constant = constant_table_in(m, function, &locals, local);
        PackedTable table = {0};
        if (!constant || local->first_use == NONE ||
            !plan_packing(m, &locals, local, constant, &table))
            continue;
        IdList words = pack_codes(m, &table);
        for_each_use (load, &locals, local)
            if (opcode(m, load) == SpvOpLoad)
                replace_load(m, load, &table, &words);
        for_each_use (use, &locals, local)
            if (opcode(m, use) != SpvOpLoad)
                remove_inst(m, use);
        remove_inst(m, local->variable);
        has_packed = true;
    }
    if (has_packed)
        record_fired(m, PASS_COPIES);
    return has_packed;
}
