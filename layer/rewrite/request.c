#include "layer/rewrite/request.h"

#include "layer/base/quirks.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool variants_are_allowed(const Device *device) {
    const Instance *instance = device->instance;
    HoneLevel level = instance->options.level;
    if (level == HONE_LEVEL_OFF || !settings_flag(&instance->settings, SETTING_SPECIALIZE))
        return false;
    const char *obstacle = NULL;
    if (level == HONE_LEVEL_SAFE)
        obstacle = quirk_of(&device->properties, QUIRK_REASSOCIATES_BEFORE_SPECIALIZING);
    if (obstacle)
        log_line(&instance->log, LOG_SUMMARY, "not specializing: %s", obstacle);
    return !obstacle;
}

static HoneStage stage_of(VkShaderStageFlagBits bit) {
    static const VkShaderStageFlagBits bits[] = {
        [HONE_STAGE_VERTEX] = VK_SHADER_STAGE_VERTEX_BIT,
        [HONE_STAGE_TESSELLATION_CONTROL] = VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT,
        [HONE_STAGE_TESSELLATION_EVALUATION] = VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT,
        [HONE_STAGE_GEOMETRY] = VK_SHADER_STAGE_GEOMETRY_BIT,
        [HONE_STAGE_FRAGMENT] = VK_SHADER_STAGE_FRAGMENT_BIT,
        [HONE_STAGE_COMPUTE] = VK_SHADER_STAGE_COMPUTE_BIT,
        [HONE_STAGE_TASK] = VK_SHADER_STAGE_TASK_BIT_EXT,
        [HONE_STAGE_MESH] = VK_SHADER_STAGE_MESH_BIT_EXT,
        [HONE_STAGE_RAY_GENERATION] = VK_SHADER_STAGE_RAYGEN_BIT_KHR,
        [HONE_STAGE_INTERSECTION] = VK_SHADER_STAGE_INTERSECTION_BIT_KHR,
        [HONE_STAGE_ANY_HIT] = VK_SHADER_STAGE_ANY_HIT_BIT_KHR,
        [HONE_STAGE_CLOSEST_HIT] = VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR,
        [HONE_STAGE_MISS] = VK_SHADER_STAGE_MISS_BIT_KHR,
        [HONE_STAGE_CALLABLE] = VK_SHADER_STAGE_CALLABLE_BIT_KHR,
    };
    for (HoneStage stage = 0; (size_t)stage < sizeof bits / sizeof *bits; stage++)
        if (bits[stage] == bit)
            return stage;
    return HONE_STAGE_ANY;
}

static int compare_entries(const void *left, const void *right) {
    const VkSpecializationMapEntry *a = left, *b = right;
    return (a->constantID > b->constantID) - (a->constantID < b->constantID);
}

static uint64_t read_bits(const void *data, size_t size) {
    union {
        uint8_t u8;
        uint16_t u16;
        uint32_t u32;
        uint64_t u64;
    } value = {.u64 = 0};
    memcpy(&value, data, size);
    switch (size) {
    case 1:
        return value.u8;
    case 2:
        return value.u16;
    case 4:
        return value.u32;
    default:
        return value.u64;
    }
}

/* Drivers differ on entries that break the rules, so those are left to the driver. */
static bool is_valid_entry(const VkSpecializationInfo *info, const VkSpecializationMapEntry *entry,
                           const HoneSpecConstant *constant) {
    const VkSpecializationMapEntry *first = info->pMapEntries;
    const VkSpecializationMapEntry *last = first + info->mapEntryCount - 1;
    bool has_right_size = entry->size * 8 == constant->width && entry->size <= sizeof(uint64_t);
    bool is_in_bounds = info->pData && entry->offset <= info->dataSize &&
                        entry->size <= info->dataSize - entry->offset;
    bool is_repeated = (entry > first && entry[-1].constantID == constant->id) ||
                       (entry < last && entry[1].constantID == constant->id);
    return has_right_size && is_in_bounds && !is_repeated;
}

/* Lists, in the module's order, the values that differ from their defaults. Stages that mean
 * the same thing get the same list, however they spell it. Returns why not, or NULL. */
