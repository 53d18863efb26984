/* What each setting accepts, and what its value means. */
#include "settings/settings.h"

#include "os/files.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

const SettingInfo setting_table[SETTING_COUNT] = {
#define SETTING_ROW(id, ...) {__VA_ARGS__},
    HONE_SETTINGS(SETTING_ROW)
#undef SETTING_ROW
};

enum {
    MAX_FILE_SIZE = 16 << 20
};

void settings_free(Settings *settings) {
    for (SettingId id = 0; id < SETTING_COUNT; id++)
        for (SettingSource source = 0; source < SETTING_SOURCE_COUNT; source++)
            free(settings->values[id][source]);
    for (SettingSource source = 0; source < SETTING_SOURCE_COUNT; source++)
        free(settings->skipped_shaders[source].sorted);
    for (size_t i = 0; i < settings->warning_count; i++)
        free(settings->warnings[i]);
    free(settings->file);
    *settings = (Settings){0};
}

void settings_warn(Settings *settings, const char *format, ...) {
    if (settings->warning_count == SETTINGS_MAX_WARNINGS)
        return;
    va_list arguments;
    va_start(arguments, format);
    char *warning = os_vformat(format, arguments);
    va_end(arguments);
    if (warning)
        settings->warnings[settings->warning_count++] = warning;
    else
        settings->out_of_memory = true;
}

bool settings_read_text(Settings *settings, const char *path, Text *content) {
    OsBytes bytes;
    if (!os_read_file(path, MAX_FILE_SIZE, &bytes)) {
        if (errno == ENOMEM)
            settings->out_of_memory = true;
        else
            settings_warn(settings, "cannot read %s: %s", path, os_error_text(errno));
        return false;
    }
    *content = (Text){bytes.data, bytes.size};
    if (strlen(bytes.data) == bytes.size)
        return true;
    settings_warn(settings, "%s is not UTF-8 text; save it as UTF-8", path);
    free(bytes.data);
    return false;
}

SettingId setting_named(Text key) {
    SettingId id = 0;
    while (id < SETTING_COUNT && !text_equals(key, setting_table[id].key))
        id++;
    return id;
}

static char *copy_of(Text text) {
    return os_format("%.*s", TEXT_ARGUMENTS(text));
}

static bool is_made_of(Text text, const char *letters) {
    for (size_t i = 0; i < text.length; i++)
        if (!strchr(letters, text.start[i]))
            return false;
    return text.length > 0;
}

/* The item of a comma-separated list that equals `wanted`; its start is NULL if none does. */
static Text find_item(const char *items, const char *wanted) {
    for (Text list = text_of(items); list.length > 0;) {
        Text item = text_take(&list, ",");
        if (text_equals(item, wanted))
            return item;
    }
    return (Text){0};
}

/* "true", "false", or NULL for neither. */
static const char *parse_flag(const char *value) {
    Text digits = text_of(*value == '-' || *value == '+' ? value + 1 : value);
    if (is_made_of(digits, "0123456789"))
        return is_made_of(digits, "0") ? "false" : "true";
    if (find_item("true, on, yes", value).start)
        return "true";
    return find_item("false, off, no", value).start ? "false" : NULL;
}

/* What is wrong with a value: `part` of it, which is not `expected`. */
typedef struct Mistake {
    Text part;
    const char *expected;
} Mistake;

static Mistake check_passes(const char *value) {
    const char *unknown = hone_select_passes(&(HoneOptions){0}, value);
    if (!unknown)
        return (Mistake){0};
    return (Mistake){{unknown, strcspn(unknown, ",")}, "a pass that `hone passes` lists"};
}

static Mistake check_frames(const char *value) {
    for (Text list = text_of(value); list.length > 0;) {
        Text number = text_take(&list, ",");
        if (!is_made_of(number, "0123456789") || is_made_of(number, "0"))
            return (Mistake){number, "a frame's number, from 1"};
    }
    return (Mistake){0};
}

static Mistake check(SettingId id, const char *value) {
    const SettingInfo *info = &setting_table[id];
    if (info->type == SETTING_TYPE_FLAG && !parse_flag(value))
        return (Mistake){text_of(value), "true or false"};
    if (info->type == SETTING_TYPE_CHOICE && !find_item(info->choices, value).start)
        return (Mistake){text_of(value), info->choices};
    if (id == SETTING_SKIP_SHADERS)
        return (Mistake){list_find_non_hash(value), "a hash of 16 hexadecimal digits"};
    if (id == SETTING_PASSES)
        return check_passes(value);
    if (id == SETTING_CHECK_FRAMES)
        return check_frames(value);
    if (info->type == SETTING_TYPE_LIST)
        return (Mistake){list_find_open_quote(text_of(value)), "a closing quote"};
    Text rest = text_of(value), inside;
    if (strspn(value, OS_VARIABLE_SIGNS) || text_take_quoted(&rest, &inside) != QUOTING_NONE)
        return (Mistake){text_of(value), "one path, without variables or stray quotes"};
    return (Mistake){0};
}

/* Absolute, because the program may change its working folder. */
static char *canonical_path(const char *value) {
    const char *home = os_home_folder();
    if (home && value[0] == '~' && (!value[1] || strchr(OS_SEPARATORS, value[1])))
        return os_format("%s%s", home, value + 1);
    char *path = os_absolute_path(value);
    return path || errno == ENOMEM ? path : copy_of(text_of(value));
}

