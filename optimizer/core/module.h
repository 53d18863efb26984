/* A module: one copy of the application's words, and a table that indexes them.
 *
 * An instruction is named by its result id; one without a result gets a spare id that is never
 * written. So an operand leads to its definition with no look-up. Id 0 is "none": it reads as an
 * OpNop without operands, and what is no id operand reads as 0, so that a rule can match a pattern
 * without checking each step, whatever nonsense the input holds. */
#ifndef HONE_MODULE_H
#define HONE_MODULE_H

#include "core/grammar.h"
#include "core/memory.h"
#include "core/pass_list.h"
#include "core/policy.h"

#include <string.h>

typedef uint32_t Id;

#define NONE UINT32_MAX /* no position; where an Id is meant, 0 is none */

/* An instruction has 65,535 words, of which the opcode, type and result take three. */
enum {
    MAX_OPERANDS = 0xFFFF - 3
};

/* This many words past the last one in use can be read. */
enum {
    SPARE_WORDS = 8
};

enum {
    /* Summaries of decorations. */
    FLAG_RELAXED = 1 << 0,
    FLAG_NO_CONTRACTION = 1 << 1,
    FLAG_NON_UNIFORM = 1 << 2,
    FLAG_OTHER_DECORATION = 1 << 3, /* any but the three above */
    FLAG_VOLATILE = 1 << 4,         /* may change unseen; on a type, some part of it may */
    FLAG_RESTRICT = 1 << 5,         /* on a struct, some member is */
    FLAG_BUFFER_BLOCK = 1 << 6,     /* spreads to arrays and pointers of the type */
    FLAG_INVARIANT = 1 << 7,        /* likewise */
    FLAG_PER_SAMPLE = 1 << 8,       /* likewise; using it turns sample shading on */
    FLAG_PINNED = 1 << 9,           /* live without users */

    /* Facts about types. */
    FLAG_PLAIN = 1 << 10,        /* numbers and booleans only: fit for any variable or phi */
    FLAG_STORABLE = 1 << 11,     /* plain, but for physical addresses */
    FLAG_HAS_ARRAY = 1 << 12,    /* an array, or holds one */
    FLAG_STORAGE_ONLY = 1 << 13, /* holds 8- or 16-bit numbers that may only be loaded and stored */
    FLAG_HANDLE = 1 << 14,       /* an image or sampler */

    FLAG_CONSTANT = 1 << 15, /* a constant whose value is known now */
    FLAG_EXACT = 1 << 16,    /* feeds an Invariant output */
    FLAG_FORWARD = 1 << 17, /* a pointer type that is used before its definition; see is_trailing */
    FLAG_TABLE = 1 << 18,   /* a local variable that only ever holds its constant initializer */
    FLAG_COPY = 1 << 19,    /* a Private variable into which an array is loaded whole */
    FLAG_VISITED = 1 << 20, /* set only while a control-flow graph is built */
    FLAG_BLOCK = 1 << 21,   /* a Block or BufferBlock, or an array of them */

    TRAITS_SHIFT = 22, /* the opcode's traits are kept in the bits from here up */

    FLAG_DECORATED = FLAG_RELAXED | FLAG_NO_CONTRACTION | FLAG_NON_UNIFORM | FLAG_OTHER_DECORATION,
};

typedef enum ScalarKind {
    KIND_NONE,
    KIND_BOOL,
    KIND_INT,
    KIND_FLOAT
} ScalarKind;

/* A scalar, or a vector of up to MAX_LANES. Other types have KIND_NONE and no lanes. */
typedef struct Shape {
    Id scalar;
    uint8_t kind, width, lanes;
    bool is_signed;
} Shape;

/* 64 bytes, so that finding one takes a shift. */
typedef struct Row {
    uint16_t opcode, operand_count;
    uint32_t operands_at; /* in Module.words */
    uint32_t id_mask;     /* which of the first 32 operands are ids */
    Id type;
    Id replacement;
    uint32_t flags;
    /* A ring through the parent: a block's label, a section, or the function of a parameter.
     * A label's own parent is its function. */
    Id previous, next, parent;
    Id line;           /* the OpLine in effect, which is in no ring */
    Id annotations;    /* the first name or decoration */
    uint32_t position; /* of a label in its graph, or a function in Module.functions */
    uint32_t scalars;  /* in a type */
    Shape shape;       /* of a type */
    Id next_annotation;
} Row;

typedef struct IdList {
    Id *items;
    uint32_t count, capacity;
} IdList;

/* Open addressing over instructions, keyed on their contents. */
typedef struct IdTable {
    struct Slot {
        Id id;
        uint32_t hash;
    } * slots;
    uint32_t count, mask;
} IdTable;

