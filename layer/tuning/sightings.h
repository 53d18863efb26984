/* The shaders that a device has met in a step of tuning, and their times. */
#ifndef HONE_LAYER_TUNING_SIGHTINGS_H
#define HONE_LAYER_TUNING_SIGHTINGS_H

#include "layer/tracking/observer.h"
#include "layer/tuning/setup.h"
#include "layer/tuning/tables.h"

/* A game creates far more shaders than it runs, so this is small until its shader is bound. */
typedef struct Sighting {
    char name[SHADER_NAME_SIZE];
    bool is_vertex, is_guarded, may_be_refined;
    uint64_t creation_ns;

    /* While observing. */
    bool is_graphics, has_fast_words, has_no_use_for_twin;
    uint32_t word_count;
    HoneUniformWord *words;
    Piece holder;

    /* Once it has been bound. */
    Subject *subject;
    volatile uint32_t *table;
    bool was_kept; /* at this launch's last save */
    uint64_t last_read_turn;
    uint64_t last_visit; /* so that a pass counts once, however many of its pipelines have it */
} Sighting;

typedef struct Sightings {
    Step step;
    VkShaderStageFlags observed_stages;
    const char *stage_obstacle; /* why there are no others */

    _Atomic uint64_t turn, dense_until_turn, work_count;
    atomic_bool observes_graphics;

    OsMutex lock;         /* protects the rest. Nothing may call into the twins while it is held. */
    const char *obstacle; /* that has kept a shader from being observed; or NULL */
    HandleMap by_name;    /* by its hash */
    HandleMap pipelines;  /* by id */
    Tables tables;
    uint64_t visit_count;
} Sightings;

/* The state of FEATURE_STEP begins with them. */
static inline Sightings *sightings_of(const Device *device) {
    return device->states[FEATURE_STEP];
}

/* Call these two with the lock held. Each may give NULL. */
Sighting *find_sighting(const Sightings *sightings, const char *name);
Sighting *add_sighting(Sightings *sightings, const char *name);

/* For an Observer. */
void sightings_add_pipeline(TrackedPipeline *tracked, const PipelineRecord *record);
void sightings_remove_pipeline(const TrackedPipeline *tracked);
void sightings_bind_pipeline(const TrackedPipeline *tracked);
void sightings_add_work(Device *device, const Work *work, uint64_t gpu_ns, uint32_t count);

/* Gives each guarded subject the pairs that the twins have now. Call it without the lock. */
void sightings_collect_pairs(Device *device);

/* Those that have run, up to date but for their pairs. From malloc; or NULL. Needs the lock. */
Subject **sightings_list_subjects(Sightings *sightings, size_t *count);

void sightings_free(const Device *device, Sightings *sightings);

#endif
