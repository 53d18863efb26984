/* One walk over the words: indexes each instruction, checks it, and puts it in its ring. */
#include "core/annotations.h"
#include "core/operands.h"
#include "core/renumbering.h"
#include "core/rows.h"
#include "core/stream.h"

typedef struct Reader {
    Module *m;
    ReadExtent extent;
    uint32_t bound;
    uint32_t usual_ids; /* how many ids from 1 up are used as they are */
    Section section;
    Function *function;
    Id block; /* open until its terminator */
    Id line;
    Id debug_info;                       /* the import whose instructions are left out */
    Id last_variable;                    /* of the entry block, or its label */
    uint32_t code_start, function_start; /* in words */
    IdList forward_uses;                 /* pairs of an instruction and an id it names */
    bool has_groups, takes_ordinary;

    Renumbering renumbering; /* used if there are no usual ids */
} Reader;

static HINTS(cold) Id read_unusual_id(Reader *r, uint32_t *word) {
    if (!*word || *word >= r->bound)
        malformed(r->m, "id %u is outside the bound of %u", *word, r->bound);
    *word = renumber(r->m, &r->renumbering, *word);
    return *word;
}

static inline Id read_id(Reader *r, uint32_t *word) {
    return *word - 1 < r->usual_ids ? *word : read_unusual_id(r, word);
}

static Id peek_id(Reader *r, uint32_t word) {
    return read_id(r, &word);
}

static bool is_defined(const Module *m, Id id) {
    return m->rows[id].operands_at != 0;
}

/* Defined among the globals or in this function. A function itself counts as neither. */
static bool is_in_scope(const Reader *r, Id id) {
    uint32_t at = r->m->rows[id].operands_at;
    return (at - 1 < r->code_start) | (at > r->function_start);
}

static void defer_use(Reader *r, Id inst, Id id) {
    if (id == inst && opcode(r->m, inst) != SpvOpPhi)
        malformed(r->m, "%s uses its own result", opcode_name(r->m, inst));
    if (r->section == SECTION_GLOBALS) {
        if (opcode(r->m, inst) == SpvOpTypeForwardPointer)
            set_flag(r->m, id, FLAG_FORWARD);
        else if (opcode(r->m, inst) == SpvOpExtInst && r->m->input.has_debug_info)
            unsupported(r->m, "its debug information refers ahead");
        else if (!has_flag(r->m, id, FLAG_FORWARD))
            malformed(r->m, "%s uses id %u before its definition", opcode_name(r->m, inst), id);
    }
    push(r->m, &r->forward_uses, inst);
    push(r->m, &r->forward_uses, id);
}

static Id owner_of(const Module *m, Id inst) {
    return is_in_block(m, inst) ? parent_of(m, parent_of(m, inst)) : parent_of(m, inst);
}

static void check_forward_use(Module *m, Id inst, Id id) {
    if (!is_defined(m, id))
        malformed(m, "%s uses id %u, which is never defined", opcode_name(m, inst), id);
    if (!is_in_block(m, inst))
        return;
    uint32_t op = opcode(m, inst);
    if (opcode(m, id) == SpvOpFunction) {
        /* Some instructions take a function as a callback. */
        if (op != SpvOpFunctionCall)
            set_flag(m, id, FLAG_PINNED);
        return;
    }
    if (is_trailing(m, id))
        unsupported(m, "a function uses an instruction from between functions");
    bool may_look_ahead = op == SpvOpPhi || opcode(m, id) == SpvOpLabel;
    if (!may_look_ahead || owner_of(m, id) != owner_of(m, inst))
        malformed(m, "%s uses id %u before its definition or outside its function",
                  opcode_name(m, inst), id);
}

static uint32_t case_words(Reader *r, Id inst) {
    if (opcode(r->m, inst) != SpvOpSwitch)
        return 0;
    Id type = type_of(r->m, peek_id(r, literal(r->m, inst, 0)));
    if (opcode(r->m, type) != SpvOpTypeInt)
        malformed(r->m, "OpSwitch's selector is not an integer");
    return literal(r->m, type, 0) > 32 ? 2 : 1;
}

static HINTS(noinline) uint32_t decode_unusual(Reader *r, Id inst) {
    if (!opcode_name(r->m, inst))
        unsupported(r->m, "opcode %u is unknown to this build", opcode(r->m, inst));
    if (r->extent == READ_ALL && !opcode_info(opcode(r->m, inst))->is_reviewed)
        unsupported(r->m, "%s has not been reviewed", opcode_name(r->m, inst));
    return decode_operands(r->m, inst, case_words(r, inst));
}

