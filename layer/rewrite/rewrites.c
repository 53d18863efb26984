#include "layer/rewrite/rewrites.h"

#include "layer/rewrite/remembered.h"
#include "layer/rewrite/worth.h"

#include <inttypes.h>
#include <string.h>

static void announce(const Instance *instance, const Request *request, const char *kind,
                     const Shader *shader, const char *reason, uint64_t hone_ns) {
    if (shader->words)
        shader_dump(instance, shader->name, shader_code(shader), "out");
    if (instance->log.level < LOG_SHADERS)
        return;
    const HoneOptions *options = &request->options;
    Line details = {0};
    if (options->specialize)
        line_add(&details, ", entry %s, spec%s", options->entry_point,
                 options->spec_value_count ? "" : " defaults");
    for (size_t i = 0; i < options->spec_value_count; i++)
        line_add(&details, " %" PRIu32 "=0x%" PRIx64, options->spec_values[i].id,
                 options->spec_values[i].bits);
    if (shader->words)
        line_add(&details, "; %s", worth_name(shader->worth));
    shader_log(instance, kind, shader, reason, hone_ns, details.text);
}

static Shader *recall_or_make(Device *device, const Request *request, Digest key,
                              HoneOutput *output) {
    Totals *totals = &rewriter_of(device)->totals;
    Shader *shader = recall_rewrite(device, request->source, key, output);
    if (shader)
        totals->remembered++;
    if (shader || !request->code.words)
        return shader;
    shader = shader_optimize(request->source->original, request->code, &request->options, output);
    if (shader) {
        totals->optimized++;
        worth_judge(device, request, shader, output);
        remember_rewrite(device, key, shader, output->reason);
    }
    return shader;
}

/* Threads that bring the same request at once all do the work; waiting would be no faster. */
Shader *rewrite_acquire(Device *device, const Request *request, const char *kind) {
    Totals *totals = &rewriter_of(device)->totals;
    bool is_variant = request->options.specialize && !request->is_asked_for;
    Digest key = request_key(device, request);
    Shader *shader = source_find_rewrite(device, request->source, key);
    if (shader) {
        if (is_variant)
            totals->reused_variants++;
        return shader;
    }
    uint64_t start_ns = os_now_ns();
    HoneOutput output;
    shader = recall_or_make(device, request, key, &output);
    if (!shader)
        return NULL;
    memcpy(shader->name, request->name, sizeof shader->name);
    if (source_add_rewrite(device, request->source, key, shader)) {
        if (is_variant)
            totals->variants++;
        announce(device->instance, request, kind, shader, output.reason, os_now_ns() - start_ns);
    }
    return shader;
}

Shader *rewrite_in_place(Device *device, Source *source, Code code) {
    Request request = request_in_place(device, source, code);
    return rewrite_acquire(device, &request, "shader");
}

Shader *rewrite_worthwhile(Device *device, const Request *request) {
    Shader *whole =
        rewrite_acquire(device, request, request->options.specialize ? "variant" : "shader");
    if (!whole || !worth_is_held_back(whole))
        return whole;
    shader_release(whole);
    return rewrite_in_place(device, request->source, request->code);
}
