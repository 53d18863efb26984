#include "assembly.h"

#include "support/files.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NAME_SIZE 128
#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

/* In the module's order. */
typedef enum Section {
    CAPABILITIES,
    EXTENSIONS,
    IMPORTS,
    MEMORY_MODEL,
    ENTRY_POINTS,
    MODES,
    SOURCES,
    NAMES,
    DECORATIONS,
    GLOBALS,
    MAIN_VARIABLES,
    MAIN_BODY,
    FUNCTIONS,
    MODULE_SECTIONS,
    DEFINED = MODULE_SECTIONS, /* every name so far, each between spaces */
    INTERFACE,
    WAITING_OUTPUTS, /* until the block's phis have ended */
    SECTION_COUNT
} Section;

typedef struct Builder {
    FILE *streams[SECTION_COUNT];
    char *texts[SECTION_COUNT];
    size_t lengths[SECTION_COUNT];
    Section code; /* where instructions go: MAIN_BODY, or FUNCTIONS inside an OpFunction */
} Builder;

static const struct {
    const char *name, *definition, *capability;
} scalars[] = {{"void", "OpTypeVoid", NULL},           {"bool", "OpTypeBool", NULL},
               {"char", "OpTypeInt 8 1", "Int8"},      {"uchar", "OpTypeInt 8 0", "Int8"},
               {"short", "OpTypeInt 16 1", "Int16"},   {"ushort", "OpTypeInt 16 0", "Int16"},
               {"int", "OpTypeInt 32 1", NULL},        {"uint", "OpTypeInt 32 0", NULL},
               {"long", "OpTypeInt 64 1", "Int64"},    {"ulong", "OpTypeInt 64 0", "Int64"},
               {"half", "OpTypeFloat 16", "Float16"},  {"float", "OpTypeFloat 32", NULL},
               {"double", "OpTypeFloat 64", "Float64"}};

static const struct {
    const char *opcodes;
    Section section;
} homes[] = {{"OpCapability", CAPABILITIES},
             {"OpExtension", EXTENSIONS},
             {"OpExtInstImport", IMPORTS},
             {"OpMemoryModel", MEMORY_MODEL},
             {"OpEntryPoint", ENTRY_POINTS},
             {"OpExecutionMode*", MODES},
             {"Op@(String|Source*)", SOURCES},
             {"Op?(Member)Name", NAMES},
             {"Op@(*Decorate*|DecorationGroup)", DECORATIONS},
             {"Op@(Type|Constant|SpecConstant)*", GLOBALS}};

static bool matches(const char *pattern, const char *text) {
    return fnmatch(pattern, text, FNM_EXTMATCH) == 0;
}

__attribute__((format(printf, 3, 4))) static void add(Builder *b, Section section,
                                                      const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    vfprintf(b->streams[section], pattern, arguments);
    va_end(arguments);
    fflush(b->streams[section]);
}

static bool has(const Builder *b, Section section, const char *word) {
    char *spaced = format(" %s ", word);
    bool found = strstr(b->texts[section], spaced) != NULL;
    free(spaced);
    return found;
}

static void require(Builder *b, const char *capability) {
    if (capability && !has(b, CAPABILITIES, capability))
        add(b, CAPABILITIES, "OpCapability %s \n", capability);
}

static void add_resolved(Builder *b, Section section, const char *line);

/* Defines `name` unless that has been done. Takes ownership of `definition`. */
static void define(Builder *b, Section section, const char *name, char *definition) {
    if (!has(b, DEFINED, name)) {
        add(b, DEFINED, " %s ", name);
        char *line = format("%%%s = %s", name, definition);
        add_resolved(b, section, line);
        free(line);
    }
    free(definition);
}

static bool declare_scalar_or_constant(Builder *b, const char *name) {
    for (size_t i = 0; i < COUNT_OF(scalars); i++) {
        size_t length = strlen(scalars[i].name);
        if (strncmp(name, scalars[i].name, length) != 0)
            continue;
        const char *rest = name + length;
        if (*rest == 0) {
            require(b, scalars[i].capability);
            define(b, GLOBALS, name, format("%s", scalars[i].definition));
            return true;
        }
        if (matches("_?(n)+([0-9])", rest)) {
            bool negative = rest[1] == 'n';
            define(b, GLOBALS, name,
                   format("OpConstant %%%s %s%s", scalars[i].name, negative ? "-" : "",
                          rest + 1 + negative));
            return true;
        }
    }
    return false;
}

