/* Where settings come from: vk_layer_settings.txt and the environment. */
#include "os/files.h"
#include "settings/settings.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FILE_NAME "vk_layer_settings.txt"
#define KEY_PREFIX "hone_optimizer."

enum {
    MAX_FILE_SIZE = 16 << 20
};

/* A # within a word is no comment: it may be part of a path. */
static Text without_comment(Text line) {
    bool quoted = false;
    for (size_t i = 0; i < line.length; i++) {
        quoted ^= line.start[i] == '"';
        if (line.start[i] == '#' && !quoted && (i == 0 || strchr(" \t", line.start[i - 1])))
            return (Text){line.start, i};
    }
    return line;
}

static void read_line(Settings *settings, Text line, const char *path, unsigned number) {
    Text value = without_comment(line);
    bool has_value = memchr(value.start, '=', value.length);
    Text key = text_take(&value, "=");
    Text rest = key;
    if (!text_take_prefix(&rest, "hone_") && !text_take_prefix(&rest, "hone.") &&
        !text_take_prefix(&rest, HONE_LAYER_NAME))
        return; /* another layer's */

    char place[512];
    snprintf(place, sizeof place, "%s:%u", path, number);
    if (has_value && text_take_prefix(&key, KEY_PREFIX))
        settings_set(settings, SETTING_FROM_FILE, key, value, place);
    else
        settings_warn(settings, "%s: '%.*s' is not of the form " KEY_PREFIX "KEY = VALUE", place,
                      TEXT_ARGUMENTS(line));
}

void settings_read_file_text(Settings *settings, Text text, const char *path) {
    if (memchr(text.start, 0, text.length)) {
        settings_warn(settings, "%s is not UTF-8 text; save it as UTF-8", path);
        return;
    }
    for (unsigned number = 1; text.length > 0; number++) {
        Text line = text_take(&text, "\r\n");
        if (text.start[-1] == '\r')
            text_take_prefix(&text, "\n");
        read_line(settings, line, path, number);
    }
}

/* Reads `folder` + `rest`, if that exists and no file was found before it. */
static void try_file(Settings *settings, const char *folder, const char *rest) {
    if (!folder || settings->file)
        return;
    char *path = os_format("%s%s", folder, rest);
    settings->out_of_memory |= !path;
    if (!path || !os_exists(path)) {
        free(path);
        return;
    }
    settings->file = path;
    OsBytes bytes;
    if (os_read_file(path, MAX_FILE_SIZE, &bytes))
        settings_read_file_text(settings, (Text){bytes.data, bytes.size}, path);
    else if (errno == ENOMEM)
        settings->out_of_memory = true;
    else
        settings_warn(settings, "cannot read %s: %s", path, os_error_text(errno));
    free(bytes.data);
}

static void read_first_file(Settings *settings) {
    const char *data_home = os_environment("XDG_DATA_HOME");
    if (data_home)
        try_file(settings, data_home, "/vulkan/settings.d/" FILE_NAME);
    else
        try_file(settings, os_environment("HOME"), "/.local/share/vulkan/settings.d/" FILE_NAME);
    const char *named = os_environment("VK_LAYER_SETTINGS_PATH");
    try_file(settings, named, named && os_is_folder(named) ? "/" FILE_NAME : "");
    if (!os_is_privileged())
        try_file(settings, "./", FILE_NAME);
}

/* Scripts have HONE_ variables of their own, so of those only a near miss is reported. */
static void check_variable_name(Settings *settings, Text name) {
    Text key = name;
    bool is_ours = text_take_prefix(&key, "VK_HONE_OPTIMIZER_");
    for (const SettingInfo *info = setting_table; info < setting_table + SETTING_COUNT; info++) {
        if (text_equals(name, info->variable) || text_equals(name, info->short_variable))
            return;
        is_ours |= text_resembles(name, info->short_variable);
    }
    if (is_ours)
        settings_warn(settings, "%.*s: unknown setting", TEXT_ARGUMENTS(name));
}

static void read_environment(Settings *settings) {
    for (const SettingInfo *info = setting_table; info < setting_table + SETTING_COUNT; info++) {
        const char *name = os_environment(info->variable) ? info->variable : info->short_variable;
        const char *value = os_environment(name);
        if (value)
            settings_set(settings, SETTING_FROM_ENVIRONMENT, text_of(info->key), text_of(value),
                         name);
    }
    for (char *const *entry = os_environment_entries(); *entry; entry++)
        check_variable_name(settings, (Text){*entry, strcspn(*entry, "=")});
}

void settings_load(Settings *settings) {
    read_first_file(settings);
    read_environment(settings);
}
