#include "layer/loader/configure.h"

#include "layer/base/chain.h"
#include "os/files.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* The value as a settings file would spell it, from malloc. */
static char *value_text(const VkLayerSettingEXT *setting, uint32_t index) {
    switch (setting->type) {
    case VK_LAYER_SETTING_TYPE_STRING_EXT: {
        const char *string = ((const char *const *)setting->pValues)[index];
        return os_format("%s", string ? string : "");
    }
    case VK_LAYER_SETTING_TYPE_BOOL32_EXT:
    case VK_LAYER_SETTING_TYPE_INT32_EXT:
    case VK_LAYER_SETTING_TYPE_UINT32_EXT:
        return os_format("%" PRIu32, ((const uint32_t *)setting->pValues)[index]);
    case VK_LAYER_SETTING_TYPE_INT64_EXT:
    case VK_LAYER_SETTING_TYPE_UINT64_EXT: {
        bool is_hash = setting_named(text_of(setting->pSettingName)) == SETTING_SKIP_SHADERS;
        return os_format(is_hash ? "%016" PRIx64 : "%" PRIu64,
                         ((const uint64_t *)setting->pValues)[index]);
    }
    default:
        return os_format("a float");
    }
}

/* By halves, so that a long list is not copied once for each of its values. */
static char *list_text(const VkLayerSettingEXT *setting, uint32_t first, uint32_t count) {
    if (count == 1)
        return value_text(setting, first);
    char *head = list_text(setting, first, count / 2);
    char *tail = list_text(setting, first + count / 2, count - count / 2);
    char *list = head && tail ? os_format("%s,%s", head, tail) : NULL;
    free(head);
    free(tail);
    return list;
}

/* Of two values for one setting the first counts, unlike in a file. */
static void read_application_setting(Settings *settings, const VkLayerSettingEXT *setting,
                                     bool *is_given) {
    if (!setting->pLayerName || strcmp(setting->pLayerName, HONE_LAYER_NAME) != 0 ||
        !setting->pSettingName || !setting->valueCount || !setting->pValues)
        return;
    SettingId id = setting_named(text_of(setting->pSettingName));
    if (id < SETTING_COUNT && is_given[id])
        return;
    is_given[id] = true;
    char *value = list_text(setting, 0, setting->valueCount);
    if (value)
        settings_set(settings, SETTING_FROM_APPLICATION, text_of(setting->pSettingName),
                     text_of(value), "VkLayerSettingsCreateInfoEXT");
    settings->out_of_memory |= !value;
    free(value);
}

static void read_application_settings(Settings *settings, const void *chain) {
    bool is_given[SETTING_COUNT + 1] = {0};
    for_each_in_chain (link, chain) {
        if (link->sType != VK_STRUCTURE_TYPE_LAYER_SETTINGS_CREATE_INFO_EXT)
            continue;
        const VkLayerSettingsCreateInfoEXT *info = (const VkLayerSettingsCreateInfoEXT *)link;
        for (uint32_t i = 0; i < info->settingCount; i++)
            read_application_setting(settings, &info->pSettings[i], is_given);
    }
}

/* A program goes by the name it was started with, and by its file's, which a link may hide. */
static bool is_listed(const Settings *settings, SettingId list) {
    char *path = os_executable_path();
    bool listed = settings_list_app(settings, list, os_executable_name()) ||
                  (path && settings_list_app(settings, list, path));
    free(path);
    return listed;
}

/* A lone comma is how a variable empties a list. */
static bool has_names(const Settings *settings, SettingId list) {
    const char *names = settings_text(settings, list);
    return names[strspn(names, ",; []\"'")] != 0;
}

static void log_start(const Instance *instance) {
    Line line = {0};
    for (SettingId id = 0; id < SETTING_COUNT; id++)
        if (id == SETTING_LEVEL ||
            !settings_is(&instance->settings, id, setting_table[id].default_value))
            line_add(&line, " %s=%s", setting_table[id].key,
                     settings_text(&instance->settings, id));
    log_line(&instance->log, LOG_SUMMARY, "started: version %s in %s,%s", hone_version(),
             os_executable_name(), line.text);
}

static void check_command_is_in_reach(void) {
    const char *witness = os_environment(WITNESS_VARIABLE);
    if (witness && !(os_exists(witness) && os_can_write_file(witness)))
        log_warning(&(Log){0}, WITNESS_WARNING);
}

void instance_configure(Instance *instance, const VkInstanceCreateInfo *info) {
    /* The loader obeys the variable only when it loads the layer implicitly. */
    if (os_environment("HONE_DISABLE"))
        return;
    check_command_is_in_reach();
    Settings *settings = &instance->settings;
    read_application_settings(settings, info->pNext);
    settings_load(settings);
    const char *replacements = settings_path(settings, SETTING_REPLACE_DIR);
    if (replacements && !os_is_folder(replacements))
        settings_warn(settings, "replace_dir %s is not a folder", replacements);

    instance->log = log_open(settings);
    for (size_t i = 0; i < settings->warning_count; i++)
        log_warning(&instance->log, "%s", settings->warnings[i]);
    if (settings->out_of_memory) {
        log_warning(&instance->log, "off: no memory to read the settings");
    } else if (has_names(settings, SETTING_SKIP_APPS) && is_listed(settings, SETTING_SKIP_APPS)) {
        log_line(&instance->log, LOG_SUMMARY, "off: %s is in skip_apps", os_executable_name());
    } else if (has_names(settings, SETTING_ONLY_APPS) && !is_listed(settings, SETTING_ONLY_APPS)) {
        log_line(&instance->log, LOG_SUMMARY, "off: %s is not in only_apps", os_executable_name());
    } else {
        instance->active = true;
        instance->options = settings_options(settings);
        log_start(instance);
    }
}
