#include "layer/adaptive/variants.h"

#include "layer/base/hash.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const state_names[] = {"trial", "kept", "dropped", "failed"};

static void announce(const AdaptiveVariant *variant) {
    Device *device = variant->pipeline->device;
    VariantState state = variant->state;
    Line line = {0};
    for_each_word (i, variant->values.known)
        line_add(&line, " %" PRIu64 "=%" PRIu32, 4 * i, variant->values.words[i]);
    const Trial *trial = &variant->trial;
    if (trial->original_ns)
        line_add(&line, ", %" PRIu64 " -> %" PRIu64 " ns a dispatch", trial->original_ns,
                 trial->variant_ns);
    log_line(&device->instance->log, state == VARIANT_TRIAL ? LOG_SHADERS : LOG_SUMMARY,
             "adaptive %s %s: push%s", variant->name, state_names[state], line.text);
    VariantNews news = {variant->pipeline->id, variant->number,  state_names[state],
                        &variant->values,      variant->hone_ns, variant->driver_ns,
                        trial->original_ns,    trial->variant_ns};
    TELL_OBSERVERS(device, variant_changed, device, &news);
}

static void release_pipeline(AdaptivePipeline *pipeline) {
    if (--pipeline->references > 0)
        return;
    for (unsigned i = 0; i < pipeline->variant_count; i++)
        free(pipeline->variants[i]);
    free(pipeline);
}

Choice adaptive_next_run(AdaptiveVariant *variant) {
    if (variant->trial.runs >= MAX_TRIAL_RUNS)
        return (Choice){0};
    variant->pipeline->references++;
    /* The Thue-Morse sequence is fair to both sides whatever period the program's work has. */
    if (os_count_bits(variant->trial.runs++) % 2)
        return (Choice){variant->handle, variant->number, &variant->probe};
    return (Choice){.probe = &variant->probe};
}

static void report_run(Probe *probe, const Work *work, uint64_t gpu_ns) {
    AdaptiveVariant *variant = (AdaptiveVariant *)probe;
    if (variant->state != VARIANT_TRIAL)
        return;
    variant->state = trial_report(&variant->trial, work->shape, work->variant, gpu_ns);
    if (variant->state != VARIANT_TRIAL)
        announce(variant);
}

static void release_run(Probe *probe) {
    release_pipeline(((AdaptiveVariant *)probe)->pipeline);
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
    if (shader) {
        memcpy(shader->name, variant->name, sizeof shader->name);
        shader_log(device->instance, "adaptive", shader, output.reason, variant->hone_ns, "");
    }
    if (shader && shader->words) {
        shader_dump(device->instance, shader->name, shader_code(shader), "out");
        start_ns = os_now_ns();
        variant->handle = recipe_build(device, recipe, shader);
        variant->driver_ns = os_now_ns() - start_ns;
    }
    shader_release(shader);
    variant->state = variant->handle ? VARIANT_TRIAL : VARIANT_FAILED;
}

static bool add_variant(AdaptivePipeline *pipeline, const PushWords *values) {
    Adaptive *adaptive = adaptive_of(pipeline->device);
    AdaptiveVariant *variant =
        adaptive->variant_count < MAX_DEVICE_VARIANTS ? calloc(1, sizeof *variant) : NULL;
    if (!variant)
        return false;
    adaptive->variant_count++;
    variant->probe = (Probe){report_run, release_run};
    variant->pipeline = pipeline;
    variant->number = pipeline->variant_count + 1;
    variant->values = *values;
    build(variant);
    announce(variant);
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
    Adaptive *adaptive = adaptive_of(pipeline->device);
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
        worker_add(&adaptive_of(pipeline->device)->worker, &pipeline->job);
}

void adaptive_attach(TrackedPipeline *tracked, const PipelineRecord *record) {
    Device *device = tracked->device;
    Recipe recipe;
    if (!recipe_init(device, &recipe, record))
        return;
    AdaptivePipeline *pipeline = malloc(sizeof *pipeline);
    if (!pipeline || !spend_bytes(adaptive_of(device), recipe.shader->size)) {
        recipe_free(&recipe);
        free(pipeline);
        return;
    }
    *pipeline = (AdaptivePipeline){
        .device = device,
        .id = tracked->id,
        .references = 1,
        .job = {.run = study_window, .context = pipeline},
        .recipe = recipe,
    };
    tracked->states[FEATURE_ADAPTIVE] = pipeline;
}

void adaptive_detach(const TrackedPipeline *tracked) {
    AdaptivePipeline *pipeline = tracked->states[FEATURE_ADAPTIVE];
    if (!pipeline)
        return;
    Device *device = pipeline->device;
    Adaptive *adaptive = adaptive_of(device);
    worker_withdraw(&adaptive->worker, &pipeline->job);
    for (unsigned i = 0; i < pipeline->variant_count; i++)
        if (pipeline->variants[i]->handle)
            recipe_destroy_built(device, &pipeline->recipe, pipeline->variants[i]->handle);
    adaptive->variant_count -= pipeline->variant_count;
    adaptive->bytes -= pipeline->recipe.shader->size + (pipeline->window ? sizeof(Window) : 0);
    recipe_free(&pipeline->recipe);
    free(pipeline->window);
    release_pipeline(pipeline);
}
