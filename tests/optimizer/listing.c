#include "listing.h"

#include "assembly.h"
#include "support/files.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Also ends the cycles through a loop's phis. */
#define MAX_DEPTH 8

Listing list_module(Spirv module) {
    Listing listing = {.text = spirv_disassemble(module)};
    listing.lines = allocate(listing.text ? strlen(listing.text) : 0, sizeof *listing.lines);
    for (char *rest = listing.text; rest && *rest;)
        listing.lines[listing.count++] = strsep(&rest, "\n");
    return listing;
}

void listing_free(Listing *listing) {
    free(listing->text);
    free(listing->lines);
}

bool line_matches(const char *line, const char *pattern) {
    char *spaced_line = format(" %s ", line), *spaced_pattern = format("* %s *", pattern);
    bool found = fnmatch(spaced_pattern, spaced_line, FNM_EXTMATCH) == 0;
    free(spaced_line);
    free(spaced_pattern);
    return found;
}

size_t count_matches(const Listing *listing, const char *pattern) {
    size_t count = 0;
    for (size_t i = 0; i < listing->count; i++)
        count += line_matches(listing->lines[i], pattern);
    return count;
}

static int word_length(const char *word) {
    return (int)strcspn(word, " ");
}

static const char *next_word(const char *word) {
    word += word_length(word);
    return word + (*word == ' ');
}

static bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* What follows "id = " in the id's definition, or "" if `id` is a literal. */
static const char *definition_of(const Listing *listing, const char *id) {
    size_t length = (size_t)word_length(id);
    for (size_t i = 0; *id == '%' && i < listing->count; i++)
        if (strncmp(listing->lines[i], id, length) == 0 &&
            starts_with(listing->lines[i] + length, " = "))
            return listing->lines[i] + length + strlen(" = ");
    return "";
}

/* Spelled out for scalars and vectors, so that a case need not know which form Hone chose. */
static void print_null(FILE *out, const Listing *listing, const char *type_id) {
    const char *type = definition_of(listing, type_id);
    if (starts_with(type, "OpTypeVector")) {
        for (int i = 0; i < *next_word(next_word(type)) - '0'; i++) {
            fputc(i ? ',' : '(', out);
            print_null(out, listing, next_word(type));
        }
        fputc(')', out);
    } else if (starts_with(type, "OpTypeBool")) {
        fputs("false", out);
    } else {
        fputs(line_matches(type, "OpType@(Int|Float)") ? "0" : "null", out);
    }
}

static void print_value(FILE *out, const Listing *listing, const char *id, int depth);

static void print_call(FILE *out, const Listing *listing, const char *name, int name_length,
                       const char *operands, int depth) {
    fprintf(out, "%.*s(", name_length, name);
    for (const char *operand = operands; *operand; operand = next_word(operand)) {
        if (operand != operands)
            fputc(',', out);
        print_value(out, listing, operand, depth + 1);
    }
    fputc(')', out);
}

static void print_value(FILE *out, const Listing *listing, const char *id, int depth) {
    const char *opcode = definition_of(listing, id);
    const char *type = next_word(opcode), *operands = next_word(type);
    if (!*opcode || depth > MAX_DEPTH ||
        line_matches(opcode,
                     "Op@(Variable|Label|Function?(Parameter)|SpecConstant?(True|False))")) {
        fprintf(out, "%.*s", word_length(id), id);
    } else if (starts_with(opcode, "OpLoad ") && starts_with(operands, INPUT_PREFIX)) {
        operands += strlen(INPUT_PREFIX);
        fprintf(out, "%%%.*s", word_length(operands), operands);
    } else if (starts_with(opcode, "OpConstant ")) {
        fputs(operands, out);
    } else if (line_matches(opcode, "OpConstant@(True|False)")) {
        fputs(starts_with(opcode, "OpConstantTrue") ? "true" : "false", out);
    } else if (starts_with(opcode, "OpConstantNull ")) {
        print_null(out, listing, type);
    } else if (starts_with(opcode, "OpConstantComposite ")) {
        print_call(out, listing, "", 0, operands, depth);
    } else if (starts_with(opcode, "OpExtInst ")) {
        const char *name = next_word(operands);
        print_call(out, listing, name, word_length(name), next_word(name), depth);
    } else {
        print_call(out, listing, opcode + 2, word_length(opcode) - 2, operands, depth);
    }
}

char *stored_expression(const Listing *listing, const char *line) {
    if (!starts_with(line, "OpStore "))
        return NULL;
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    print_value(out, listing, next_word(next_word(line)), 0);
    fclose(out);
    return text;
}
