#include "layer/adaptive/adaptive.h"

#include "layer/batch.h"
#include "layer/hash.h"
#include "layer/profile/profile.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const state_names[] = {"trial", "kept", "dropped", "failed"};

static void log_variant(const AdaptiveVariant *variant, VariantState state) {
    Line line = {0};
    for_each_word (i, variant->values.known)
        line_add(&line, " %" PRIu64 "=%" PRIu32, 4 * i, variant->values.words[i]);
    const Trial *trial = &variant->trial;
    if (trial->original_ns)
        line_add(&line, ", %" PRIu64 " -> %" PRIu64 " ns a dispatch", trial->original_ns,
                 trial->variant_ns);
    log_line(&variant->pipeline->device->instance->log,
             state == VARIANT_TRIAL ? LOG_SHADERS : LOG_SUMMARY, "adaptive %s %s: push%s",
             variant->name, state_names[state], line.text);
}

static void profile_variant(const AdaptiveVariant *variant, VariantState state) {
    Json json = {0};
    profile_begin(&json, "variant");
    json_add(&json,
             ",\"pipeline\":%" PRIu64 ",\"variant\":%" PRIu32 ",\"state\":\"%s\",\"values\":[",
             variant->pipeline->id, variant->number, state_names[state]);
    for_each_word (i, variant->values.known) {
        json_next_item(&json);
        json_add(&json, "{\"offset\":%" PRIu64 ",\"value\":%" PRIu32 "}", 4 * i,
                 variant->values.words[i]);
    }
    json_add(&json, "],\"hone_ns\":%" PRIu64 ",\"driver_ns\":%" PRIu64, variant->hone_ns,
             variant->driver_ns);
    if (variant->trial.original_ns)
        json_add(&json, ",\"original_ns\":%" PRIu64 ",\"variant_ns\":%" PRIu64,
                 variant->trial.original_ns, variant->trial.variant_ns);
    profile_write(variant->pipeline->device->instance, &json);
}

void adaptive_announce(const AdaptiveVariant *variant, VariantState state) {
    log_variant(variant, state);
    if (variant->pipeline->device->profile)
        profile_variant(variant, state);
}

static void build(AdaptiveVariant *variant) {
    Device *device = variant->pipeline->device;
    const Recipe *recipe = &variant->pipeline->recipe;
    const PushWords *values = &variant->values;
    uint64_t key = hash_bytes(values->words, sizeof values->words,
                              hash_string(recipe->shader->name, values->known));
    snprintf(variant->name, sizeof variant->name, "%016" PRIx64 "-%08" PRIx32, recipe->shader->hash,
             (uint32_t)key);

    uint64_t start_ns = os_now_ns();
    HoneOutput output;
    Shader *shader = recipe_bake(device, recipe, values, &output);
    variant->hone_ns = os_now_ns() - start_ns;
    if (shader)
        shader_log(device->instance, "adaptive", variant->name, &output, variant->hone_ns, "");
    if (shader && shader != recipe->shader) {
        memcpy(shader->name, variant->name, sizeof shader->name);
        shader_dump(device->instance, shader, "out");
        start_ns = os_now_ns();
        variant->handle = recipe_build(device, recipe, shader);
        variant->driver_ns = os_now_ns() - start_ns;
    }
    shader_release(shader);
    variant->state = variant->handle ? VARIANT_TRIAL : VARIANT_FAILED;
}

static bool add_variant(AdaptivePipeline *pipeline, const PushWords *values) {
    Adaptive *adaptive = pipeline->device->adaptive;
    AdaptiveVariant *variant =
        adaptive->variant_count < MAX_DEVICE_VARIANTS ? calloc(1, sizeof *variant) : NULL;
    if (!variant)
        return false;
    adaptive->variant_count++;
    variant->pipeline = pipeline;
    variant->number = pipeline->variant_count + 1;
    variant->values = *values;
    build(variant);
    adaptive_announce(variant, variant->state);
    pipeline->variants[pipeline->variant_count] = variant;
    pipeline->variant_count++;
    return true;
}

/* A word that changes slowly, such as a frame's number, looks steady in any one window. It gives
 * itself away by differing from the variants that have fallen out of use. */
static uint64_t drifting_words(AdaptivePipeline *pipeline, const PushWords *values) {
    uint64_t once = 0, twice = 0;
    for (unsigned i = 0; i < pipeline->variant_count; i++) {
        AdaptiveVariant *variant = pipeline->variants[i];
        if (atomic_exchange(&variant->has_matched, false))
            continue;
        uint64_t differing = 0;
        for_each_word (word, variant->values.known & values->known)
            differing |= (uint64_t)(variant->values.words[word] != values->words[word]) << word;
        twice |= once & differing;
        once |= differing;
    }
    return twice;
}

static bool plan_variant(AdaptivePipeline *pipeline) {
    PushWords values = steady_words(pipeline->window, pipeline->candidate_words);
    uint64_t drifting = drifting_words(pipeline, &values);
    if (drifting)
        values = steady_words(pipeline->window, pipeline->candidate_words & ~drifting);
    return values.known && add_variant(pipeline, &values);
}