/* A side table: a number for each instruction, also for those made later. An entry with another
 * stamp than the table's reads as 0, so opening and clearing one cost nothing. */
typedef struct Notes {
    struct Note {
        uint32_t stamp, value;
    } * entries;
    uint32_t stamp;
} Notes;

typedef struct Scope {
    Arena scratch;
    uint32_t open_notes;
} Scope;

/* What is true of the module that the passes are given. */
typedef struct Input {
    uint32_t version, generator, bound, words, instructions;
    uint32_t workgroup_size[4]; /* analysis/workgroup.h; the last is 0 if it is unknown */

    /* From capabilities and execution modes. */
    bool has_int8, has_int16, has_float16, has_float_controls;
    bool has_input_attachments, has_aliased_workgroups, has_meshes, is_library;
    /* Whether these occur anywhere. Most modules have none, and passes then skip the search. */
    bool has_restrict, has_volatile, has_invariant, has_per_sample_input;
    bool has_calls, has_private_variables, has_negative_constants, has_debug_info, has_trailer;
    bool has_spec_constants, has_baked_constants; /* those that stay, and those that have gone */
} Input;

/* What passes have removed that a driver would have kept. */
typedef struct Savings {
    uint32_t copied_scalars; /* in the largest array that is no longer copied */
    uint32_t clamps_in_loops;
    bool has_workgroup_zeroing;
    uint64_t work, work_before; /* of functions with loops, as analysis/cost.h weighs it */
} Savings;

/* What the caller is told. */
typedef struct Outcome {
    HonePassSet fired;
    bool has_changed; /* in a way that is no pass of its own */
    Savings savings;
} Outcome;

typedef struct Block Block;

enum {
    MAX_OPEN_NOTES = 8,
    MAX_PASS_DEPTH = 8
};

typedef struct Function {
    Id id;
    Id entry; /* 0 for a declaration; other blocks belong to it by being reachable */

    /* core/cfg.h */
    Block *blocks;
    uint32_t block_count, graph_capacity;
    uint32_t depth; /* of its deepest block */
    bool graph_is_current, has_loops;

    /* core/calls.h */
    IdList callees; /* one item per call */
    uint32_t call_count;
    bool is_entry_point, is_root;
    bool is_harmless;       /* a call to it may go if its result is unused */
    bool computes_position; /* analysis/positions.h; it gets only the in-place passes */

    uint32_t register_limit; /* analysis/pressure.h; as its code first needed them */

    /* Where there may be work for a pass. */
    bool is_simplified;            /* nowhere, until a pass changes it */
    bool handles_may_have_strayed; /* an image or sampler may be used outside its block */
    uint32_t value_count;          /* these four as of the last simplifying walk */
    bool loads_arrays, may_have_dead_lanes, may_have_safety_checks;
} Function;

typedef struct Module {
    Row *rows;
    uint32_t *words;
    uint32_t row_count, row_capacity, word_count, word_capacity;
    Notes notes[MAX_OPEN_NOTES]; /* those past `open_notes` wait to be used again */
    uint32_t open_notes;
    struct Frame { /* what to restore after each of the passes that are running */
        Scope scope;
        HonePassSet enabled;
    } frames[MAX_PASS_DEPTH];
    uint32_t frame_count;

    Id sections[SECTION_CODE];
    Function *functions;
    uint32_t function_count, function_capacity;
    IdList call_order; /* functions, callees first */

    IdTable declarations;
    Id declare_before; /* where a new type or constant goes */
    Id glsl;           /* the GLSL.std.450 import, if any */

    Input input;
    const HoneOptions *options;
    HonePassSet enabled; /* the passes that may run at this point of the pipeline */
    Outcome outcome;

    int64_t work_left;
    Budgets budgets;
    bool is_checked; /* core/checks.h */
    bool holds_float_environment;
    FloatEnvironment host_float_environment;
    Memory memory;
} Module;

/* Frees everything, however the call ended, and gives the host its float environment back. */
INTERNAL void release_module(Module *m);

#define fail(m, ...) abandon(&(m)->memory, __VA_ARGS__)
#define malformed(m, ...) fail(m, HONE_ERROR_MALFORMED, __VA_ARGS__)
#define unsupported(m, ...) fail(m, HONE_ERROR_UNSUPPORTED, __VA_ARGS__)

/* Bounds loops whose cost the input could make more than linear. */
static inline void spend(Module *m, uint32_t work) {
    if ((m->work_left -= work) < 0)
        fail(m, HONE_ERROR_LIMIT, "optimizing it would exceed the work budget");
}

static inline bool is_enabled(const Module *m, Pass pass) {
    return m->enabled >> pass & 1;
}