static char *canonical(SettingId id, const char *value) {
    if (id == SETTING_TUNING && text_equals(text_of(value), "off"))
        return copy_of(text_of("off"));
    if (id == SETTING_CACHE_DIR && parse_flag(value))
        return copy_of(text_of(strcmp(parse_flag(value), "true") == 0 ? "" : "off"));
    if (id == SETTING_LOG_FILE && text_equals(text_of(value), "stderr"))
        return copy_of(text_of(""));
    if (id == SETTING_LOG_FILE && text_equals(text_of(value), "stdout"))
        return copy_of(text_of(OS_STANDARD_OUTPUT));
    switch (setting_table[id].type) {
    case SETTING_TYPE_FLAG:
        return copy_of(text_of(parse_flag(value)));
    case SETTING_TYPE_CHOICE:
        return copy_of(find_item(setting_table[id].choices, value));
    case SETTING_TYPE_LIST:
        return copy_of(text_of(value));
    default:
        return canonical_path(value);
    }
}

/* A list of hashes can outgrow a variable, so @FILE stands for those in a file. */
static char *words_in_file(Settings *settings, Text name) {
    char *given = copy_of(text_unquote(name)), *path = given ? canonical_path(given) : NULL;
    char *words = NULL;
    Text content;
    if (path && settings_read_text(settings, path, &content)) {
        words = list_of_words(text_trim(content));
        settings->out_of_memory |= !words;
        free((char *)content.start);
    }
    settings->out_of_memory |= !path;
    free(path);
    free(given);
    return words;
}

/* From malloc; NULL if the value is wrong or memory is lacking, either of which is recorded. */
static char *accepted_value(Settings *settings, SettingId id, Text value, const char *place) {
    char *given;
    if (id == SETTING_SKIP_SHADERS && text_take_prefix(&value, "@")) {
        given = words_in_file(settings, value);
    } else {
        bool is_words =
            id == SETTING_SKIP_SHADERS || id == SETTING_PASSES || id == SETTING_CHECK_FRAMES;
        given = is_words ? list_of_words(value) : copy_of(value);
        settings->out_of_memory |= !given;
    }
    if (!given)
        return NULL;
    Mistake mistake = check(id, given);
    char *accepted = mistake.part.length ? NULL : canonical(id, given);
    if (mistake.part.length)
        settings_warn(settings, "%s: %s cannot be '%.*s' (expected %s)", place,
                      setting_table[id].key, TEXT_ARGUMENTS(mistake.part), mistake.expected);
    else
        settings->out_of_memory |= !accepted;
    free(given);
    return accepted;
}

bool settings_set(Settings *settings, SettingSource source, Text key, Text value,
                  const char *place) {
    SettingId id = setting_named(key);
    if (id == SETTING_COUNT) {
        settings_warn(settings, "%s: unknown setting '%.*s'", place, TEXT_ARGUMENTS(key));
        return false;
    }
    char **slot = &settings->values[id][source];
    free(*slot);
    *slot = NULL;
    value = text_unquote(text_trim(value));
    if (value.length == 0)
        return true;

    char *accepted = accepted_value(settings, id, value, place);
    *slot = accepted ? accepted : copy_of(text_of(setting_table[id].default_value));
    settings->out_of_memory |= !*slot;
    if (id == SETTING_SKIP_SHADERS) {
        free(settings->skipped_shaders[source].sorted);
        settings->out_of_memory |=
            !hash_set_read(&settings->skipped_shaders[source], accepted ? accepted : "");
    }
    return accepted;
}

SettingSource settings_source(const Settings *settings, SettingId id) {
    SettingSource source = SETTING_SOURCE_COUNT - 1;
    while (source != SETTING_FROM_DEFAULT && !settings->values[id][source])
        source--;
    return source;
}

const char *settings_text(const Settings *settings, SettingId id) {
    const char *value = settings->values[id][settings_source(settings, id)];
    return value ? value : setting_table[id].default_value;
}

bool settings_is(const Settings *settings, SettingId id, const char *value) {
    return strcmp(settings_text(settings, id), value) == 0;
}

bool settings_flag(const Settings *settings, SettingId id) {
    return settings_is(settings, id, "true");
}

const char *settings_path(const Settings *settings, SettingId id) {
    const char *path = settings_text(settings, id);
    return *path ? path : NULL;
}

HoneOptions settings_options(const Settings *settings) {
    HoneOptions options = {0};
    if (settings_is(settings, SETTING_LEVEL, "off"))
        options.level = HONE_LEVEL_OFF;
    if (settings_is(settings, SETTING_LEVEL, "fast"))
        options.level = HONE_LEVEL_FAST;
    hone_select_passes(&options, settings_text(settings, SETTING_PASSES));
    return options;
}

bool settings_skip_shader(const Settings *settings, uint64_t hash) {
    SettingSource source = settings_source(settings, SETTING_SKIP_SHADERS);
    return hash_set_has(&settings->skipped_shaders[source], hash);
}

bool settings_list_app(const Settings *settings, SettingId id, const char *executable) {
    return list_has_program(text_of(settings_text(settings, id)), executable);
}

bool settings_check_frame(const Settings *settings, uint64_t frame) {
    for (Text list = text_of(settings_text(settings, SETTING_CHECK_FRAMES)); list.length > 0;)
        if (strtoull(text_take(&list, ",").start, NULL, 10) == frame)
            return true;
    return false;
}