/* Fills in the row of the instruction at word `at`. */
static inline Id index_instruction(Reader *r, const OpcodeInfo *info, uint32_t at) {
    Module *m = r->m;
    uint32_t *words = m->words + at, first = *words, traits = info->traits;
    uint32_t head = info->head_words, count = (first >> 16) - head;
    if (first >> 16 < head)
        malformed(m, "%s at word %u is too short", info->name, at);
    Id type = 0;
    if (traits & TRAIT_HAS_TYPE && !has_trait(m, type = read_id(r, words + 1), TRAIT_TYPE))
        malformed(m, "the type of %s at word %u is not a type", info->name, at);
    Id inst = traits & TRAIT_HAS_RESULT ? read_id(r, words + head - 1) : new_row(m);
    if (is_defined(m, inst))
        malformed(m, "id %u is defined twice", inst);

    Row *row = &m->rows[inst];
    row->opcode = (uint16_t)first;
    row->operand_count = (uint16_t)count;
    row->operands_at = at + head;
    row->type = type;
    row->flags |= traits << TRAITS_SHIFT;
    row->line = r->line;
    if (count >= info->fewest_plain && count <= info->most_plain)
        row->id_mask = count < 32 ? info->id_mask & ((1u << count) - 1) : info->id_mask;
    else
        row->id_mask = decode_unusual(r, inst);
    return inst;
}

static inline void read_uses(Reader *r, Id inst) {
    uint32_t *words = raw_operands(r->m, inst);
    for_each_id_operand (r->m, i, inst) {
        Id id = read_id(r, &words[i]);
        if (id == inst || !is_in_scope(r, id))
            defer_use(r, inst, id);
    }
}

static void enter_section(Reader *r, Id inst, Section section) {
    if (section < r->section)
        malformed(r->m, "%s is out of order", opcode_name(r->m, inst));
    r->section = section;
}

static void read_annotation(Reader *r, Id inst) {
    uint32_t op = opcode(r->m, inst);
    if (op == SpvOpDecorationGroup || op == SpvOpGroupDecorate || op == SpvOpGroupMemberDecorate) {
        r->has_groups = true;
        read_uses(r, inst);
        return;
    }
    /* A target that is never defined needs no check: the annotation goes with it. */
    if (r->m->rows[inst].id_mask == 1)
        read_id(r, raw_operands(r->m, inst));
    else
        read_uses(r, inst);
    attach_annotation(r->m, inst);
}

static inline void read_declaration(Reader *r, Id inst, Section section) {
    Module *m = r->m;
    /* Front ends mix up strings, names and process notes, and drivers do not mind. */
    bool is_debug = section >= SECTION_SOURCES && section <= SECTION_PROCESSES;
    enter_section(r, inst, is_debug ? SECTION_SOURCES : section);
    if (section == SECTION_NAMES || section == SECTION_DECORATIONS) {
        read_annotation(r, inst);
    } else if (opcode(m, inst) == SpvOpExtInstImport &&
               string_starts_with(m, inst, 0, "NonSemantic.Shader.DebugInfo.")) {
        if (is_enabled(m, PASS_STRIP_DEBUG)) {
            record_fired(m, PASS_STRIP_DEBUG);
            r->debug_info = inst;
            return;
        }
        m->input.has_debug_info = true;
    } else {
        read_uses(r, inst);
        if (section <= SECTION_EXTENSIONS && r->extent == READ_ALL)
            check_reviewed(m, inst);
        if (section < SECTION_SOURCES)
            read_module_facts(m, inst);
        else if (has_flag(m, inst, FLAG_FORWARD) && opcode(m, inst) != SpvOpTypePointer)
            unsupported(m, "a forward pointer is defined by %s", opcode_name(m, inst));
    }
    append(m, m->sections[section], inst);
}

static void begin_function(Reader *r, Id inst) {
    Module *m = r->m;
    if (r->function)
        malformed(m, "OpFunction is inside a function");
    read_uses(r, inst);
    if (m->function_count == m->function_capacity) {
        uint32_t capacity = m->function_capacity * 2 + 4;
        m->functions = resize_block(&m->memory, m->functions, m->function_count * sizeof(Function),
                                    capacity * sizeof(Function));
        m->function_capacity = capacity;
    }
    m->rows[inst].position = m->function_count;
    m->rows[inst].previous = m->rows[inst].next = inst;
    r->function = &m->functions[m->function_count++];
    *r->function = (Function){.id = inst};
    r->function_start = m->rows[inst].operands_at;
    if (r->section != SECTION_CODE)
        r->code_start = r->function_start - 1;
    r->section = SECTION_CODE;
}