/* Whether words may become constants even if a driver could then round floats differently. Float
 * controls do not stand in the way: they bind the driver whatever it knows. */
static inline bool may_shape_floats(const Module *m) {
    return m->options->level == HONE_LEVEL_FAST && !m->input.has_invariant;
}

/* Whether the shader is to count the values of its uniform words. */
static inline bool observes(const Module *m) {
    return m->options->report_address || m->options->sampling_address;
}

/* Whether a later call will bake the specialization constants. */
static inline bool awaits_values(const Module *m) {
    return m->input.has_spec_constants && !m->options->is_final;
}

/* Whether code reads constants that the caller supplied, so that much of it may be dead. */
static inline bool has_known_values(const Module *m) {
    return m->input.has_baked_constants || m->options->baked_push_words ||
           m->outcome.fired & PASS_BIT(GUARD);
}

static inline void record_fired(Module *m, Pass pass) {
    m->outcome.fired |= (HonePassSet)1 << pass;
}

/* Reading instructions */

static inline uint32_t opcode(const Module *m, Id inst) {
    return m->rows[inst].opcode;
}

/* NULL if this build does not know the opcode. */
static inline const char *opcode_name(const Module *m, Id inst) {
    return opcode_info(opcode(m, inst))->name;
}

static inline bool has_trait(const Module *m, Id inst, uint32_t trait) {
    return m->rows[inst].flags & trait << TRAITS_SHIFT;
}

static inline bool has_flag(const Module *m, Id inst, uint32_t flags) {
    return m->rows[inst].flags & flags;
}

static inline void set_flag(Module *m, Id inst, uint32_t flags) {
    m->rows[inst].flags |= flags;
}

static inline Id type_of(const Module *m, Id inst) {
    return m->rows[inst].type;
}

static inline Id parent_of(const Module *m, Id inst) {
    return m->rows[inst].parent;
}

static inline uint32_t operand_count(const Module *m, Id inst) {
    return m->rows[inst].operand_count;
}

/* Valid until an instruction is made or grown. Ids among them may have been replaced. */
static inline uint32_t *raw_operands(const Module *m, Id inst) {
    return m->words + m->rows[inst].operands_at;
}

static inline uint32_t literal(const Module *m, Id inst, uint32_t index) {
    return index < operand_count(m, inst) ? raw_operands(m, inst)[index] : 0;
}

INTERNAL Id follow_replacements(const Module *m, Id id) HINTS(cold);

static inline Id resolve(const Module *m, Id id) {
    Id next = m->rows[id].replacement;
    if (!next)
        return id;
    return m->rows[next].replacement ? follow_replacements(m, id) : next;
}

INTERNAL uint32_t next_far_id_operand(const Module *m, Id inst, uint32_t from) HINTS(pure, cold);

static inline bool is_id_operand(const Module *m, Id inst, uint32_t index) {
    return index < 32
               ? m->rows[inst].id_mask >> index & 1
               : index < operand_count(m, inst) && next_far_id_operand(m, inst, index) == index;
}

/* An operand at an index that for_each_id_operand gave, with replacements applied. */
static inline Id id_operand(const Module *m, Id inst, uint32_t index) {
    return resolve(m, raw_operands(m, inst)[index]);
}

/* The same at any index: 0 where the operand is missing or is a literal. */
static inline Id operand(const Module *m, Id inst, uint32_t index) {
    return is_id_operand(m, inst, index) ? id_operand(m, inst, index) : 0;
}

static inline uint32_t next_id_operand(const Module *m, Id inst, uint32_t from) {
    uint32_t rest = from < 32 ? m->rows[inst].id_mask >> from : 0;
    if (rest)
        return from + first_set_bit(rest);
    return operand_count(m, inst) > 32 ? next_far_id_operand(m, inst, from) : NONE;
}

/* for_each_id_operand's step: takes the next index out of `mask`, and goes on past its end. */
static inline uint32_t take_id_operand(const Module *m, Id inst, uint32_t *mask, uint32_t last) {
    if (*mask) {
        uint32_t index = first_set_bit(*mask);
        *mask &= *mask - 1;
        return index;
    }
    return RARELY(operand_count(m, inst) > 32) ? next_far_id_operand(m, inst, last + 1) : NONE;
}

INTERNAL char string_byte(const Module *m, Id inst, uint32_t index, size_t offset);

/* The words that the string at `index` takes, or 0 if it does not end. */
INTERNAL uint32_t string_length(const Module *m, Id inst, uint32_t index);
INTERNAL bool string_starts_with(const Module *m, Id inst, uint32_t index, const char *prefix);
INTERNAL bool string_equals(const Module *m, Id inst, uint32_t index, const char *text);

