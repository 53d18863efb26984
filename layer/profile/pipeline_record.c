#include "layer/profile/pipeline_record.h"

#include "layer/base/hash.h"
#include "layer/profile/records.h"
#include "layer/rewrite/batch.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct Described {
    uint64_t key, name_hash;
    char *stages; /* a library's, as JSON, for the pipelines that link it */
} Described;

static const char *stage_name(VkShaderStageFlagBits stage) {
    static const char *const names_by_bit[] = {"vertex",
                                               "tessellation_control",
                                               "tessellation_evaluation",
                                               "geometry",
                                               "fragment",
                                               "compute",
                                               "task",
                                               "mesh",
                                               "ray_generation",
                                               "any_hit",
                                               "closest_hit",
                                               "miss",
                                               "intersection",
                                               "callable"};
    for (size_t bit = 0; bit < sizeof names_by_bit / sizeof *names_by_bit; bit++)
        if ((uint32_t)stage == 1u << bit)
            return names_by_bit[bit];
    return "other";
}

static const char *kind_name(const PipelineRecord *record) {
    static const char *const names[] = {
        [PIPELINE_COMPUTE] = "compute",
        [PIPELINE_GRAPHICS] = "graphics",
        [PIPELINE_RAY_TRACING] = "ray_tracing",
        [PIPELINE_RAY_TRACING_NV] = "ray_tracing",
        [PIPELINE_SHADER_OBJECT] = "shader_object",
    };
    return record->flags & VK_PIPELINE_CREATE_LIBRARY_BIT_KHR ? "library"
                                                              : names[record->info->kind];
}

static void add_code(Json *json, const Shader *shader) {
    json_add(json, ",\"hash\":\"%016" PRIx64 "\"", shader->hash);
    if (strchr(shader->name, '-'))
        json_add_text(json, "variant", shader->name);
    if (*shader->source_file)
        json_add_text(json, "source", shader->source_file);
    if (shader->instructions_before)
        json_add(json, ",\"instructions_before\":%" PRIu32 ",\"instructions_after\":%" PRIu32,
                 shader->instructions_before, shader->instructions_after);
    json_add(json, ",\"passes\":[");
    for (size_t i = 0; hone_pass(i); i++) {
        if (shader->fired_passes >> i & 1) {
            json_next_item(json);
            json_add(json, "\"%s\"", hone_pass(i)->name);
        }
    }
    json_add(json, "]");
}

static void add_stage(Json *json, const PipelineRecord *record, uint32_t index) {
    const StageRecord *stage = &record->stages[index];
    const Shader *twin = record->twin ? record->twin->stages[index].shader : NULL;
    json_next_item(json);
    json_add(json, "{\"stage\":\"%s\"", stage_name(stage->choice.stage));
    if (stage->module_name)
        json_add_text(json, "name", stage->module_name);
    if (stage->shader && stage->choice.entry_point)
        json_add_text(json, "entry", stage->choice.entry_point);
    if (stage->shader)
        add_code(json, stage->shader);
    if (twin && twin != stage->shader)
        json_add_text(json, "twin", twin->name);
    json_add(json, "}");
}

/* Keys are sums, so that neither the order of stages and values nor their padding matters. */
static uint64_t key_of_stage(const StageRecord *stage) {
    if (!stage->shader)
        return stage->choice.stage;
    const VkSpecializationInfo *values = stage->choice.specialization;
    uint64_t sum = stage->shader->hash + stage->choice.stage;
    for (uint32_t i = 0; values && values->pData && i < values->mapEntryCount; i++) {
        const VkSpecializationMapEntry *entry = &values->pMapEntries[i];
        if (entry->offset <= values->dataSize && entry->size <= values->dataSize - entry->offset)
            sum += hash_bytes((const char *)values->pData + entry->offset, entry->size,
                              entry->constantID);
    }
    return hash_string(stage->choice.entry_point ? stage->choice.entry_point : "", sum);
}

static Json list_stages(Device *device, const PipelineRecord *record, uint64_t *key) {
    Json stages = {0};
    for (uint32_t i = 0; i < record->stage_count; i++) {
        add_stage(&stages, record, i);
        *key += key_of_stage(&record->stages[i]);
    }
    const VkPipelineLibraryCreateInfoKHR *link = info_libraries(record->info);
    for (uint32_t i = 0; link && i < link->libraryCount; i++) {
        const TrackedPipeline *linked =
            tracked_pipeline(device, VK_OBJECT_TYPE_PIPELINE, HANDLE_BITS(link->pLibraries[i]));
        const Described *library = linked ? linked->states[FEATURE_PROFILE] : NULL;
        if (library && library->stages) {
            json_next_item(&stages);
            json_add(&stages, "%s", library->stages);
            *key += library->key;
        }
    }
    return stages;
}

void profile_pipeline(TrackedPipeline *pipeline, const PipelineRecord *record) {
    Device *device = pipeline->device;
    uint64_t key = 0;
    Json stages = list_stages(device, record, &key);
    bool has_stages = stages.length > 0 && !stages.is_incomplete;
    bool is_library = record->flags & VK_PIPELINE_CREATE_LIBRARY_BIT_KHR;
    Json json = {0};
    profile_begin(&json, "pipeline");
    profile_add_moment(&json, os_now_ns());
    json_add(&json,
             ",\"id\":%" PRIu64 ",\"key\":\"%016" PRIx64 "\",\"kind\":\"%s\",\"hone_ns\":%" PRIu64
             ",\"driver_ns\":%" PRIu64 ",\"stages\":[%s]",
             pipeline->id, hash_string(kind_name(record), key), kind_name(record), record->hone_ns,
             record->driver_ns, has_stages ? stages.text : "");
    if (record->twin)
        json_add(&json, ",\"twin\":{\"hone_ns\":%" PRIu64 ",\"driver_ns\":%" PRIu64 "}",
                 record->twin->hone_ns, record->twin->driver_ns);
    profile_write(device->instance, &json);

    Described *described = calloc(1, sizeof *described);
    pipeline->states[FEATURE_PROFILE] = described;
    if (described && is_library && has_stages)
        *described = (Described){.key = key, .stages = stages.text};
    else
        free(stages.text);
}

void profile_forget_pipeline(const TrackedPipeline *pipeline) {
    Described *described = pipeline->states[FEATURE_PROFILE];
    if (described)
        free(described->stages);
    free(described);
}

static VKAPI_ATTR VkResult VKAPI_CALL name_object(VkDevice handle,
                                                  const VkDebugUtilsObjectNameInfoEXT *info) {
    Device *device = device_of(handle);
    const TrackedPipeline *pipeline =
        tracked_pipeline(device, info->objectType, info->objectHandle);
    Described *described = pipeline ? pipeline->states[FEATURE_PROFILE] : NULL;
    const char *name = info->pObjectName ? info->pObjectName : "";
    /* Some programs name their objects again in every frame. */
    if (described && described->name_hash != hash_string(name, 0)) {
        described->name_hash = hash_string(name, 0);
        Json json = {0};
        profile_begin(&json, "name");
        json_add(&json, ",\"pipeline\":%" PRIu64, pipeline->id);
        json_add_text(&json, "name", name);
        profile_write(device->instance, &json);
    }
    return device->onward[FEATURE_PROFILE].SetDebugUtilsObjectNameEXT(handle, info);
}

const Hook pipeline_name_hooks[] = {HOOK(SetDebugUtilsObjectNameEXT, name_object), {0}};
