#include "trial.h"

#include "poison.h"
#include "support/check.h"
#include "support/files.h"
#include "support/glsl.h"
#include "support/spirv_opt.h"

#include <spirv/unified1/spirv.h>
#include <stdlib.h>

static DebugInfo debug_info_for(uint32_t seed) {
    if (seed % 11 == 10 && !glsl_cannot_make(DEBUG_INFO_NON_SEMANTIC))
        return DEBUG_INFO_NON_SEMANTIC;
    return seed % 11 == 9 ? DEBUG_INFO_LINES : DEBUG_INFO_NONE;
}

static void free_modules(Spirv *modules) {
    for (unsigned i = 0; i < MAX_STAGES; i++)
        spirv_free(&modules[i]);
}

void trial_free(Trial *trial) {
    free_modules(trial->inputs);
    for (unsigned i = 0; i < trial->shader.stage_count; i++)
        free(trial->shader.sources[i]);
}

static void assemble(Trial *trial) {
    Message error;
    Spirv module = spirv_assemble(trial->shader.sources[0], trial->shader.assembly_minor, &error);
    if (!module.words || spirv_validity(module, &error) != VALID_FOR_VULKAN)
        die("seed %u's assembly is invalid: %s", trial->seed, error.text);
    trial->inputs[0] = module;
}

bool trial_compile(Trial *trial, Message *error) {
    if (trial->shader.assembly_minor) {
        assemble(trial);
        return true;
    }
    unsigned minor = trial->seed % 3 ? 5 : 3; /* 1.4 changed selects, copies and interfaces */
    trial->activity = "glslang";
    for (unsigned i = 0; i < trial->shader.stage_count; i++) {
        trial->inputs[i] = glsl_must_compile(trial->shader.file_names[i], trial->shader.sources[i],
                                             minor, debug_info_for(trial->seed));
        if (spirv_validity(trial->inputs[i], error) != VALID_FOR_VULKAN) {
            trial_free(trial);
            return false;
        }
    }
    return true;
}

/* Mesa miscounts the rounds of a loop whose variable wraps past its bound, and spirv-opt leaves the
 * wrong count behind `while (i++ < n)`. Unrolling is Hone's alone here. */
static Spirv without_unrolling(Spirv module) {
    Spirv copy = spirv_copy(module.words, module.count);
    for (const uint32_t *i = NULL; (i = spirv_next(copy, i));)
        if (spirv_opcode(i) == SpvOpLoopMerge)
            copy.words[i + 3 - copy.words] = SpvLoopControlDontUnrollMask;
    return copy;
}

static Words execute(const Trial *trial, const Spirv *modules, bool poisoned) {
    Spirv prepared[MAX_STAGES] = {{0}};
    for (unsigned i = 0; i < trial->shader.stage_count; i++) {
        Spirv rolled = without_unrolling(modules[i]);
        prepared[i] = poisoned ? poison_undefined_values(rolled) : rolled;
        if (poisoned)
            spirv_free(&rolled);
    }
    Words words = rig_run(trial->rig, &trial->shader, prepared);
    free_modules(prepared);
    return words;
}

/* Assembly reads unset variables. Whatever they hold, Hone's output must find the same there. */
static Words execute_original(Trial *trial) {
    trial->activity = "the driver, on the original";
    return execute(trial, trial->inputs, trial->shader.assembly_minor != 0);
}

/* For a share of the words, one of which has a wrong value unless the guard is to hold. */
static void add_guard(Trial *trial, uint32_t choice, bool holds) {
    HoneWordValue *values = trial->guarded_values[trial->options.guard_count];
    HoneGuard *guard = &trial->guards[trial->options.guard_count++];
    values[0] = (HoneWordValue){{0, NUMBER_BLOCK, 0}, trial->shader.numbers[0] ^ !holds};
    *guard = (HoneGuard){values, 1};
    for (uint32_t i = 0; i < PUSH_WORDS; i++)
        if (choice >> i & 1)
            values[guard->value_count++] =
                (HoneWordValue){{HONE_PUSH_CONSTANTS, 0, 4 * i}, trial->shader.push_words[i]};
    for (uint32_t i = 1; i < NUMBER_COUNT / 2; i++)
        if (choice >> i & 1 || choice >> 31)
            values[guard->value_count++] =
                (HoneWordValue){{0, NUMBER_BLOCK, 4 * i}, trial->shader.numbers[i]};
}

