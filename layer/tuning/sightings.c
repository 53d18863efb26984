#include "layer/tuning/sightings.h"

#include "layer/base/hash.h"
#include "layer/rewrite/batch.h"
#include "layer/tracking/tracking.h"
#include "layer/twins/twins.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_TUNED_STAGES = 2, /* of a pipeline */
    DENSE_TURNS = 4       /* in which a shader that has just appeared is observed without fail */
};

/* One that has been bound outlives its pipeline, as the twins' comparisons do. */
typedef struct FollowedPipeline {
    Sighting *sightings[MAX_TUNED_STAGES];
    unsigned count;
    bool has_twin, has_run[SIDE_COUNT];
    atomic_bool was_bound;
} FollowedPipeline;

Sighting *find_sighting(const Sightings *sightings, const char *name) {
    return handle_map_get(&sightings->by_name, hash_string(name, 0));
}

Sighting *add_sighting(Sightings *sightings, const char *name) {
    Sighting *sighting =
        handle_map_get_or_add(&sightings->by_name, hash_string(name, 0), sizeof *sighting);
    if (sighting)
        snprintf(sighting->name, sizeof sighting->name, "%s", name);
    return sighting;
}

static void attach(FollowedPipeline *pipeline, Sighting *sighting) {
    if (pipeline->count < MAX_TUNED_STAGES)
        pipeline->sightings[pipeline->count++] = sighting;
}

static void attach_libraries(const Device *device, FollowedPipeline *pipeline,
                             const PipelineRecord *record) {
    const VkPipelineLibraryCreateInfoKHR *link = info_libraries(&record->original);
    for (uint32_t i = 0; link && i < link->libraryCount; i++) {
        const TrackedPipeline *linked =
            tracked_pipeline(device, VK_OBJECT_TYPE_PIPELINE, HANDLE_BITS(link->pLibraries[i]));
        const FollowedPipeline *library = linked ? linked->states[FEATURE_STEP] : NULL;
        for (unsigned k = 0; library && k < library->count; k++)
            attach(pipeline, library->sightings[k]);
    }
}

static void attach_stages(Sightings *sightings, FollowedPipeline *pipeline,
                          const PipelineRecord *record) {
    const PipelineRecord *measured = record->twin ? record->twin : record;
    for (uint32_t i = 0; i < record->stage_count; i++) {
        const StageRecord *stage = &record->stages[i];
        bool is_tuned = stage->shader && stage->choice.stage & TUNED_STAGES;
        Sighting *sighting = is_tuned ? add_sighting(sightings, stage->request.name) : NULL;
        if (!sighting)
            continue;
        attach(pipeline, sighting);
        sighting->is_vertex = stage->choice.stage == VK_SHADER_STAGE_VERTEX_BIT;
        sighting->may_be_refined |= stage->may_be_refined;
        if (measured->stages[i].shader->fired_passes & hone_pass_named("guard"))
            sighting->is_guarded = true;
    }
    for (unsigned i = 0; i < pipeline->count; i++)
        pipeline->sightings[i]->creation_ns += measured->hone_ns + measured->driver_ns;
}

void sightings_add_pipeline(TrackedPipeline *tracked, const PipelineRecord *record) {
    Sightings *sightings = sightings_of(tracked->device);
    os_lock(&sightings->lock);
    FollowedPipeline *pipeline =
        handle_map_get_or_add(&sightings->pipelines, tracked->id, sizeof *pipeline);
    if (pipeline) {
        pipeline->has_twin = record->twin != NULL;
        attach_libraries(tracked->device, pipeline, record);
        attach_stages(sightings, pipeline, record);
    }
    os_unlock(&sightings->lock);
    tracked->states[FEATURE_STEP] = pipeline;
}

void sightings_remove_pipeline(const TrackedPipeline *tracked) {
    Sightings *sightings = sightings_of(tracked->device);
    const FollowedPipeline *pipeline = tracked->states[FEATURE_STEP];
    if (!pipeline || pipeline->was_bound)
        return;
    os_lock(&sightings->lock);
    free(handle_map_take(&sightings->pipelines, tracked->id));
    os_unlock(&sightings->lock);
}

static void give_table(const Device *device, Sighting *sighting) {
    Sightings *sightings = sightings_of(device);
    if (observation_start(&sighting->subject->observation, sighting->words, sighting->word_count))
        sighting->table = tables_fill_holder(device, &sightings->tables, sighting->holder);
    if (!sighting->table)
        sightings->obstacle = "the device lacks the memory";
    sightings->dense_until_turn = sightings->turn + DENSE_TURNS;
    if (sighting->is_graphics)
        sightings->observes_graphics = true;
}

void sightings_bind_pipeline(const TrackedPipeline *tracked) {
    Sightings *sightings = sightings_of(tracked->device);
    FollowedPipeline *pipeline = tracked->states[FEATURE_STEP];
    if (!pipeline || pipeline->was_bound)
        return;
    os_lock(&sightings->lock);
    for (unsigned i = 0; i < pipeline->count; i++) {
        Sighting *sighting = pipeline->sightings[i];
        if (!sighting->subject)
            sighting->subject = calloc(1, sizeof(Subject));
        if (sighting->subject && sighting->words && !sighting->subject->observation.words)
            give_table(tracked->device, sighting);
    }
    pipeline->was_bound = true;
    os_unlock(&sightings->lock);
}

/* False if this visit has been to it, or it has no subject. */
static bool visit(const Sightings *sightings, Sighting *sighting) {
    bool is_new = sighting->last_visit != sightings->visit_count;
    sighting->last_visit = sightings->visit_count;
    return is_new && sighting->subject;
}

