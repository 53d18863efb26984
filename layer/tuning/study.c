#include "layer/tuning/study.h"

#include "layer/base/chain.h"
#include "layer/base/hash.h"
#include "layer/rewrite/batch.h"
#include "layer/tracking/tracking.h"
#include "layer/tuning/reports.h"
#include "layer/tuning/tuning.h"
#include "os/files.h"
#include "tuning/findings.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    TUNED_STAGES =
        VK_SHADER_STAGE_COMPUTE_BIT | VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT,
    MAX_SUBJECTS = 2, /* of a pipeline */
    /* The program may be stopped at any moment, so saving gets this fraction of its time. */
    SAVING_SHARE = 20
};

typedef struct Subject {
    StudyShader found;
    bool is_surveyed;
    Shader *reporter; /* or NULL */
    Report report;
    uint64_t last_work; /* so that a pass counts once, however many of its pipelines have it */
} Subject;

typedef struct StudiedPipeline {
    Subject *subjects[MAX_SUBJECTS];
    unsigned count;
    bool has_run;
} StudiedPipeline;

typedef struct Study {
    char *path;
    VkShaderStageFlags reporting_stages;
    const char *obstacle;

    OsMutex lock; /* guards the rest */
    StudyHeader header;
    HandleMap subjects;  /* by the hash of the name */
    HandleMap pipelines; /* by id */
    Reports reports;
    uint64_t work_count, saved_work_count, next_save_ns;
} Study;

static Study *study_of(const Device *device) {
    return device->states[FEATURE_STUDY];
}

static Subject *subject_of(Study *study, const Request *request) {
    uint64_t key = hash_string(request->name, 0);
    Subject *subject = handle_map_get(&study->subjects, key);
    if (subject)
        return subject;
    subject = calloc(1, sizeof *subject);
    if (!subject || !handle_map_put(&study->subjects, key, subject)) {
        free(subject);
        return NULL;
    }
    snprintf(subject->found.name, sizeof subject->found.name, "%s", request->name);
    return subject;
}

static bool has_decisive_word(const HoneSurvey *survey) {
    for (uint32_t i = 0; i < survey->word_count; i++)
        if (survey->words[i].traits & (HONE_WORD_DECISIVE | HONE_WORD_FLOAT))
            return true;
    return false;
}

/* Not through the store: a reporter holds an address that is good in this process only. */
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

static void make_reporter(Device *device, Subject *subject, const Request *untuned,
                          VkShaderStageFlagBits stage) {
    Study *study = study_of(device);
    Request request = tuning_request(untuned);
    request.options.survey = &subject->found.survey;
    shader_release(optimize(device, &request));
    if (!has_decisive_word(request.options.survey))
        return;
    if (study->reporting_stages & stage)
        subject->report = reports_take(device, &study->reports);
    if (!subject->report.words) {
        snprintf(study->header.obstacle, sizeof study->header.obstacle, "%s",
                 study->reporting_stages & stage ? "the device lacks the memory" : study->obstacle);
        log_line(&device->instance->log, LOG_SUMMARY, "shader %s not observed: %s", untuned->name,
                 study->header.obstacle);
        return;
    }
    request.options.report_address = subject->report.address;
    subject->reporter = optimize(device, &request);
    subject->found.has_report = subject->reporter && subject->reporter->words;
}

static bool needs_code(const Device *device, uint64_t hash) {
    (void)hash;
    return device->instance->observes;
}

static Shader *refine(Device *device, const Request *request, VkShaderStageFlagBits stage) {
    Study *study = study_of(device);
    if (!device->instance->observes || !(stage & TUNED_STAGES) || !request->code.words)
        return NULL;
    os_lock(&study->lock);
    Subject *subject = subject_of(study, request);
    if (subject && !subject->is_surveyed) {
        subject->is_surveyed = true;
        make_reporter(device, subject, request, stage);
    }
    os_unlock(&study->lock);
    return subject && subject->found.has_report ? shader_retain(subject->reporter) : NULL;
}

static void add_subject(StudiedPipeline *pipeline, Subject *subject) {
    if (subject && pipeline->count < MAX_SUBJECTS)
        pipeline->subjects[pipeline->count++] = subject;
}

static void add_linked_subjects(Device *device, StudiedPipeline *pipeline, const void *info) {
    const VkPipelineLibraryCreateInfoKHR *link =
        chain_find(info, VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR);
    for (uint32_t i = 0; link && i < link->libraryCount; i++) {
        const TrackedPipeline *linked =
            tracked_pipeline(device, VK_OBJECT_TYPE_PIPELINE, HANDLE_BITS(link->pLibraries[i]));
        const StudiedPipeline *library = linked ? linked->states[FEATURE_STUDY] : NULL;
        for (unsigned k = 0; library && k < library->count; k++)
            add_subject(pipeline, library->subjects[k]);
    }
}

static void add_pipeline(TrackedPipeline *tracked, const PipelineRecord *record) {
    Study *study = study_of(tracked->device);
    StudiedPipeline *pipeline = calloc(1, sizeof *pipeline);
    if (!pipeline)
        return;
    add_linked_subjects(tracked->device, pipeline, &record->info->as);
    os_lock(&study->lock);
    for (const StageRecord *it = record->stages; it < record->stages + record->stage_count; it++) {
        Subject *subject =
            it->shader && it->choice.stage & TUNED_STAGES ? subject_of(study, &it->request) : NULL;
        add_subject(pipeline, subject);
        if (subject)
            subject->found.is_guarded |= (it->shader->fired_passes & hone_pass_named("guard")) != 0;
    }
    for (unsigned i = 0; i < pipeline->count; i++)
        pipeline->subjects[i]->found.times.creation_ns += record->hone_ns + record->driver_ns;
    if (handle_map_put(&study->pipelines, tracked->id, pipeline))
        tracked->states[FEATURE_STUDY] = pipeline;
    else
        free(pipeline);
    os_unlock(&study->lock);
}

