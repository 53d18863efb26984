#include "check.h"

Spirv module_to_use(Spirv input, const HoneOutput *output) {
    return output->words ? (Spirv){output->words, output->word_count} : input;
}

bool is_within_growth_limit(Spirv input, Spirv output) {
    return output.count <= 3 * input.count + (128 << 10) / sizeof *output.words;
}

bool is_repeatable(Spirv input, const HoneOptions *options, Spirv first) {
    HoneOutput second;
    hone_optimize(input.words, input.count, options, &second);
    bool same = spirv_equal(first, module_to_use(input, &second));
    hone_output_free(&second);
    return same;
}

bool check_output(Spirv input, const HoneOptions *options, const HoneOutput *output,
                  Message *error) {
    Spirv result = module_to_use(input, output);
    if (!is_repeatable(input, options, result)) {
        set_message(error, "a second call gave another output");
        return false;
    }
    if (!output->words)
        return true;

    Message complaint, ignored;
    Validity validity = spirv_validity(result, &complaint);
    size_t instructions = spirv_count_instructions(result);
    if (validity != VALID_FOR_VULKAN && validity > spirv_validity(input, &ignored))
        set_message(error, "the output is less valid than the input: %s", complaint.text);
    else if (result.words[1] != input.words[1])
        set_message(error, "the SPIR-V version changed");
    else if (!is_within_growth_limit(input, result))
        set_message(error, "%zu words grew to %zu", input.count, result.count);
    else if (output->instructions_after != instructions)
        set_message(error, "%u instructions were reported, but there are %zu",
                    output->instructions_after, instructions);
    else
        return true;
    return false;
}