/* Declares a type or constant from the name that the disassembler would give it. */
static void declare(Builder *b, const char *name) {
    if (has(b, DEFINED, name) || declare_scalar_or_constant(b, name))
        return;
    if (matches("@(true|false)", name)) {
        define(b, GLOBALS, name, format("OpConstant%s %%bool", *name == 't' ? "True" : "False"));
    } else if (matches("glsl", name)) {
        define(b, IMPORTS, name, format("OpExtInstImport \"GLSL.std.450\""));
    } else if (matches("v[234]*", name)) {
        define(b, GLOBALS, name, format("OpTypeVector %%%s %c", name + 2, name[1]));
    } else if (matches("mat[234]v*", name)) {
        define(b, GLOBALS, name, format("OpTypeMatrix %%%s %c", name + 4, name[3]));
    } else if (matches("_ptr_*_*", name)) {
        const char *storage = name + strlen("_ptr_"), *end = strchr(storage, '_');
        define(b, GLOBALS, name,
               format("OpTypePointer %.*s %%%s", (int)(end - storage), storage, end + 1));
    } else if (matches("_arr_*_uint_+([0-9])", name)) {
        const char *element = name + strlen("_arr_"), *end = strrchr(name, '_') - strlen("_uint");
        define(b, GLOBALS, name,
               format("OpTypeArray %%%.*s %%%s", (int)(end - element), element, end + 1));
    } else if (matches("@(null|undef)_*", name)) {
        define(
            b, GLOBALS, name,
            format("%s %%%s", *name == 'n' ? "OpConstantNull" : "OpUndef", strchr(name, '_') + 1));
    }
}

/* Declares `%type(values)`, and turns `type` into the constant's name. */
static void declare_literal(Builder *b, char type[NAME_SIZE], const char *values) {
    char definition[4 * NAME_SIZE];
    int length = (int)strcspn(values, ")");
    if (matches("v[234]*", type)) {
        int used = snprintf(definition, sizeof definition, "OpConstantComposite %%%s", type);
        for (const char *at = values; at < values + length; at += strcspn(at, ",)") + 1)
            used += snprintf(definition + used, sizeof definition - (size_t)used, " %%%s(%.*s)",
                             type + 2, (int)strcspn(at, ",)"), at);
    } else if (matches("bool", type)) {
        snprintf(type, NAME_SIZE, "%.*s", length, values);
        return;
    } else {
        snprintf(definition, sizeof definition, "OpConstant %%%s %.*s", type, length, values);
    }
    size_t type_length = strlen(type);
    snprintf(type + type_length, NAME_SIZE - type_length, "_%.*s", length, values);
    for (char *c = type; *c; c++)
        if (!isalnum((unsigned char)*c))
            *c = *c == '-' ? 'n' : *c == ',' ? 'c' : '_';
    define(b, GLOBALS, type, format("%s", definition));
}

/* Adds a line after the declarations that it needs. */
static void add_resolved(Builder *b, Section section, const char *line) {
    char *resolved;
    size_t size;
    FILE *out = open_memstream(&resolved, &size);
    for (bool quoted = false; *line;) {
        quoted ^= *line == '"';
        fputc(*line, out);
        if (*line++ != '%' || quoted)
            continue;
        char name[NAME_SIZE];
        size_t length = strspn(line, NAME_CHARACTERS);
        snprintf(name, sizeof name, "%.*s", (int)length, line);
        line += length;
        if (*line == '(' && strchr(line, ')') && strcspn(line, ")") < NAME_SIZE) {
            declare_literal(b, name, line + 1);
            line = strchr(line, ')') + 1;
        }
        declare(b, name);
        fputs(name, out);
    }
    fclose(out);
    add(b, section, "%s \n", resolved);
    free(resolved);
}

typedef struct Instruction {
    char result[NAME_SIZE], opcode[NAME_SIZE], type[NAME_SIZE];
} Instruction;

static Instruction parse_instruction(const char *code) {
    Instruction parsed = {0};
    if (sscanf(code, "%%%127s = %127s %%%127s", parsed.result, parsed.opcode, parsed.type) < 1)
        sscanf(code, "%127s", parsed.opcode);
    return parsed;
}

/* A volatile Workgroup variable takes any type, and no optimizer may look through it. */
static void add_port(Builder *b, const char *name, const char *type) {
    define(b, GLOBALS, name + 1, format("OpVariable %%_ptr_Workgroup_%s Workgroup", type));
    add(b, NAMES, "OpName %s \"%s\"\n", name, name + 1);
    add(b, INTERFACE, " %s", name);
}

static void add_input(Builder *b, const Instruction *inst) {
    char *port = format("%s%s", INPUT_PREFIX, inst->result);
    add_port(b, port, inst->type);
    add(b, b->code, "%%%s = OpLoad %%%s %s Volatile\n", inst->result, inst->type, port);
    free(port);
}

static void add_output(Builder *b, const Instruction *inst, unsigned line_number) {
    char *port = format("%s%u", OUTPUT_PREFIX, line_number);
    add_port(b, port, inst->type);
    add(b, WAITING_OUTPUTS, "OpStore %s %%%s Volatile\n", port, inst->result);
    free(port);
}

