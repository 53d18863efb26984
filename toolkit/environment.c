#include "toolkit/environment.h"

#include "os/loader.h"
#include "os/process.h"
#include "toolkit/files.h"
#include "toolkit/manifests.h"

#include <stdlib.h>
#include <string.h>

/* Where the command's manifests lead astray, right ones are kept in the user's cache folder. */
static const char *folder_to_offer(void) {
    const char *folder = find_layer_folder();
    if (!folder || manifests_are_right(folder))
        return folder;
    unsigned long long hash = content_hash(folder, strlen(folder));
    char *copy = os_user_cache_path(text("hone-manifests/%016llx", hash));
    const char *destination = copy ? keep(copy) : scratch_path("manifests");
    write_right_manifests(folder, destination);
    return destination;
}

void enable_layer(void) {
    const char *folder = folder_to_offer(), *obstacle = folder ? os_offer_layer(folder) : NULL;
    if (!folder)
        warn("found no layer beside this command; relying on one that is installed elsewhere");
    else if (obstacle)
        warn("the loader cannot search %s, because %s", folder, obstacle);
    os_set_environment("HONE_ENABLE", "1");
    os_set_environment("HONE_DISABLE", NULL);
}

void export_setting(SettingId id, const char *value) {
    if (id == SETTING_SKIP_SHADERS && value && strlen(value) > OS_MAX_VARIABLE_LENGTH) {
        if (!save_private_file(scratch_path("skip_shaders"), value, strlen(value)))
            exit(STATUS_FAILED);
        value = text("@%s", scratch_path("skip_shaders"));
    }
    /* The layer takes an empty value as no value, and a lone comma as an empty list. */
    bool empties_list = value && !*value && setting_table[id].type == SETTING_TYPE_LIST;
    os_set_environment(setting_table[id].variable, empties_list ? "," : value);
}

/* A list that is given several times adds up. */
static const char *given_value(const Arguments *arguments, const SettingInfo *setting) {
    const char *last = option_value(arguments, setting->key);
    if (!last || setting->type != SETTING_TYPE_LIST)
        return last;
    Buffer list = {0};
    for (size_t i = 0; i < arguments->option_count; i++)
        if (same_text(arguments->options[i].name, setting->key))
            buffer_add_item(&list, arguments->options[i].value);
    return keep(list.data);
}

const Settings *given_settings(const Arguments *arguments) {
    Settings *given = keep(calloc(1, sizeof *given));
    for (SettingId id = 0; id < SETTING_COUNT; id++) {
        const char *key = setting_table[id].key,
                   *value = given_value(arguments, &setting_table[id]);
        if (value && !*value && setting_table[id].type != SETTING_TYPE_LIST)
            bad_usage(arguments, "%s needs a value", key);
        if (value && !settings_set(given, SETTING_FROM_ENVIRONMENT, text_of(key), text_of(value),
                                   "bad option"))
            bad_usage(arguments, "%s", given->warning_count ? given->warnings[0] : key);
    }
    return given;
}

void export_given_settings(const Arguments *arguments) {
    const Settings *given = given_settings(arguments);
    for (SettingId id = 0; id < SETTING_COUNT; id++) {
        const char *spelling = given_value(arguments, &setting_table[id]);
        /* A file of hashes is passed on by name, which takes no temporary copy. */
        if (spelling && id == SETTING_SKIP_SHADERS && *spelling == '@' &&
            os_is_regular_file(spelling + 1))
            export_setting(id, text("@%s", (char *)keep(os_absolute_path(spelling + 1))));
        else if (spelling)
            export_setting(id, *settings_text(given, id) ? settings_text(given, id) : spelling);
    }
}

const Settings *settings_in_force(void) {
    Settings *settings = keep(calloc(1, sizeof *settings));
    settings_load(settings);
    return settings;
}