/* Which GLSL.std.450 function this calls, or GLSLstd450Bad. Its arguments start at operand 2. */
static inline uint32_t glsl_function(const Module *m, Id inst) {
    bool is_glsl = opcode(m, inst) == SpvOpExtInst && literal(m, inst, 0) == m->glsl;
    return is_glsl ? literal(m, inst, 1) : GLSLstd450Bad;
}

/* Walking. The current instruction may be removed or replaced, but not moved. */

static inline Id next_of(const Module *m, Id inst) {
    return m->rows[inst].next;
}

static inline Id previous_of(const Module *m, Id inst) {
    return m->rows[inst].previous;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments name variables */
#define for_each_inst(m, inst, ring)                                                               \
    for (Id inst##_end = (ring), inst = next_of(m, inst##_end); inst != inst##_end;                \
         inst = next_of(m, inst))
#define for_each_inst_reverse(m, inst, ring)                                                       \
    for (Id inst##_end = (ring), inst = previous_of(m, inst##_end); inst != inst##_end;            \
         inst = previous_of(m, inst))
#define for_each_global(m, inst) for_each_inst (m, inst, (m)->sections[SECTION_GLOBALS])
#define for_each_phi(m, phi, label)                                                                \
    for (Id phi = next_of(m, label); opcode(m, phi) == SpvOpPhi; phi = next_of(m, phi))
#define for_each_id_operand(m, index, inst)                                                        \
    for (uint32_t index##_mask = (m)->rows[inst].id_mask, index = 0;                               \
         (index = take_id_operand(m, inst, &index##_mask, index)) != NONE;)
/* NOLINTEND(bugprone-macro-parentheses) */

static inline Id terminator_of(const Module *m, Id label) {
    return previous_of(m, label);
}

/* The block's OpSelectionMerge or OpLoopMerge, or 0. */
static inline Id merge_of(const Module *m, Id label) {
    Id merge = previous_of(m, terminator_of(m, label));
    return opcode(m, merge) == SpvOpSelectionMerge || opcode(m, merge) == SpvOpLoopMerge ? merge
                                                                                         : 0;
}

/* The instruction before which code is added to the end of a block. */
static inline Id end_of_body(const Module *m, Id label) {
    Id merge = merge_of(m, label);
    return merge ? merge : terminator_of(m, label);
}

/* The first instruction after the block's phis and variables. */
INTERNAL Id start_of_body(const Module *m, Id label);

static inline bool is_in_block(const Module *m, Id inst) {
    return opcode(m, parent_of(m, inst)) == SpvOpLabel;
}

/* A non-semantic instruction that stands after a function. It is kept among the globals. */
static inline bool is_trailing(const Module *m, Id inst) {
    return opcode(m, inst) == SpvOpExtInst && has_flag(m, inst, FLAG_FORWARD);
}

static inline Function *function_of(const Module *m, Id function) {
    return &m->functions[m->rows[function].position];
}

static inline Function *function_holding(const Module *m, Id inst) {
    return function_of(m, parent_of(m, parent_of(m, inst)));
}

/* Memory and side tables for the current pass. Both last until their scope is left. */

static inline Scope enter_scope(const Module *m) {
    return (Scope){m->memory.scratch, m->open_notes};
}

static inline void leave_scope(Module *m, Scope scope) {
    arena_rewind(&m->memory, &m->memory.scratch, scope.scratch);
    m->open_notes = scope.open_notes;
}

INTERNAL Notes *open_notes(Module *m);

static inline void clear_notes(Notes *notes) {
    notes->stamp++;
}

static inline uint32_t note(const Notes *notes, Id inst) {
    return notes->entries[inst].stamp == notes->stamp ? notes->entries[inst].value : 0;
}

static inline void set_note(Notes *notes, Id inst, uint32_t value) {
    notes->entries[inst] = (struct Note){notes->stamp, value};
}

static inline void add_note_bits(Notes *notes, Id inst, uint32_t bits) {
    set_note(notes, inst, note(notes, inst) | bits);
}

static inline void *take_scratch(Module *m, size_t size) {
    return arena_take(&m->memory, &m->memory.scratch, size);
}

#define scratch_array(m, Type, count)                                                              \
    ((Type *)memset(take_scratch(m, sizeof(Type) * (count)), 0, sizeof(Type) * (count)))

INTERNAL void grow_list(Module *m, Arena *arena, IdList *list);

static inline void push_in(Module *m, Arena *arena, IdList *list, Id item) {
    if (list->count == list->capacity)
        grow_list(m, arena, list);
    list->items[list->count++] = item;
}

static inline void push(Module *m, IdList *list, Id item) {
    push_in(m, &m->memory.scratch, list, item);
}

static inline Id pop(IdList *list) {
    return list->items[--list->count];
}

#endif