static void read_between_blocks(Reader *r, Id inst) {
    Module *m = r->m;
    uint32_t op = opcode(m, inst);
    if (op == SpvOpFunction) {
        begin_function(r, inst);
    } else if (r->function && op == SpvOpLabel) {
        m->rows[inst].previous = m->rows[inst].next = r->block = inst;
        m->rows[inst].parent = r->function->id;
        m->rows[inst].line = 0;
        if (!r->function->entry)
            r->function->entry = r->last_variable = inst;
    } else if (r->function && op == SpvOpFunctionParameter && !r->function->entry) {
        append(m, r->function->id, inst);
    } else if (r->function && op == SpvOpFunctionEnd) {
        r->function = NULL;
    } else if (r->function && op == SpvOpExtInst) {
        unsupported(m, "it has an extended instruction between blocks");
    } else if (op == SpvOpExtInst) {
        read_uses(r, inst);
        set_flag(m, inst, FLAG_FORWARD);
        append(m, m->sections[SECTION_GLOBALS], inst);
        m->input.has_trailer = true;
    } else {
        malformed(m, "%s is outside a block", opcode_name(m, inst));
    }
}

static void check_place_in_block(Reader *r, Id inst) {
    Module *m = r->m;
    Id before = previous_of(m, r->block);
    uint32_t op = opcode(m, inst), previous = opcode(m, before);
    bool fits = true;
    if (previous == SpvOpSelectionMerge)
        fits = op == SpvOpBranchConditional || op == SpvOpSwitch;
    else if (previous == SpvOpLoopMerge)
        fits = op == SpvOpBranchConditional || op == SpvOpBranch;
    else if (op == SpvOpPhi)
        fits = (previous == SpvOpPhi || previous == SpvOpLabel) && r->block != r->function->entry &&
               operand_count(m, inst) % 2 == 0;
    else if (op == SpvOpVariable)
        fits = r->block == r->function->entry && literal(m, inst, 0) == SpvStorageClassFunction;
    else if (op == SpvOpLabel || op == SpvOpFunction || op == SpvOpFunctionParameter ||
             op == SpvOpFunctionEnd)
        malformed(m, "block %u has no terminator", r->block);
    if (!fits && m->input.has_debug_info && (op == SpvOpExtInst || previous == SpvOpExtInst))
        unsupported(m, "its debug information stands before a phi or after a merge");
    if (!fits)
        malformed(m, "%s is misplaced in block %u", opcode_name(m, inst), r->block);
}

static bool may_be_global(uint32_t op) {
    return op == SpvOpVariable || op == OP_UNTYPED_VARIABLE || op == SpvOpUndef ||
           op == SpvOpExtInst;
}

/* Handles what belongs to no ring. Returns whether that was all there is to do. */
static bool read_aside(Reader *r, Id inst) {
    Module *m = r->m;
    switch (opcode(m, inst)) {
    case SpvOpLine:
        read_uses(r, inst);
        r->line = inst;
        return true;
    case SpvOpNoLine:
        r->line = 0;
        return true;
    case SpvOpNop:
    case SpvOpExtInst:
    case OP_EXT_INST_WITH_FORWARD_REFS:
        if (opcode(m, inst) == SpvOpNop || peek_id(r, literal(m, inst, 0)) == r->debug_info) {
            m->input.instructions += r->section == SECTION_CODE;
            return true;
        }
        if (opcode(m, inst) != SpvOpExtInst)
            unsupported(m, "an extended instruction refers ahead");
        return false;
    default:
        return false;
    }
}

/* Passes find variables at the start of their block, where debug information may stand too. */
static void append_code(Reader *r, Id inst) {
    if (opcode(r->m, inst) == SpvOpVariable && r->m->input.has_debug_info) {
        insert_before(r->m, next_of(r->m, r->last_variable), inst);
        r->last_variable = inst;
    } else {
        append(r->m, r->block, inst);
    }
}

/* Returns false if the instruction is a global one. */
static HINTS(noinline) bool read_code(Reader *r, Id inst) {
    Module *m = r->m;
    uint32_t op = opcode(m, inst);
    if (read_aside(r, inst))
        return true;
    if (r->block) {
        check_place_in_block(r, inst);
        m->input.has_calls |= op == SpvOpFunctionCall;
        append_code(r, inst);
        read_uses(r, inst);
        if (has_trait(m, inst, TRAIT_TERMINATOR))
            r->block = r->line = 0;
    } else if (r->section != SECTION_CODE && may_be_global(op)) {
        return false;
    } else {
        read_between_blocks(r, inst);
    }
    r->takes_ordinary = r->block && op != SpvOpSelectionMerge && op != SpvOpLoopMerge;
    m->input.instructions++;
    return true;
}