static const char *read_values(const HoneInterface *interface, const VkSpecializationInfo *given,
                               Scratch *scratch, HoneOptions *options) {
    if (!given || given->mapEntryCount == 0 || !given->pMapEntries)
        return NULL;
    VkSpecializationMapEntry *entries =
        scratch_copy(scratch, given->pMapEntries, given->mapEntryCount, sizeof *entries);
    HoneSpecValue *values = scratch_array(scratch, interface->spec_constant_count, sizeof *values);
    HoneSpecValue **listed = scratch_array(scratch, given->mapEntryCount, sizeof(HoneSpecValue *));
    bool *is_number = scratch_array(scratch, given->mapEntryCount, sizeof *is_number);
    if (!entries || !values || !listed || !is_number)
        return "out of memory";
    qsort(entries, given->mapEntryCount, sizeof *entries, compare_entries);
    VkSpecializationInfo info = *given;
    info.pMapEntries = entries;

    options->spec_values = values;
    for (size_t i = 0; i < interface->spec_constant_count; i++) {
        const HoneSpecConstant *constant = &interface->spec_constants[i];
        const VkSpecializationMapEntry *entry =
            bsearch(&(VkSpecializationMapEntry){.constantID = constant->id}, entries,
                    info.mapEntryCount, sizeof *entries, compare_entries);
        if (!entry)
            continue;
        if (!is_valid_entry(&info, entry, constant))
            return "a map entry is repeated, out of bounds, or not of its constant's size";
        uint64_t bits = read_bits((const char *)info.pData + entry->offset, entry->size);
        /* Several constants may share an id, and need not be of one kind. */
        size_t at = (size_t)(entry - entries);
        bool is_boolean = constant->kind == HONE_SCALAR_BOOL;
        is_number[at] |= !is_boolean;
        if (!listed[at] && (is_boolean ? bits != 0 : bits) != constant->default_bits)
            listed[at] = &values[options->spec_value_count++];
        if (listed[at])
            *listed[at] = (HoneSpecValue){constant->id, is_number[at] ? bits : bits != 0};
    }
    return NULL;
}

/* Tuning files have it in their shaders' names: never change it. */
static uint32_t variant_number(const HoneOptions *options) {
    uint64_t key = hash_string(options->entry_point, options->stage);
    for (size_t i = 0; i < options->spec_value_count; i++) {
        uint64_t pair[] = {options->spec_values[i].id, options->spec_values[i].bits};
        key = hash_bytes(pair, sizeof pair, key);
    }
    return (uint32_t)key;
}

Request request_for_module(const Device *device, Source *source, Code code) {
    Request request = {source, code, device->options, .is_asked_for = false};
    request.options.is_final = request.options.keeps_positions = request.options.find_worth = true;
    memcpy(request.name, source->original->name, sizeof request.name);
    return request;
}

Request request_in_place(const Device *device, Source *source, Code code) {
    Request request = request_for_module(device, source, code);
    request.options.disabled_passes |= ~hone_in_place_passes();
    request.options.keeps_positions = false; /* they are kept without looking for them */
    return request;
}

Request request_for_stage(const Device *device, Source *source, Code code,
                          const StageChoice *choice, Scratch *scratch) {
    Request request = request_for_module(device, source, code);
    request.options.has_robust_buffers &= !choice->disables_robustness;
    if (!source->has_variants || !choice->entry_point)
        return request;
    HoneOptions options = request.options;
    options.specialize = true;
    options.entry_point = choice->entry_point;
    options.stage = stage_of(choice->stage);
    const char *obstacle =
        read_values(&source->interface, choice->specialization, scratch, &options);
    if (obstacle) {
        log_line(&device->instance->log, LOG_SHADERS, "not specializing %s: %s", request.name,
                 obstacle);
        return request;
    }
    request.options = options;
    snprintf(request.name, sizeof request.name, "%016" PRIx64 "-%08" PRIx32, source->digest.low,
             variant_number(&options));
    return request;
}

Digest request_key(const Device *device, const Request *request) {
    const HoneOptions *options = &request->options;
    const uint64_t facts[] = {request->source->digest.low,
                              request->source->digest.high,
                              hone_active_passes(options),
                              options->specialize,
                              options->stage,
                              options->keeps_positions,
                              options->has_robust_buffers,
                              options->spec_value_count,
                              request->is_asked_for};
    Digest key = digest_with(rewriter_of(device)->context, facts, sizeof facts);
    if (options->entry_point)
        key = digest_with(key, options->entry_point, strlen(options->entry_point));
    for (size_t i = 0; i < options->spec_value_count; i++) {
        uint64_t pair[] = {options->spec_values[i].id, options->spec_values[i].bits};
        key = digest_with(key, pair, sizeof pair);
    }
    for (const HoneGuard *it = options->guards; it && it < options->guards + options->guard_count;
         it++)
        key = digest_with(key, it->values, it->value_count * sizeof *it->values);
    return key;
}
