/* Runs shaders through the loader, the validation layer and a driver, with Hone and without it.
 * The files have the pass tests' format; docs/testing.md lists the directives that apply. */
#include "layered.h"
#include "optimizer/case_input.h"
#include "optimizer/listing.h"
#include "optimizer/verdict.h"
#include "support/files.h"
#include "support/isolate.h"
#include "support/options.h"

#include <stdlib.h>
#include <string.h>

#define MAX_DEVICES 24
#define DIRECTIVES "@(|level|passes|spirv|spec|push|fired|slow|extension|by-default)"

typedef struct Mode {
    const char *name;
    DebugInfo debug_info;
    bool specialize, gives_values, strips_debug_info;
} Mode;

static const Mode modes[] = {{"at module creation", DEBUG_INFO_NONE, false, true, false},
                             {"specialized", DEBUG_INFO_NONE, true, true, false},
                             {"specialized to the defaults", DEBUG_INFO_NONE, true, false, false},
                             {"with -g", DEBUG_INFO_LINES, false, true, false},
                             {"specialized, with -gVS", DEBUG_INFO_NON_SEMANTIC, true, true, false},
                             {"stripped, with -gVS", DEBUG_INFO_NON_SEMANTIC, true, true, true}};

typedef struct Run {
    Cases cases;
    size_t verdicts[VERDICT_COUNT];
    Device plain;
    /* Opening a device costs more than running a shader, so each choice of settings keeps one. */
    Layered layered[MAX_DEVICES];
    LayerChoice choices[MAX_DEVICES];
    size_t layered_count;
} Run;

typedef struct Trial {
    const Case *test;
    Settings settings;
    VkSpecializationMapEntry entries[MAX_SPEC_VALUES];
    VkSpecializationInfo values;
    Spirv module;
    bool has_spec_constants;
    Words expected[2]; /* by Mode.gives_values */
} Trial;

static const char *directive_or(const Case *test, const char *key, const char *otherwise) {
    const char *value = find_directive(test, key);
    return value ? value : otherwise;
}

/* A pass that is named is asked for, so the driver gets the whole rewrite whatever it is worth. */
static char *passes_for(const Case *test, const Mode *mode) {
    char *list = format("%s", mode->strips_debug_info ? "+strip-debug" : "");
    for (size_t i = 0; hone_pass(i) && !find_directive(test, "by-default"); i++) {
        char *longer =
            format("%s %s", list, hone_active_passes(NULL) >> i & 1 ? hone_pass(i)->name : "");
        free(list);
        list = longer;
    }
    char *whole = format("%s %s", list, directive_or(test, "passes", ""));
    free(list);
    return whole;
}

static Layered *device_for(Run *run, const Case *test, const Mode *mode) {
    char *passes = passes_for(test, mode);
    LayerChoice choice = {directive_or(test, "level", "safe"), passes, mode->specialize, NULL};
    for (size_t i = 0; i < run->layered_count; i++) {
        if (strcmp(run->choices[i].level, choice.level) == 0 &&
            strcmp(run->choices[i].passes, choice.passes) == 0 &&
            run->choices[i].specialize == choice.specialize) {
            free(passes);
            return &run->layered[i];
        }
    }
    if (run->layered_count == MAX_DEVICES)
        die("the cases use more than %d choices of settings", MAX_DEVICES);
    run->choices[run->layered_count] = choice;
    layered_open(&run->layered[run->layered_count], choice);
    return &run->layered[run->layered_count++];
}

/* Vulkan wants each value's size, which only the module knows. */
static void describe_values(Trial *trial) {
    HoneInterface interface;
    hone_inspect(trial->module.words, trial->module.count, &interface);
    trial->has_spec_constants = interface.spec_constant_count > 0;
    const HoneOptions *options = &trial->settings.options;
    uint32_t count = 0;
    for (size_t i = 0; i < options->spec_value_count; i++)
        for (size_t c = 0; c < interface.spec_constant_count && count == i; c++)
            if (interface.spec_constants[c].id == options->spec_values[i].id)
                trial->entries[count++] = (VkSpecializationMapEntry){
                    options->spec_values[i].id,
                    (uint32_t)(i * sizeof(HoneSpecValue) + offsetof(HoneSpecValue, bits)),
                    interface.spec_constants[c].width / 8};
    if (count != options->spec_value_count)
        die("%s sets a specialization constant that it lacks", trial->test->path);
    trial->values = (VkSpecializationInfo){
        count, trial->entries, sizeof trial->settings.spec_values, trial->settings.spec_values};
    hone_interface_free(&interface);
}

static Words execute(Device *device, const Trial *trial, Spirv module, bool gives_values) {
    return device_run(device, module, gives_values ? &trial->values : NULL,
                      trial->settings.push_words, GPU_PUSH_BYTES / sizeof(uint32_t));
}

/* A comparison means nothing unless Hone rewrote the shader, with the passes under test. But
 * leaving it alone is a right answer at the default settings, and with debug information. */
static bool did_its_work(const Trial *trial, const Mode *mode, Activity activity, Message *error) {
    HoneOptions named = {0};
    set_passes(&named, directive_or(trial->test, "fired", ""));
    HonePassSet missing = named.enabled_passes & ~activity.fired;
    HonePassSet unwanted = named.disabled_passes & activity.fired;
    if (find_directive(trial->test, "by-default") ||
        (mode->debug_info == DEBUG_INFO_NON_SEMANTIC && !mode->strips_debug_info)) {
        set_message(error, "%s", activity.lines ? "" : "the log shows no shader");
        return activity.lines > 0;
    }
    if (activity.shaders + activity.variants == 0)
        set_message(error, "the log shows no rewrite");
    else if (mode->specialize && trial->has_spec_constants && activity.variants == 0)
        set_message(error, "the log shows no variant");
    else if (missing && mode->debug_info == DEBUG_INFO_NONE)
        set_message(error, "%s did not fire", hone_pass((size_t)__builtin_ctzll(missing))->name);
    else if (unwanted)
        set_message(error, "%s fired", hone_pass((size_t)__builtin_ctzll(unwanted))->name);
    else
        return true;
    return false;
}

