#include "layer/rewrite/variants.h"

#include "layer/base/hash.h"
#include "layer/base/quirks.h"
#include "layer/base/scratch.h"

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
    return size == 1 ? value.u8 : size == 2 ? value.u16 : size == 4 ? value.u32 : value.u64;
}

/* Drivers differ on entries that break the rules, so those are left to the driver. */
static bool is_valid_entry(const VkSpecializationInfo *info, const VkSpecializationMapEntry *entry,
                           const HoneSpecConstant *constant) {
    const VkSpecializationMapEntry *first = info->pMapEntries,
                                   *last = first + info->mapEntryCount - 1;
    return entry->size * 8 == constant->width && entry->size <= sizeof(uint64_t) && info->pData &&
           entry->offset <= info->dataSize && entry->size <= info->dataSize - entry->offset &&
           (entry == first || entry[-1].constantID != constant->id) &&
           (entry == last || entry[1].constantID != constant->id);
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
    bool *is_listed = scratch_array(scratch, given->mapEntryCount, sizeof *is_listed);
    if (!entries || !values || !is_listed)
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
        if (constant->kind == HONE_SCALAR_BOOL)
            bits = bits != 0;
        /* Several constants may share an id. */
        if (bits != constant->default_bits && !is_listed[entry - entries]) {
            is_listed[entry - entries] = true;
            values[options->spec_value_count++] = (HoneSpecValue){constant->id, bits};
        }
    }
    return NULL;
}

static uint64_t key_of(const HoneOptions *options) {
    uint64_t key = hash_string(options->entry_point, options->stage);
    for (size_t i = 0; i < options->spec_value_count; i++) {
        uint64_t pair[] = {options->spec_values[i].id, options->spec_values[i].bits};
        key = hash_bytes(pair, sizeof pair, key);
    }
    return key;
}

static void log_variant(const Instance *instance, const char *name, const HoneOptions *options,
                        const HoneOutput *output, uint64_t hone_ns) {
    if (instance->log.level < LOG_SHADERS)
        return;
    Line details = {0};
    line_add(&details, ", entry %s, spec%s", options->entry_point,
             options->spec_value_count ? "" : " defaults");
    for (size_t i = 0; i < options->spec_value_count; i++)
        line_add(&details, " %" PRIu32 "=0x%" PRIx64, options->spec_values[i].id,
                 options->spec_values[i].bits);
    shader_log(instance, "variant", name, output, hone_ns, details.text);
}

static Shader *make_variant(Device *device, Source *source, const HoneOptions *options,
                            uint64_t key) {
    uint64_t start_ns = os_now_ns();
    HoneOutput output;
    Shader *shader = shader_optimize(source->shared, options, &output);
    if (!shader)
        return NULL;
    uint64_t hone_ns = os_now_ns() - start_ns;
    char name[SHADER_NAME_SIZE];
    snprintf(name, sizeof name, "%016" PRIx64 "-%08" PRIx32, shader->hash, (uint32_t)key);
    if (shader != source->shared)
        memcpy(shader->name, name, sizeof name);
    if (source_add_variant(device, source, key, shader)) {
        rewriter_of(device)->totals.variants++;
        log_variant(device->instance, name, options, &output, hone_ns);
        if (shader != source->shared)
            shader_dump(device->instance, shader, "out");
    }
    rewriter_of(device)->totals.hone_ns += os_now_ns() - start_ns;
    return shader;
}

Shader *variant_acquire(Device *device, Source *source, const StageChoice *choice) {
    if (!source->has_variants || !choice->entry_point)
        return shader_retain(source->shared);
    HoneOptions options = device->options;
    options.specialize = true;
    options.entry_point = choice->entry_point;
    options.stage = stage_of(choice->stage);

    Scratch scratch = {0};
    Shader *shader = NULL;
    const char *obstacle =
        read_values(&source->interface, choice->specialization, &scratch, &options);
    if (obstacle) {
        log_line(&device->instance->log, LOG_SHADERS, "not specializing %s: %s",
                 source->shared->name, obstacle);
    } else {
        uint64_t key = key_of(&options);
        shader = source_find_variant(device, source, key);
        if (shader)
            rewriter_of(device)->totals.reused_variants++;
        else
            shader = make_variant(device, source, &options, key);
    }
    scratch_free(&scratch);
    return shader ? shader : shader_retain(source->shared);
}