/* A pipeline without a twin is the same on both sides, and is measured as a twin is. */
static Side side_of(const FollowedPipeline *pipeline, const Work *work) {
    return pipeline->has_twin ? work->turn.side : SIDE_B;
}

static bool has_first_run(const Sightings *sightings, const Work *work) {
    for (size_t i = 0; i < work->pipeline_count; i++) {
        const FollowedPipeline *it = handle_map_get(&sightings->pipelines, work->pipelines[i]);
        if (it && !it->has_run[side_of(it, work)])
            return true;
    }
    return false;
}

static void read_table(Sighting *sighting) {
    if (sighting->table)
        observation_read_table(&sighting->subject->observation, sighting->table);
}

static void add_run(Sighting *sighting, const Work *work, const Timing *run) {
    timing_add(&sighting->subject->measures.timing, run);
    bool is_new_turn =
        work->turn.number != sighting->last_read_turn || work->standing == STANDING_REPLAYED;
    if (work->turn.side == SIDE_B && is_new_turn) {
        sighting->last_read_turn = work->turn.number;
        read_table(sighting);
    }
}

void sightings_add_work(Device *device, const Work *work, uint64_t gpu_ns, uint32_t count) {
    Sightings *sightings = sightings_of(device);
    if (!os_lock_briefly(&sightings->lock))
        return;
    sightings->work_count++;
    sightings->visit_count++;
    uint64_t pipeline_count = (uint64_t)work->pipeline_count * count;
    Timing run = {
        .later_ns = gpu_ns * count, .later_count = count, .pipeline_count = pipeline_count};
    bool is_first = has_first_run(sightings, work);
    if (is_first)
        run = (Timing){
            .first_ns = gpu_ns * count, .first_count = count, .pipeline_count = pipeline_count};
    for (size_t i = 0; i < work->pipeline_count; i++) {
        FollowedPipeline *pipeline = handle_map_get(&sightings->pipelines, work->pipelines[i]);
        if (!pipeline)
            continue;
        /* Another pipeline's compiling, or side A's, is no time of this one's. */
        Side side = side_of(pipeline, work);
        bool counts = !is_first || (side == SIDE_B && !pipeline->has_run[side]);
        pipeline->has_run[side] = true;
        for (unsigned k = 0; counts && k < pipeline->count; k++)
            if (visit(sightings, pipeline->sightings[k]))
                add_run(pipeline->sightings[k], work, &run);
    }
    os_unlock(&sightings->lock);
}

static void add_batches(Measures *measures, const Batches *batches) {
    measures->paired_count += batches->runs;
    for (uint32_t i = 0; i < batches->count; i++)
        pairs_add(&measures->pairs, (TimePair){batches->ns[i][SIDE_A], batches->ns[i][SIDE_B]});
}

static void add_comparison(const Comparison *comparison, void *context) {
    Sightings *sightings = context;
    if (comparison->scope != SCOPE_PIPELINES || !os_lock_briefly(&sightings->lock))
        return;
    sightings->visit_count++;
    for (size_t i = 0; i < comparison->pipeline_count; i++) {
        const FollowedPipeline *it =
            handle_map_get(&sightings->pipelines, comparison->pipelines[i]);
        for (unsigned k = 0; it && it->has_twin && k < it->count; k++)
            if (it->sightings[k]->is_guarded && visit(sightings, it->sightings[k]))
                add_batches(&it->sightings[k]->subject->measures, &comparison->batches);
    }
    os_unlock(&sightings->lock);
}

void sightings_collect_pairs(Device *device) {
    Sightings *sightings = sightings_of(device);
    if (sightings->step != STEP_MEASURE || !os_lock_briefly(&sightings->lock))
        return;
    for (size_t i = 0; i < sightings->by_name.capacity; i++) {
        const Sighting *sighting = sightings->by_name.slots[i].value;
        if (sighting && sighting->subject) {
            sighting->subject->measures.pairs = (Pairs){0};
            sighting->subject->measures.paired_count = 0;
        }
    }
    os_unlock(&sightings->lock);
    twins_visit(device, add_comparison, sightings);
}

static Subject *subject_with_facts(const Sighting *sighting) {
    Measures *measures = &sighting->subject->measures;
    memcpy(measures->name, sighting->name, sizeof measures->name);
    measures->is_vertex = sighting->is_vertex;
    measures->is_guarded = sighting->is_guarded;
    measures->has_fast_words = sighting->has_fast_words;
    measures->timing.creation_ns = sighting->creation_ns;
    return sighting->subject;
}

Subject **sightings_list_subjects(Sightings *sightings, size_t *count) {
    Subject **subjects = malloc((sightings->by_name.count + 1) * sizeof(Subject *));
    *count = 0;
    for (size_t i = 0; subjects && i < sightings->by_name.capacity; i++) {
        const Sighting *sighting = sightings->by_name.slots[i].value;
        if (sighting && sighting->subject && run_count(&sighting->subject->measures.timing))
            subjects[(*count)++] = subject_with_facts(sighting);
    }
    return subjects;
}

void sightings_free(const Device *device, Sightings *sightings) {
    for (size_t i = 0; i < sightings->by_name.capacity; i++) {
        Sighting *sighting = sightings->by_name.slots[i].value;
        if (!sighting)
            continue;
        if (sighting->subject)
            subject_free(sighting->subject);
        free(sighting->subject);
        free(sighting->words);
    }
    handle_map_free_with_values(&sightings->by_name);
    handle_map_free_with_values(&sightings->pipelines);
    tables_free(device, &sightings->tables);
}