/* In turns: a guard that holds, one that does not, and one that holds after one that does not. */
static void add_guards(Trial *trial) {
    uint32_t turn = trial->seed / 4 % 3, choice = trial->seed * 0x9E3779B1u;
    trial->options.guards = trial->guards;
    if (turn > 0)
        add_guard(trial, ~choice, false);
    if (turn != 1)
        add_guard(trial, choice, true);
}

/* Odd seeds are specialized, half of those lose their other entry points, and a quarter get some
 * push constants baked. One seed in four gets guards. */
void trial_start(Trial *trial, bool may_bake_push_words) {
    HoneOptions *options = &trial->options;
    options->specialize = trial->seed % 2 == 1;
    options->spec_values = trial->spec_values;
    if (trial->seed % 4 == 1)
        options->entry_point = "main";
    for (uint32_t id = 0; options->specialize && id < SPEC_COUNT; id++)
        if (trial->shader.spec_sizes[id])
            trial->spec_values[options->spec_value_count++] =
                (HoneSpecValue){id, trial->shader.spec_values[id]};
    if (trial->seed % 8 == 7 && may_bake_push_words) {
        options->baked_push_words = trial->seed / 8 % (1u << PUSH_WORDS);
        options->push_words = trial->shader.push_words;
    }
    if (trial->seed % 8 == 2 || trial->seed % 8 == 5)
        add_guards(trial);
    if (trial->rig)
        trial->expected = execute_original(trial);
}

static bool agrees(Trial *trial, const Spirv *modules, Message *error) {
    if (!trial->rig)
        return true;
    trial->activity = "the driver, on an optimized module";
    Words actual = execute(trial, modules, true);
    return same_words(&trial->expected, &actual, error);
}

/* The first number is only hashed, so any value will do. This one swaps the guards that hold with
 * those that do not. */
static bool agrees_after_change(Trial *trial, const Spirv *modules, Message *error) {
    if (!trial->rig)
        return true;
    Words before = trial->expected;
    trial->shader.numbers[0] ^= 1;
    trial->expected = execute_original(trial);
    bool agreed = agrees(trial, modules, error);
    trial->shader.numbers[0] ^= 1;
    trial->expected = before;
    return agreed;
}

static bool has_needed_counter(Spirv module) {
    for (const uint32_t *i = NULL; (i = spirv_next(module, i));)
        if (spirv_opcode(i) == SpvOpConstant && i[spirv_length(i) - 1] == NEEDED_COUNTER)
            return true;
    return false;
}

static bool optimize(Spirv input, const HoneOptions *options, HoneOutput *output, Message *error) {
    if (hone_optimize(input.words, input.count, options, output) != HONE_SUCCESS)
        set_message(error, "refused: %s", output->reason);
    else if (has_needed_counter(input) && !has_needed_counter(module_to_use(input, output)))
        set_message(error, "the loop over `endless` lost its counter, and may now never end");
    else
        return check_output(input, options, output, error);
    return false;
}

bool hone_is_right(Trial *trial, HonePassSet disabled, Outputs *outputs, Message *error) {
    HoneOptions options = trial->options;
    options.disabled_passes |= disabled;
    *outputs = (Outputs){0};
    trial->activity = "Hone";
    Spirv modules[MAX_STAGES] = {{0}};
    bool rewritten = false;
    for (unsigned i = 0; i < trial->shader.stage_count; i++) {
        if (!optimize(trial->inputs[i], &options, &outputs->stages[i], error))
            return false;
        modules[i] = module_to_use(trial->inputs[i], &outputs->stages[i]);
        rewritten |= outputs->stages[i].words != NULL;
    }
    return !rewritten || (agrees(trial, modules, error) &&
                          (!options.guard_count || agrees_after_change(trial, modules, error)));
}

void outputs_free(Outputs *outputs) {
    for (unsigned i = 0; i < MAX_STAGES; i++)
        hone_output_free(&outputs->stages[i]);
}

bool original_agrees(Trial *trial, Message *error) {
    return agrees(trial, trial->inputs, error);
}

bool spirv_opt_agrees(Trial *trial, Message *error) {
    trial->activity = "spirv-opt";
    set_message(error, "spirv-opt refused the module");
    Spirv modules[MAX_STAGES] = {{0}};
    bool agreed = true;
    for (unsigned i = 0; agreed && i < trial->shader.stage_count; i++) {
        Spirv rolled = without_unrolling(trial->inputs[i]);
        spirv_opt(rolled, false, &modules[i]);
        spirv_free(&rolled);
        agreed = modules[i].words && spirv_validity(modules[i], error) == VALID_FOR_VULKAN;
    }
    agreed = agreed && agrees(trial, modules, error);
    free_modules(modules);
    return agreed;
}