/* The worker's job, for each full window. */
static void study_window(void *context) {
    AdaptivePipeline *pipeline = context;
    if (!pipeline->candidate_words)
        pipeline->candidate_words = recipe_candidate_words(pipeline->device, &pipeline->recipe);
    if (plan_variant(pipeline))
        pipeline->last_rest = 0;
    else if (pipeline->last_rest < MAX_REST)
        pipeline->last_rest = pipeline->last_rest ? 2 * pipeline->last_rest : WINDOW_SIZE;
    pipeline->rest = pipeline->last_rest;
    pipeline->window->count = 0;
    bool is_done = !pipeline->candidate_words || pipeline->variant_count == MAX_PIPELINE_VARIANTS;
    pipeline->window_state = is_done ? WINDOW_CLOSED : WINDOW_OPEN;
}

static bool spend_bytes(Adaptive *adaptive, size_t bytes) {
    if (atomic_fetch_add(&adaptive->bytes, bytes) + bytes <= MAX_ADAPTIVE_BYTES)
        return true;
    adaptive->bytes -= bytes;
    return false;
}

static bool make_window(AdaptivePipeline *pipeline) {
    Adaptive *adaptive = pipeline->device->adaptive;
    if (!spend_bytes(adaptive, sizeof(Window)))
        return false;
    pipeline->window = calloc(1, sizeof(Window));
    if (!pipeline->window)
        adaptive->bytes -= sizeof(Window);
    return pipeline->window;
}

/* Never waits: a sample that would have to is not taken. */
void adaptive_observe(AdaptivePipeline *pipeline, const PushWords *pushed) {
    WindowState open = WINDOW_OPEN;
    if (pipeline->window_state != open)
        return;
    /* Threads may lose each other's counts, which only lengthens the rest. */
    unsigned rest = atomic_load_explicit(&pipeline->rest, memory_order_relaxed);
    if (rest > 0) {
        atomic_store_explicit(&pipeline->rest, rest - 1, memory_order_relaxed);
        return;
    }
    if (!atomic_compare_exchange_strong(&pipeline->window_state, &open, WINDOW_BUSY))
        return;
    if (!pipeline->window && !make_window(pipeline)) {
        pipeline->window_state = WINDOW_CLOSED;
        return;
    }
    Window *window = pipeline->window;
    window->samples[window->count++] = *pushed;
    if (window->count < WINDOW_SIZE)
        pipeline->window_state = WINDOW_OPEN;
    else
        worker_add(&pipeline->device->adaptive->worker, &pipeline->job);
}

AdaptivePipeline *adaptive_attach(Device *device, const PipelineRecord *record, uint64_t id) {
    Recipe recipe;
    if (!recipe_init(device, &recipe, record))
        return NULL;
    AdaptivePipeline *pipeline = malloc(sizeof *pipeline);
    if (!pipeline || !spend_bytes(device->adaptive, recipe.shader->size)) {
        recipe_free(&recipe);
        free(pipeline);
        return NULL;
    }
    *pipeline = (AdaptivePipeline){
        .device = device,
        .original = record->handle,
        .id = id,
        .references = 1,
        .job = {study_window, pipeline},
        .recipe = recipe,
    };
    return pipeline;
}

/* Waiting is what makes it safe for the application to go on and destroy the immutable samplers
 * that the layout refers to. */
void adaptive_detach(AdaptivePipeline *pipeline) {
    if (!pipeline)
        return;
    Device *device = pipeline->device;
    Adaptive *adaptive = device->adaptive;
    worker_withdraw(&adaptive->worker, &pipeline->job);
    for (unsigned i = 0; i < pipeline->variant_count; i++)
        if (pipeline->variants[i]->handle)
            recipe_destroy_built(device, &pipeline->recipe, pipeline->variants[i]->handle);
    adaptive->variant_count -= pipeline->variant_count;
    adaptive->bytes -= pipeline->recipe.shader->size + (pipeline->window ? sizeof(Window) : 0);
    recipe_free(&pipeline->recipe);
    free(pipeline->window);
    adaptive_release(pipeline);
}

void adaptive_release(AdaptivePipeline *pipeline) {
    if (--pipeline->references > 0)
        return;
    for (unsigned i = 0; i < pipeline->variant_count; i++)
        free(pipeline->variants[i]);
    free(pipeline);
}

static bool start(Device *device, const VkDeviceCreateInfo *info) {
    (void)info;
    bool is_on = settings_flag(&device->instance->settings, SETTING_ADAPTIVE) &&
                 device->options.level != HONE_LEVEL_OFF;
    device->adaptive = is_on ? calloc(1, sizeof *device->adaptive) : NULL;
    if (!device->adaptive)
        return false;
    worker_init(&device->adaptive->worker);
    return true;
}

static void stop(Device *device) {
    worker_stop(&device->adaptive->worker);
    free(device->adaptive);
}

const Feature adaptive_feature = {
    .start = start,
    .stop = stop,
};
