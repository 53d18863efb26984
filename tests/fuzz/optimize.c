/* Any words must be survived, and give the same answer twice without growing much. A valid module
 * must stay valid. */
#include "fuzz.h"
#include "optimize_input.h"

#include "support/check.h"
#include "support/files.h"

#include <stdio.h>
#include <stdlib.h>

static _Noreturn void fault(const char *what) {
    fprintf(stderr, "fault: %s\n", what);
    abort();
}

static HoneOptions decode(const FuzzOptions *fuzzed, HoneSpecValue values[FUZZ_SPEC_VALUES]) {
    HonePassSet known = 0;
    for (size_t i = 0; hone_pass(i); i++)
        known |= (HonePassSet)1 << i;
    HoneOptions options = {.level = fuzzed->level % (HONE_LEVEL_FAST + 1),
                           .enabled_passes = fuzzed->enabled_passes & known,
                           .disabled_passes = fuzzed->disabled_passes & known,
                           .specialize = fuzzed->flags & FUZZ_SPECIALIZE,
                           .spec_values = values,
                           .entry_point = fuzzed->flags & FUZZ_KEEP_ONLY_MAIN ? "main" : NULL,
                           .find_decisive_push_words = fuzzed->flags & FUZZ_FIND_PUSH_WORDS,
                           .baked_push_words = fuzzed->baked_push_words,
                           .push_words = fuzzed->push_words};
    for (uint32_t id = 0; id < FUZZ_SPEC_VALUES; id++)
        if (fuzzed->given_spec_values >> id & 1)
            values[options.spec_value_count++] = (HoneSpecValue){id, fuzzed->spec_values[id]};
    return options;
}

/* The values may themselves break a valid module, as an array length of 0 does. Such a module has
 * no right answer. It is known by being invalid once baked with every pass off. */
static bool is_fair(Spirv input, const HoneOptions *options) {
    if (options->spec_value_count == 0)
        return true;
    HoneOptions bake_only = *options;
    bake_only.level = HONE_LEVEL_OFF;
    bake_only.enabled_passes = 0;
    HoneOutput baked;
    hone_optimize(input.words, input.count, &bake_only, &baked);
    bool fair = spirv_is_valid(module_to_use(input, &baked));
    hone_output_free(&baked);
    return fair;
}

static bool can_validate(const HoneOutput *output) {
    return !(output->fired_passes & hone_pass_named("replicate")) ||
           spirv_tools_know("ReplicatedCompositesEXT");
}

static void check(Spirv input, const HoneOptions *options) {
    HoneOutput output;
    HoneResult result = hone_optimize(input.words, input.count, options, &output);
    if (result != HONE_SUCCESS && (output.words || !output.reason[0]))
        fault("a refusal must have a reason and no module");
    Spirv chosen = module_to_use(input, &output);
    if (!is_repeatable(input, options, chosen))
        fault("a second call gave another output");
    if (!is_within_growth_limit(input, chosen))
        fault("the output is over three times the input plus 128 KB");
    if (output.words && can_validate(&output) && spirv_is_valid(input) && !spirv_is_valid(chosen) &&
        is_fair(input, options)) {
        Message complaint;
        spirv_validity(chosen, &complaint);
        fault(complaint.text);
    }
    hone_output_free(&output);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    FuzzOptions fuzzed = {0};
    size_t offset = module_offset(data, size);
    memcpy(&fuzzed, data, offset);
    HoneSpecValue values[FUZZ_SPEC_VALUES];
    HoneOptions options = decode(&fuzzed, values);
    HoneWordValue guarded[2 * FUZZ_PUSH_WORDS];
    for (uint32_t i = 0; i < 2 * FUZZ_PUSH_WORDS; i++)
        guarded[i] = (HoneWordValue){{i % 2 ? HONE_PUSH_CONSTANTS : 0, 2, i / 2 * 4},
                                     fuzzed.push_words[i / 2]};
    const HoneGuard guards[] = {{guarded, COUNT_OF(guarded)}, {guarded, 2}};
    options.guards = guards;
    options.guard_count = fuzzed.flags & FUZZ_GUARD ? COUNT_OF(guards) : 0;
    options.report_address = fuzzed.flags & FUZZ_REPORT ? 1u << 20 : 0;
    options.sampling_address = fuzzed.flags & FUZZ_SAMPLING ? 1u << 20 : 0;

    /* A block of exactly the module's size, so that the sanitizer sees any read past it. */
    Spirv input = {.count = (size - offset) / sizeof(uint32_t)};
    input.words = allocate(input.count, sizeof(uint32_t));
    memcpy(input.words, data + offset, input.count * sizeof(uint32_t));

    HoneInterface interface;
    hone_inspect(input.words, input.count, &interface);
    hone_interface_free(&interface);
    check(input, &options);
    spirv_free(&input);
    return 0;
}
