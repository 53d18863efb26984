/* The library's entry points: each sets up a module, runs a job on it, and cleans up however the
 * job ended. */
#include "analysis/float_shaping.h"
#include "analysis/positions.h"
#include "core/annotations.h"
#include "core/stream.h"
#include "pipeline/pipeline.h"

#include <stdlib.h>
#include <string.h>

typedef struct Job {
    void (*work)(Module *m, const struct Job *job);
    const uint32_t *words;
    size_t word_count;
    HoneOutput *output;
    HoneInterface *info;
    CopyPolicy copies;
} Job;

/* What a copy folds away is known only afterwards, so a module that grew too much is done again
 * with fewer copies. */
static const struct Attempt {
    CopyPolicy copies;
    HonePassSet left_out;
} attempts[] = {{COPY_FOR_LITERALS, 0}, {COPY_FOR_ARRAYS, 0}, {COPY_FOR_ARRAYS, GROWING_PASSES}};

const char *hone_version(void) {
    return HONE_VERSION;
}

static HoneResult run_job(Module *m, const Job *job) {
    m->memory.reason = job->output->reason;
    m->memory.reason_size = sizeof job->output->reason;
    size_t words = job->word_count < HONE_MAX_WORDS ? job->word_count : 0;
    if (m->options && m->options->guard_count <= HONE_MAX_GUARDS)
        words *= 1 + m->options->guard_count; /* each has a copy of the code */
    m->work_left = work_budget(words);
    m->memory.allowance = memory_allowance(words);
    if (!setjmp(m->memory.on_failure)) {
        if (job->word_count && !job->words)
            fail(m, HONE_ERROR_ARGUMENT, "the words are NULL");
        job->work(m, job);
    }
    release_module(m);
    return m->memory.result;
}

static void check_options(Module *m) {
    const HoneOptions *options = m->options;
    if (options->level > HONE_LEVEL_FAST || options->stage > HONE_STAGE_CALLABLE)
        fail(m, HONE_ERROR_ARGUMENT, "the level or the stage is unknown");
    if ((options->spec_value_count && !options->spec_values) ||
        (options->baked_push_words && !options->push_words) ||
        (options->guard_count && !options->guards))
        fail(m, HONE_ERROR_ARGUMENT, "values are counted but not given");
    if (options->guard_count > HONE_MAX_GUARDS)
        fail(m, HONE_ERROR_ARGUMENT, "there are more than %u guards", HONE_MAX_GUARDS);
    for (size_t i = 0; i < options->guard_count; i++)
        if (options->guards[i].value_count && !options->guards[i].values)
            fail(m, HONE_ERROR_ARGUMENT, "values are counted but not given");
    if (options->report_address % (4 * HONE_REPORT_WORDS))
        fail(m, HONE_ERROR_ARGUMENT, "the table's address is not a multiple of its size");
    if (options->sampling_address % 8)
        fail(m, HONE_ERROR_ARGUMENT, "the sampling address is not a multiple of 8");
}

static void describe_push_words(Module *m, HoneOutput *output) {
    WordTable table = {0};
    uint64_t decisive = output->decisive_push_words = find_decisive_words(m, &table).parts[0];
    if (decisive)
        output->float_shaping_push_words =
            decisive & find_float_shaping(m, &table, NULL).words.parts[0];
}

static void optimize(Module *m, const Job *job) {
    HoneOutput *output = job->output;
    check_options(m);
    read_module(m, job->words, job->word_count, READ_ALL);
    leave_scope(m, (Scope){0});
    output->instructions_before = output->instructions_after = m->input.instructions;

    const char *unchanged = m->enabled ? "nothing to gain" : "no pass is enabled";
    bool has_copied_for_literals = optimize_module(m, job->copies, output);
    if (m->options->find_decisive_push_words)
        describe_push_words(m, output);
    if (!m->outcome.fired && !m->outcome.has_changed)
        fail(m, HONE_SUCCESS, "%s", unchanged);
    write_module(m, output);
    output->fired_passes = m->outcome.fired;
    if (has_copied_for_literals && output->instructions_after > output->instructions_before)
        m->memory.has_outgrown = true;
}