static void remove_pipeline(const TrackedPipeline *tracked) {
    Study *study = study_of(tracked->device);
    os_lock(&study->lock);
    free(handle_map_take(&study->pipelines, tracked->id));
    os_unlock(&study->lock);
}

static void add_time(StudyTimes *times, bool is_first, uint64_t gpu_ns, uint32_t count) {
    *(is_first ? &times->first_ns : &times->later_ns) += gpu_ns * count;
    *(is_first ? &times->first_count : &times->later_count) += count;
}

static void count_work(Device *device, const Work *work, uint64_t gpu_ns, uint32_t count) {
    Study *study = study_of(device);
    if (!os_lock_briefly(&study->lock))
        return;
    bool is_first = false;
    study->work_count++;
    for (size_t i = 0; i < work->pipeline_count; i++) {
        const StudiedPipeline *pipeline = handle_map_get(&study->pipelines, work->pipelines[i]);
        is_first |= pipeline && !pipeline->has_run;
    }
    for (size_t i = 0; i < work->pipeline_count; i++) {
        StudiedPipeline *pipeline = handle_map_get(&study->pipelines, work->pipelines[i]);
        for (unsigned k = 0; pipeline && k < pipeline->count; k++) {
            Subject *subject = pipeline->subjects[k];
            pipeline->has_run = true;
            if (subject->last_work != study->work_count)
                add_time(&subject->found.times, is_first, gpu_ns, count);
            subject->last_work = study->work_count;
        }
    }
    os_unlock(&study->lock);
}

/* With NULL for `bytes` it only measures. */
static size_t put(char *bytes, size_t size, const void *data, size_t data_size) {
    if (bytes)
        memcpy(bytes + size, data, data_size);
    return size + data_size;
}

static size_t put_findings(const Study *study, char *bytes) {
    size_t size = put(bytes, 0, &study->header, sizeof study->header);
    for (size_t i = 0; i < study->subjects.capacity; i++) {
        const Subject *subject = study->subjects.slots[i].value;
        if (subject)
            size = put(bytes, size, &subject->found, sizeof subject->found);
        if (subject && subject->found.has_report)
            size = put(bytes, size, subject->report.words, HONE_REPORT_WORDS * sizeof(uint32_t));
    }
    return size;
}

static void save_locked(const Device *device, Study *study) {
    uint64_t start_ns = os_now_ns();
    char *bytes = malloc(put_findings(study, NULL));
    if (!bytes || !os_write_private_file(study->path, bytes, put_findings(study, bytes)))
        log_warning(&device->instance->log, "cannot write %s: %s", study->path,
                    os_error_text(errno));
    free(bytes);
    study->saved_work_count = study->work_count;
    study->next_save_ns = start_ns + SAVING_SHARE * (os_now_ns() - start_ns);
}

static void save_if_due(Device *device) {
    Study *study = study_of(device);
    if (!os_lock_briefly(&study->lock))
        return;
    if (study->work_count != study->saved_work_count && os_now_ns() >= study->next_save_ns)
        save_locked(device, study);
    os_unlock(&study->lock);
}

static void save(Device *device) {
    Study *study = study_of(device);
    if (!os_lock_briefly(&study->lock))
        return;
    save_locked(device, study);
    os_unlock(&study->lock);
}

static void *start(Device *device, const VkDeviceCreateInfo *info) {
    const char *folder = device->instance->study_folder;
    Study *study = folder && device->states[FEATURE_TUNING] ? malloc(sizeof *study) : NULL;
    if (!study)
        return NULL;
    *study =
        (Study){os_format("%s/%" PRIu32 "-%" PRIx64 ".study", folder, os_process_id(), os_now_ns()),
                .lock = OS_MUTEX_INIT, .header.device = tuning_name_of(device)};
    if (!study->path) {
        free(study);
        return NULL;
    }
    snprintf(study->header.version, sizeof study->header.version, "%s", hone_version());
    snprintf(study->header.program, sizeof study->header.program, "%s", os_executable_name());
    study->reporting_stages = reporting_stages(info, &study->obstacle);
    if (device->has_recorder_below) {
        study->reporting_stages = 0;
        study->obstacle = "Fossilize would record the observing code";
    }
    return study;
}

static void stop(Device *device) {
    Study *study = study_of(device);
    save(device);
    for (size_t i = 0; i < study->subjects.capacity; i++) {
        Subject *subject = study->subjects.slots[i].value;
        shader_release(subject ? subject->reporter : NULL);
        free(subject);
    }
    handle_map_free(&study->subjects);
    handle_map_free(&study->pipelines);
    reports_free(device, &study->reports);
    free(study->path);
    free(study);
}

static const Observer observer = {
    .pipeline_created = add_pipeline,
    .pipeline_destroyed = remove_pipeline,
    .work_timed = count_work,
    .results_read = save_if_due,
};

const Feature study_feature = {.start = start,
                               .stop = stop,
                               .at_exit = save,
                               .needs_code = needs_code,
                               .refine = refine,
                               .observer = &observer};
