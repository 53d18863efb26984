#include "layer/rewrite/worth.h"

#include <stdio.h>
#include <stdlib.h>

/* The instance's options have the passes that the user named, and not those that a device adds. */
static bool is_asked_for(const Device *device, const Request *request, const Shader *shader) {
    const HoneOptions *settings = &device->instance->options;
    return request->is_asked_for || settings->level == HONE_LEVEL_FAST ||
           shader->fired_passes & settings->enabled_passes;
}

void worth_judge(const Device *device, const Request *request, Shader *shader, HoneOutput *output) {
    if (!shader->words)
        return;
    if (is_asked_for(device, request, shader))
        shader->worth = WORTH_ASKED_FOR;
    if (shader->worth > WORTH_NOTHING || !shader->has_free_floats || shader_is_in_place(shader))
        return;
    free(shader->words);
    shader->words = NULL;
    shader->size = 0;
    shader->outcome = SHADER_UNCHANGED;
    snprintf(output->reason, sizeof output->reason,
             "the whole rewrite gains nothing, and could change how floats round");
}

/* A program stores identifiers to find the driver's pipelines again, with Hone or without it. */
bool worth_offering(const Device *device, const Shader *shader) {
    return shader->words && (shader->worth > WORTH_NOTHING || shader->is_baked ||
                             !rewriter_of(device)->uses_identifiers);
}

Offer worth_offer(const Device *device, Worth worth, bool can_ask, Forwarding *why) {
    if (worth < WORTH_ASKED_FOR && device->has_recorder_below) {
        *why = FORWARDED_RECORDER;
        return OFFER_ORIGINAL;
    }
    if (worth >= WORTH_RUNS_FASTER || (can_ask && rewriter_of(device)->ignores_caches))
        return OFFER_REWRITE;
    if (can_ask)
        return OFFER_EITHER;
    *why = FORWARDED_CANNOT_ASK;
    return OFFER_ORIGINAL;
}

const char *worth_name(Worth worth) {
    static const char *const names[] = {"gains nothing", "compiles sooner", "runs faster",
                                        "asked for"};
    return names[worth];
}