HoneResult hone_optimize(const uint32_t *words, size_t word_count, const HoneOptions *options,
                         HoneOutput *output) {
    static const HoneOptions defaults;
    if (!output)
        return HONE_ERROR_ARGUMENT;
    options = options ? options : &defaults;
    *output = (HoneOutput){0};
    HoneResult result = HONE_SUCCESS;
    size_t peak = 0;
    for (size_t i = 0; i < sizeof attempts / sizeof *attempts; i++) {
        hone_output_free(output);
        if (options->survey)
            memset(options->survey, 0, sizeof *options->survey);
        Module m = {.options = options,
                    .enabled = hone_active_passes(options) & ~attempts[i].left_out};
        result = run_job(&m, &(Job){optimize, words, word_count, output, NULL, attempts[i].copies});
        peak = m.memory.peak > peak ? m.memory.peak : peak;
        if (!m.memory.has_outgrown)
            break;
    }
    output->peak_memory = peak;
    return result;
}

void hone_output_free(HoneOutput *output) {
    if (!output)
        return;
    free(output->words);
    *output = (HoneOutput){0};
}

static HoneSpecConstant describe_spec_constant(Module *m, Id inst, Id spec_id) {
    classify_type(m, type_of(m, inst));
    Shape shape = shape_of(m, inst);
    HoneSpecConstant constant = {literal(m, spec_id, 2), HONE_SCALAR_BOOL, 32,
                                 opcode(m, inst) == SpvOpSpecConstantTrue};
    if (shape.kind == KIND_BOOL)
        return constant;
    if (shape.lanes != 1)
        unsupported(m, "specialization constant %u has an unknown type", constant.id);
    constant.kind = shape.is_signed ? HONE_SCALAR_SIGNED : HONE_SCALAR_UNSIGNED;
    if (shape.kind == KIND_FLOAT)
        constant.kind = HONE_SCALAR_FLOAT;
    constant.width = shape.width;
    constant.default_bits = literal_bits(m, inst) & low_bits(shape.width);
    return constant;
}

static void inspect(Module *m, const Job *job) {
    HoneInterface *info = job->info;
    read_module(m, job->words, job->word_count, READ_DECLARATIONS);
    for_each_inst (m, entry, m->sections[SECTION_ENTRY_POINTS])
        info->entry_point_count++;
    for_each_inst (m, decoration, m->sections[SECTION_DECORATIONS])
        info->writes_depth |= decorated_built_in(m, decoration) == SpvBuiltInFragDepth;
    IdList found = {0};
    for_each_global (m, inst)
        if (is_scalar_spec_constant(opcode(m, inst)) &&
            find_decoration(m, inst, SpvDecorationSpecId))
            push(m, &found, inst);
    if (found.count)
        info->spec_constants =
            resize_block(&m->memory, NULL, 0, found.count * sizeof(HoneSpecConstant));
    for (uint32_t i = 0; i < found.count; i++)
        info->spec_constants[info->spec_constant_count++] = describe_spec_constant(
            m, found.items[i], find_decoration(m, found.items[i], SpvDecorationSpecId));
}

HoneResult hone_inspect(const uint32_t *words, size_t word_count, HoneInterface *info) {
    if (!info)
        return HONE_ERROR_ARGUMENT;
    *info = (HoneInterface){0};
    Module m = {0};
    HoneOutput unused;
    HoneResult result = run_job(&m, &(Job){inspect, words, word_count, &unused, .info = info});
    if (result != HONE_SUCCESS)
        hone_interface_free(info);
    return result;
}

void hone_interface_free(HoneInterface *info) {
    if (!info)
        return;
    free(info->spec_constants);
    *info = (HoneInterface){0};
}

/* The other strings of debug information are names of types and variables, and source text. */
static bool looks_like_file(const char *string) {
    const char *dot = strrchr(string, '.');
    return dot && dot[1] && !strpbrk(dot, " )>") && !strpbrk(string, "\n;%");
}

/* Without the reader, which leaves out the debug information of some compilers. */
const char *hone_source_file(const uint32_t *words, size_t word_count) {
    if (!words || word_count < HEADER_WORDS || words[0] != SpvMagicNumber)
        return NULL;
    for (size_t at = HEADER_WORDS, length; at < word_count; at += length) {
        uint32_t op = words[at] & SpvOpCodeMask;
        length = words[at] >> SpvWordCountShift;
        if (!length || length > word_count - at || op == SpvOpFunction)
            break;
        if (op != SpvOpString || length < 3)
            continue;
        const char *string = (const char *)&words[at + 2];
        if (memchr(string, 0, (length - 2) * sizeof *words) && looks_like_file(string))
            return string;
    }
    return NULL;
}