static void flush_outputs(Builder *b) {
    add(b, b->code, "%.*s", (int)b->lengths[WAITING_OUTPUTS], b->texts[WAITING_OUTPUTS]);
    rewind(b->streams[WAITING_OUTPUTS]);
    fflush(b->streams[WAITING_OUTPUTS]);
}

static Section section_of(const Builder *b, const Instruction *inst, const char *code) {
    for (size_t i = 0; i < COUNT_OF(homes); i++)
        if (matches(homes[i].opcodes, inst->opcode))
            return homes[i].section;
    if (b->code == MAIN_BODY && matches("Op@(Variable|UntypedVariableKHR)", inst->opcode))
        return strstr(code, " Function") ? MAIN_VARIABLES : GLOBALS;
    return b->code == MAIN_BODY && matches("OpUndef", inst->opcode) ? GLOBALS : b->code;
}

static void add_line(Builder *b, const Line *line) {
    Instruction inst = parse_instruction(line->code);
    if (!matches("OpPhi", inst.opcode))
        flush_outputs(b);
    if (matches("OpFunction", inst.opcode))
        b->code = FUNCTIONS;

    Section section = section_of(b, &inst, line->code);
    if (matches("input", inst.opcode))
        add_input(b, &inst);
    else
        add_resolved(b, section, line->code);
    if (section == GLOBALS && matches("Op@(Variable|UntypedVariableKHR)", inst.opcode))
        add(b, INTERFACE, " %%%s", inst.result);
    /* Plain types and constants keep the disassembler's names, which spell out their value. */
    if (matches("[a-zA-Z_]*", inst.result) &&
        !matches("Op@(Type!(Struct)|Constant|ConstantTrue|ConstantFalse)", inst.opcode))
        add(b, NAMES, "OpName %%%s \"%s\"\n", inst.result, inst.result);
    if (matches("gives", line->key))
        add_output(b, &inst, line->number);
    if (matches("OpFunctionEnd", inst.opcode) && !has(b, DEFINED, "main"))
        b->code = MAIN_BODY;
}

static const char *void_function_type(const Case *test, char name[NAME_SIZE]) {
    for_each_line (line, test)
        if (matches("* OpTypeFunction %void", line->code) && sscanf(line->code, "%127s", name) == 1)
            return name;
    return NULL;
}

/* Wraps the instructions that are in no function in a compute shader's main. */
static char *add_main(Builder *b, const Case *test, unsigned minor_version) {
    flush_outputs(b);
    char name[NAME_SIZE];
    const char *type = void_function_type(test, name);
    if (!type)
        define(b, GLOBALS, "main_type", format("OpTypeFunction %%void"));
    if (b->lengths[ENTRY_POINTS] == 0) {
        add(b, ENTRY_POINTS, "OpEntryPoint GLCompute %%main \"main\"%s\n",
            minor_version >= 4 ? b->texts[INTERFACE] : "");
        if (!strstr(b->texts[MODES], "LocalSize"))
            add(b, MODES, "OpExecutionMode %%main LocalSize 1 1 1\n");
    }
    add(b, MAIN_BODY, "OpReturn\nOpFunctionEnd\n");
    return format("%%main = OpFunction %%void None %s\n%%entry = OpLabel\n",
                  type ? type : "%main_type");
}

char *complete_assembly(const Case *test, unsigned minor_version) {
    Builder b = {.code = MAIN_BODY};
    for (Section s = 0; s < SECTION_COUNT; s++) {
        b.streams[s] = open_memstream(&b.texts[s], &b.lengths[s]);
        fflush(b.streams[s]);
    }
    for_each_line (line, test)
        add(&b, DEFINED, " %s ", parse_instruction(line->code).result);
    for_each_line (line, test)
        if (*line->code)
            add_line(&b, line);
    require(&b, "Shader");
    if (b.lengths[MEMORY_MODEL] == 0)
        add(&b, MEMORY_MODEL, "OpMemoryModel Logical GLSL450\n");
    bool needs_main = !has(&b, DEFINED, "main") &&
                      (b.lengths[ENTRY_POINTS] == 0 || has(&b, ENTRY_POINTS, "%main"));
    char *opening = needs_main ? add_main(&b, test, minor_version) : NULL;

    char *module;
    size_t size;
    FILE *out = open_memstream(&module, &size);
    for (Section s = 0; s < SECTION_COUNT; s++) {
        fclose(b.streams[s]);
        if (s == MAIN_VARIABLES && opening)
            fputs(opening, out);
        if (s < MODULE_SECTIONS)
            fputs(b.texts[s], out);
        free(b.texts[s]);
    }
    fclose(out);
    free(opening);
    return module;
}