static inline void read_instruction(Reader *r, const OpcodeInfo *info, uint32_t at) {
    Module *m = r->m;
    Id inst = index_instruction(r, info, at);
    Section section = info->section;
    /* The common case: no rule says where in a block it may stand, or what may follow it. */
    if (info->traits & TRAIT_ORDINARY && r->takes_ordinary) {
        append(m, r->block, inst);
        read_uses(r, inst);
        m->input.instructions++;
    } else if (section != SECTION_CODE || !read_code(r, inst)) {
        read_declaration(r, inst, section == SECTION_CODE ? SECTION_GLOBALS : section);
    }
}

static void check_header(Module *m, const uint32_t *words, size_t count) {
    if (count && words[0] != SpvMagicNumber)
        malformed(m, "it does not start with SPIR-V's magic number");
    if (count < HEADER_WORDS)
        malformed(m, "it is truncated: the header is incomplete");
    if (count > HONE_MAX_WORDS)
        fail(m, HONE_ERROR_LIMIT, "its size is past the limit of %u words", HONE_MAX_WORDS);
    if (words[3] > HONE_MAX_ID_BOUND)
        fail(m, HONE_ERROR_LIMIT, "its id bound is past the limit of %u", HONE_MAX_ID_BOUND);
    if (!words[3])
        malformed(m, "its id bound is 0");
    if (words[1] < 0x10000 || words[1] > 0x10600 || words[1] & 0xFF)
        unsupported(m, "SPIR-V version %u.%u is unknown", words[1] >> 16, words[1] >> 8 & 0xFF);
}

static uint32_t instruction_length(Module *m, const uint32_t *words, uint32_t count, uint32_t at) {
    uint32_t length = words[at] >> 16;
    if (!length)
        malformed(m, "the instruction at word %u has a length of 0", at);
    if (length > count - at)
        malformed(m, "it is truncated: the instruction at word %u runs past the end", at);
    return length;
}

static uint32_t declaration_words(Module *m, const uint32_t *words, uint32_t count) {
    uint32_t at = HEADER_WORDS;
    while (at < count && (words[at] & 0xFFFF) != SpvOpFunction)
        at += instruction_length(m, words, count, at);
    return at;
}

static uint32_t count_instructions(Module *m, const uint32_t *words, uint32_t count) {
    uint32_t instructions = 0;
    for (uint32_t at = HEADER_WORDS; at < count; at += instruction_length(m, words, count, at))
        instructions++;
    return instructions;
}

static void finish_reading(Reader *r) {
    Module *m = r->m;
    if (r->function)
        malformed(m, "it is truncated: the last function does not end");
    Id models = m->sections[SECTION_MEMORY_MODEL];
    if (next_of(m, models) == models)
        malformed(m, "it is truncated or incomplete: there is no OpMemoryModel");
    if (!m->function_count && (r->forward_uses.count || !m->input.is_library))
        malformed(m, "it is truncated or incomplete: there is no function");
    for (uint32_t i = 0; i < r->forward_uses.count; i += 2)
        check_forward_use(m, r->forward_uses.items[i], r->forward_uses.items[i + 1]);
}

void read_module(Module *m, const uint32_t *words, size_t word_count, ReadExtent extent) {
    check_header(m, words, word_count);
    uint32_t count = (uint32_t)word_count;
    if (extent == READ_DECLARATIONS)
        count = declaration_words(m, words, count);
    Reader r = {
        .m = m, .extent = extent, .bound = words[3], .code_start = count, .function_start = NONE};
    m->input.words = (uint32_t)word_count;
    m->input.version = words[1];
    m->input.generator = words[2];
    m->input.bound = r.bound;
    if (r.bound > word_count / 2 + 1024) {
        m->input.bound = count_instructions(m, words, (uint32_t)word_count) + 1;
        r.renumbering = start_renumbering(m);
    } else {
        r.usual_ids = r.bound - 1;
    }
    allocate_tables(m, words, count);

    for (uint32_t at = HEADER_WORDS, length; at < count; at += length) {
        length = instruction_length(m, words, count, at);
        read_instruction(&r, opcode_info(words[at] & 0xFFFF), at);
    }
    if (extent == READ_ALL)
        finish_reading(&r);
    if (r.has_groups)
        expand_decoration_groups(m);
}