static void tally(Run *run, const Case *test, Verdict verdict, const char *what, const char *why) {
    run->verdicts[report(verdict, test, test->line_number, "%s%s%s", what, *why ? ": " : "",
                         why)]++;
}

static bool agrees(Layered *layered, const Trial *trial, const Mode *mode, Spirv module,
                   Message *error) {
    layered->device.gpu.validation_errors = 0;
    Words actual = execute(&layered->device, trial, module, mode->gives_values);
    if (!did_its_work(trial, mode, layered_activity(layered), error) ||
        !same_words(&trial->expected[mode->gives_values], &actual, error))
        return false;
    if (layered->device.gpu.validation_errors)
        set_message(error, "the validation layer reported errors");
    return !layered->device.gpu.validation_errors;
}

/* The driver's module holds the original, and the validation layer has a validator of its own. */
static bool is_accepted(Layered *layered, Spirv module) {
    Gpu *gpu = &layered->device.gpu;
    gpu->validation_errors = 0;
    VkShaderModule handle;
    GPU_CHECK(gpu_create_module(gpu, (GpuCode){module.words, module.count}, &handle));
    vkDestroyShaderModule(gpu->device, handle, NULL);
    return !gpu->validation_errors;
}

static Verdict run_mode(Run *run, const Trial *trial, const Mode *mode, Message *why) {
    const char *obstacle = glsl_cannot_make(mode->debug_info);
    if (obstacle) {
        set_message(why, "%s", obstacle);
        return SKIPPED;
    }
    Spirv module = build_input(trial->test, mode->debug_info, why);
    if (!module.words)
        return FAILED;
    Verdict verdict = SKIPPED;
    Layered *layered = device_for(run, trial->test, mode);
    if (!spirv_is_valid(module) ||
        (mode->debug_info == DEBUG_INFO_NON_SEMANTIC && !is_accepted(layered, module)))
        set_message(why, "this glslang's output is invalid");
    else
        verdict = agrees(layered, trial, mode, module, why) ? PASSED : FAILED;
    spirv_free(&module);
    return verdict;
}

static void run_modes(Run *run, Trial *trial) {
    bool has_values = trial->values.mapEntryCount > 0;
    trial->expected[true] = execute(&run->plain, trial, trial->module, true);
    if (has_values)
        trial->expected[false] = execute(&run->plain, trial, trial->module, false);
    Message ignored;
    if (same_words(&trial->expected[true], &(Words){{0}}, &ignored))
        die("%s writes nothing", trial->test->path);
    size_t mode_count = find_directive(trial->test, "slow") ? 1 : COUNT_OF(modes);
    for (const Mode *mode = modes; mode < modes + mode_count; mode++)
        if ((mode->gives_values || has_values) &&
            !(mode->strips_debug_info && find_directive(trial->test, "by-default")) &&
            (mode->debug_info == DEBUG_INFO_NONE || !trial->test->is_assembly)) {
            Message why = {""};
            tally(run, trial->test, run_mode(run, trial, mode, &why), mode->name, why.text);
        }
}

static void run_case(void *context, size_t index) {
    Run *run = context;
    Trial trial = {.test = &run->cases.items[index]};
    for_each_line (line, trial.test)
        if (!line_matches(line->key, DIRECTIVES))
            die("%s:%u: unknown directive %s", trial.test->path, line->number, line->key);
    const char *extension = find_directive(trial.test, "extension");
    if (extension && !gpu_has_extension(&run->plain.gpu, extension)) {
        tally(run, trial.test, SKIPPED, "the driver lacks", extension);
        return;
    }
    Message error;
    trial.module = build_input(trial.test, DEBUG_INFO_NONE, &error);
    if (!trial.module.words || spirv_validity(trial.module, &error) != VALID_FOR_VULKAN)
        die("%s: %s", trial.test->path, error.text);
    read_settings(trial.test, &trial.settings);
    describe_values(&trial);
    run_modes(run, &trial);
    spirv_free(&trial.module);
}

static void start(void *context) {
    Run *run = context;
    run->layered_count = 0;
    device_open(&run->plain, NULL);
}

static void finish(void *context) {
    Run *run = context;
    device_close(&run->plain);
    for (size_t i = 0; i < run->layered_count; i++) {
        layered_close(&run->layered[i]);
        free((char *)run->choices[i].passes);
    }
}

static void crashed(void *context, size_t index, const char *cause) {
    Run *run = context;
    tally(run, &run->cases.items[index], FAILED, "after the lines above", cause);
}

int main(int argc, char **argv) {
    Run *run = allocate_shared(1, sizeof *run);
    const Usage usage = {"FILE|FOLDER...\nRuns compute shaders with and without the layer.", NULL,
                         0, true, NULL};
    Paths paths = find_files(parse_command_line(argc, argv, &usage), "*.@(comp|spvasm)");
    for (size_t i = 0; i < paths.count; i++)
        read_cases(&run->cases, paths.items[i]);
    run_isolated(&(Jobs){.count = run->cases.count,
                         .timeout_seconds = 300,
                         .context = run,
                         .start = start,
                         .run = run_case,
                         .finish = finish,
                         .crashed = crashed});
    print_verdicts(run->verdicts);
    cases_free(&run->cases);
    paths_free(&paths);
    return run->verdicts[FAILED] || !run->verdicts[PASSED];
}
