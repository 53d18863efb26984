#include "layer/tuning/observing.h"

#include "layer/base/hash.h"

#include <stdlib.h>
#include <string.h>

enum {
    TURNS_FOR_EACH_OBSERVED = 8
};

static bool has_word_that_pays(const HoneSurvey *survey) {
    for (uint32_t i = 0; i < survey->word_count; i++)
        if (survey->words[i].traits & (HONE_WORD_DECISIVE | HONE_WORD_FLOAT))
            return true;
    return false;
}

/* Not through the store, because of the address. Nor is it kept: most shaders never run. */
static Shader *optimize(Device *device, const Request *request) {
    uint64_t start_ns = os_now_ns();
    HoneOutput output;
    Shader *shader =
        shader_optimize(request->source->original, request->code, &request->options, &output);
    if (shader) {
        memcpy(shader->name, request->name, sizeof shader->name);
        shader->worth = WORTH_ASKED_FOR;
    }
    rewriter_of(device)->totals.hone_ns += os_now_ns() - start_ns;
    return shader;
}

/* NULL if there is no point in looking at the shader. Its holder is 0 if it cannot be observed. */
static Sighting *prepare_sighting(Device *device, const char *name, VkShaderStageFlagBits stage,
                                  uint64_t *holder) {
    Sightings *sightings = sightings_of(device);
    os_lock(&sightings->lock);
    Sighting *sighting = add_sighting(sightings, name);
    if (sighting && sighting->has_no_use_for_twin)
        sighting = NULL;
    if (sighting && !sighting->holder.mapped && sightings->observed_stages & stage)
        sighting->holder = tables_take_holder(device, &sightings->tables);
    *holder = sighting ? sighting->holder.address : 0;
    os_unlock(&sightings->lock);
    return sighting;
}

static void keep_words(Sighting *sighting, const HoneSurvey *survey) {
    size_t size = survey->word_count * sizeof *survey->words;
    sighting->words = size ? malloc(size) : NULL;
    if (!sighting->words)
        return;
    memcpy(sighting->words, survey->words, size);
    sighting->word_count = survey->word_count;
}

static void note_obstacle(Device *device, const Sighting *sighting, VkShaderStageFlagBits stage) {
    Sightings *sightings = sightings_of(device);
    sightings->obstacle = sightings->observed_stages & stage ? "the device lacks the memory"
                                                             : sightings->stage_obstacle;
    log_line(&device->instance->log, LOG_SUMMARY, "shader %s not observed: %s", sighting->name,
             sightings->obstacle);
}

/* True if the shader is to be observed. */
static bool note_words(Device *device, Sighting *sighting, const HoneSurvey *survey,
                       VkShaderStageFlagBits stage) {
    Sightings *sightings = sightings_of(device);
    os_lock(&sightings->lock);
    sighting->has_fast_words = survey->fast_count > 0;
    if (has_word_that_pays(survey) && !sighting->holder.mapped)
        note_obstacle(device, sighting, stage);
    else if (has_word_that_pays(survey) && !sighting->words)
        keep_words(sighting, survey);
    bool is_observed = sighting->words != NULL;
    sighting->has_no_use_for_twin = !is_observed;
    sighting->is_graphics = stage != VK_SHADER_STAGE_COMPUTE_BIT;
    os_unlock(&sightings->lock);
    return is_observed;
}

Shader *observing_shader(Device *device, const Request *untuned, VkShaderStageFlagBits stage) {
    if (!untuned->code.words)
        return NULL;
    Request request = tuned_request(untuned);
    Sighting *sighting =
        prepare_sighting(device, untuned->name, stage, &request.options.sampling_address);
    request.options.survey = sighting ? malloc(sizeof(HoneSurvey)) : NULL;
    Shader *shader = request.options.survey ? optimize(device, &request) : NULL;
    if (shader && !(note_words(device, sighting, request.options.survey, stage) && shader->words)) {
        shader_release(shader);
        shader = NULL;
    }
    free(request.options.survey);
    return shader;
}

/* Counting costs a dispatch next to nothing. But a graphics stage that may store loses a GPU's
 * early depth test, so most frames do without. Lots keep clear of any rhythm in the program. */
Side observing_side(Sightings *sightings, uint64_t turn) {
    sightings->turn = turn;
    bool is_drawn = hash_bytes(&turn, sizeof turn, 0) % TURNS_FOR_EACH_OBSERVED == 0;
    bool observes =
        !sightings->observes_graphics || turn <= sightings->dense_until_turn || is_drawn;
    return observes ? SIDE_B : SIDE_A;
}
