/* Where settings come from: vk_layer_settings.txt and the environment. */
#include "os/files.h"
#include "settings/settings.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FILE_NAME "vk_layer_settings.txt"
#define KEY_PREFIX "hone_optimizer."

/* A # within a word or a quotation is no comment: it may be part of a path. */
static Text without_comment(Text line) {
    Text rest = line, inside;
    for (char before = ' '; rest.length > 0;) {
        if (*rest.start == '#' && strchr(" \t\"", before))
            break;
        if (strchr(" \t=,;[@", before) && text_take_quoted(&rest, &inside) == QUOTING_CLOSED) {
            before = '"';
        } else if (text_take_prefix(&rest, NO_BREAK_SPACE)) {
            before = ' ';
        } else {
            before = *rest.start++;
            rest.length--;
        }
    }
    return text_trim((Text){line.start, line.length - rest.length});
}

/* Other layers share the file, so a line is reported only if it seems to be meant for Hone. */
static bool is_meant_for_hone(Text line) {
    static const char *const leads[] = {"export ", "set ", "--", "\"", "VK_", "LAYER_"};
    for (size_t i = 0; i < sizeof leads / sizeof *leads; i++)
        text_take_prefix(&line, leads[i]);
    Text key = text_take(&line, "=: \t\""), rest = key;
    for (SettingId id = 0; id < SETTING_COUNT; id++)
        if (text_resembles(key, setting_table[id].key))
            return true;
    Text layer = text_take(&rest, ".");
    return text_resembles(layer, "hone_optimizer") || text_equals(layer, "optimizer") ||
           text_equals(text_take(&key, "._-"), "hone");
}

/* Returns whether the line sets a value that looks as if it went on in the next. */
static bool read_line(Settings *settings, Text line, bool may_continue, const char *place) {
    Text value = without_comment(line), content = value;
    bool has_value = memchr(value.start, '=', value.length);
    Text key = text_unquote(text_take(&value, "="));
    if (has_value && text_take_prefix(&key, KEY_PREFIX)) {
        settings_set(settings, SETTING_FROM_FILE, key, value, place);
        return strchr(",;\\=", content.start[content.length - 1]);
    }
    if (is_meant_for_hone(content) || (may_continue && !has_value && content.length > 0))
        settings_warn(settings, "%s: '%.*s' is not of the form " KEY_PREFIX "KEY = VALUE", place,
                      TEXT_ARGUMENTS(line));
    return false;
}

void settings_read_file_text(Settings *settings, Text text, const char *path) {
    bool may_continue = false;
    for (unsigned number = 1; text.length > 0; number++) {
        Text line = text_take(&text, "\r\n");
        if (text.start[-1] == '\r')
            text_take_prefix(&text, "\n");
        char place[512];
        snprintf(place, sizeof place, "%s:%u", path, number);
        may_continue = read_line(settings, line, may_continue, place);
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
    Text content;
    if (settings_read_text(settings, path, &content)) {
        settings_read_file_text(settings, content, path);
        free((char *)content.start);
    }
}

static void try_named_file(Settings *settings, const char *named) {
    char *path = os_format("%s%s", named, os_is_folder(named) ? "/" FILE_NAME : "");
    settings->out_of_memory |= !path;
    if (path && !os_exists(path))
        settings_warn(settings, "VK_LAYER_SETTINGS_PATH: cannot read %s: %s", path,
                      os_error_text(errno));
    else if (path && settings->file && !os_is_same_file(path, settings->file))
        settings_warn(settings, "VK_LAYER_SETTINGS_PATH is not read, because %s comes first",
                      settings->file);
    try_file(settings, path, "");
    free(path);
}

static void read_first_file(Settings *settings) {
    char *of_vkconfig = os_vkconfig_settings_path();
    settings->out_of_memory |= !of_vkconfig && errno == ENOMEM;
    try_file(settings, of_vkconfig, "");
    free(of_vkconfig);
    const char *named = os_environment("VK_LAYER_SETTINGS_PATH");
    if (named)
        try_named_file(settings, named);
    if (!os_is_privileged())
        try_file(settings, "./", FILE_NAME);
}

static bool is_exactly(Text text, const char *string) {
    return text.length == strlen(string) && memcmp(text.start, string, text.length) == 0;
}

/* Scripts have HONE_ variables of their own, so of those only a near miss is reported. */
static void check_variable_name(const char *start, size_t length, void *settings) {
    Text name = {start, length}, rest = name;
    text_take_prefix(&rest, "VK_");
    text_take_prefix(&rest, "LAYER_");
    bool is_ours =
        text_take_prefix(&rest, "HONE_OPTIMIZER_") || text_take_prefix(&rest, KEY_PREFIX);
    for (const SettingInfo *info = setting_table; info < setting_table + SETTING_COUNT; info++) {
        if (is_exactly(name, info->variable) || is_exactly(name, info->short_variable))
            return;
        is_ours |= text_resembles(rest, info->short_variable);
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
    os_visit_variables(check_variable_name, settings);
}

void settings_load(Settings *settings) {
    read_first_file(settings);
    read_environment(settings);
}
