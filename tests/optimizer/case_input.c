#include "case_input.h"

#include "assembly.h"
#include "listing.h"
#include "support/files.h"
#include "support/options.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char glsl_preamble[] = "#version 460\n"
                                    "#extension GL_EXT_shader_explicit_arithmetic_types : enable\n"
                                    "#extension GL_EXT_control_flow_attributes : enable\n";
static const char glsl_buffers[] = "layout(binding = 0) readonly buffer In { uint src[1024]; };\n"
                                   "layout(binding = 1) buffer Out { uint dst[1024]; };\n";

/* An integer, true, false, or a 32-bit float if it has a point. */
static uint64_t parse_bits(const char *text) {
    if (memchr(text, '.', strcspn(text, " "))) {
        float number = strtof(text, NULL);
        uint32_t bits;
        memcpy(&bits, &number, sizeof bits);
        return bits;
    }
    return *text == 't' ? 1 : strtoull(text, NULL, 0);
}

/* Takes "KEY=VALUE" off the front of `*list`. */
static bool next_pair(const char **list, uint32_t *key, uint64_t *bits) {
    if (!**list)
        return false;
    char *end;
    *key = (uint32_t)strtoul(*list, &end, 0);
    if (*end != '=')
        die("expected NUMBER=VALUE, not '%s'", *list);
    *bits = parse_bits(end + 1);
    *list = end + strcspn(end, " ");
    return true;
}

static void apply_setting(Settings *settings, const Line *line) {
    HoneOptions *options = &settings->options;
    const char *list = line->value;
    uint32_t key;
    uint64_t bits;
    if (strcmp(line->key, "level") == 0)
        set_level(options, line->value);
    if (strcmp(line->key, "passes") == 0)
        set_passes(options, line->value);
    if (strcmp(line->key, "entry") == 0)
        options->entry_point = line->value;
    options->specialize |= strcmp(line->key, "specialize") == 0;
    options->is_final |= strcmp(line->key, "final") == 0;
    options->find_decisive_push_words |= strcmp(line->key, "decisive") == 0;
    options->find_worth |= line_matches(line->key, "@(worth|floats)");
    options->has_robust_buffers |= strcmp(line->key, "robust") == 0;
    options->is_for_cpu |= strcmp(line->key, "for-cpu") == 0;
    options->keeps_positions |= strcmp(line->key, "keeps-positions") == 0;
    if (strcmp(line->key, "words") == 0)
        options->survey = &settings->survey;
    if (strcmp(line->key, "report") == 0)
        options->report_address = strtoull(line->value, NULL, 0);
    if (strcmp(line->key, "sampling") == 0)
        options->sampling_address = strtoull(line->value, NULL, 0);
    if (strcmp(line->key, "guard") == 0 && guards_read(&settings->guards, text_of(line->value)))
        die("'%s' is no guard", line->value);
    while (strcmp(line->key, "spec") == 0 && next_pair(&list, &key, &bits)) {
        if (options->spec_value_count == MAX_SPEC_VALUES)
            die("more than %d specialization values", MAX_SPEC_VALUES);
        settings->spec_values[options->spec_value_count++] = (HoneSpecValue){key, bits};
    }
    while (strcmp(line->key, "push") == 0 && next_pair(&list, &key, &bits)) {
        if (key % 4 || key / 4 >= HONE_MAX_PUSH_WORDS)
            die("no push-constant word starts at byte %u", key);
        settings->push_words[key / 4] = (uint32_t)bits;
        options->baked_push_words |= UINT64_C(1) << key / 4;
    }
}

void read_settings(const Case *test, Settings *settings) {
    *settings = (Settings){
        .options = {.spec_values = settings->spec_values, .push_words = settings->push_words}};
    for_each_line (line, test)
        apply_setting(settings, line);
    guards_lend(&settings->guards, settings->guard_views, &settings->options);
}

static bool mentions(const Case *test, const char *text) {
    for_each_line (line, test)
        if (strstr(line->code, text))
            return true;
    return false;
}

/* Keeps the file's line numbers, for glslang's messages. */
static char *complete_glsl(const Case *test) {
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    bool whole = mentions(test, "#version"), wrap = !mentions(test, "void main"), wrapping = false;
    if (!whole)
        fprintf(out, "%s%s", glsl_preamble, glsl_buffers);
    for_each_line (line, test) {
        if (wrap && !wrapping && !line->shared) {
            fputs("void main() {\n", out);
            wrapping = true;
        }
        if (!whole && *line->code)
            fprintf(out, "#line %u\n", line->number);
        fprintf(out, "%s\n", line->code);
    }
    fputs(wrapping ? "}\n" : "", out);
    fclose(out);
    return text;
}

DebugInfo debug_info_of(const Case *test) {
    const char *flag = find_directive(test, "debug");
    if (!flag)
        return DEBUG_INFO_NONE;
    if (!line_matches(flag, "-g?(VS)"))
        die("`debug` is -g or -gVS, not '%s'", flag);
    return strcmp(flag, "-g") == 0 ? DEBUG_INFO_LINES : DEBUG_INFO_NON_SEMANTIC;
}

Spirv build_input(const Case *test, DebugInfo debug_info, Message *error) {
    const char *version = find_directive(test, "spirv");
    if (version && !line_matches(version, "1.[0-6]"))
        die("`spirv` is 1.0 to 1.6, not '%s'", version);
    unsigned minor = version ? (unsigned)(version[2] - '0') : 5;
    char *text = test->is_assembly ? complete_assembly(test, minor) : complete_glsl(test);
    Spirv module = test->is_assembly ? spirv_assemble(text, minor, error)
                                     : glsl_compile(test->path, text, minor, debug_info, error);
    free(text);
    return module;
}
