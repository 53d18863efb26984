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

static const char hash_separators[] = ",; \t";

void settings_free(Settings *settings) {
    for (SettingId id = 0; id < SETTING_COUNT; id++)
        for (SettingSource source = 0; source < SETTING_SOURCE_COUNT; source++)
            free(settings->values[id][source]);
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
    Text digits = text_of(value + (*value == '-' || *value == '+'));
    if (is_made_of(digits, "0123456789"))
        return is_made_of(digits, "0") ? "false" : "true";
    if (find_item("true, on, yes", value).start)
        return "true";
    return find_item("false, off, no", value).start ? "false" : NULL;
}

/* A variant's name or a dump's stands for the hash that it starts with. */
static bool parse_hash(Text name, uint64_t *hash) {
    text_take_prefix(&name, "0x");
    Text digits = text_take(&name, "-.");
    if (digits.length != 16 || !is_made_of(digits, "0123456789abcdefABCDEF"))
        return false;
    *hash = strtoull(digits.start, NULL, 16);
    return true;
}

/* What is wrong with a value: `part` of it, which is not `expected`. */
typedef struct Mistake {
    Text part;
    const char *expected;
} Mistake;

static Mistake check_hashes(const char *value) {
    uint64_t hash;
    for (Text list = text_of(value); list.length > 0;) {
        Text item = text_take(&list, hash_separators);
        if (item.length > 0 && !parse_hash(item, &hash))
            return (Mistake){item, "a hash of 16 hexadecimal digits"};
    }
    return (Mistake){0};
}

static Mistake check_passes(const char *value) {
    const char *unknown = hone_select_passes(&(HoneOptions){0}, value);
    if (!unknown)
        return (Mistake){0};
    return (Mistake){{unknown, strcspn(unknown, ", \t")}, "a pass that `hone passes` lists"};
}

static Mistake check(SettingId id, const char *value) {
    const SettingInfo *info = &setting_table[id];
    if (info->type == SETTING_TYPE_FLAG && !parse_flag(value))
        return (Mistake){text_of(value), "true or false"};
    if (info->type == SETTING_TYPE_CHOICE && !find_item(info->choices, value).start)
        return (Mistake){text_of(value), info->choices};
    if (id == SETTING_SKIP_SHADERS)
        return check_hashes(value);
    return id == SETTING_PASSES ? check_passes(value) : (Mistake){0};
}

/* Absolute, because the program may change its working folder. */
static char *canonical_path(const char *value) {
    const char *home = os_environment("HOME");
    if (home && value[0] == '~' && (value[1] == '/' || !value[1]))
        return os_format("%s%s", home, value + 1);
    char *path = os_absolute_path(value);
    return path || errno == ENOMEM ? path : copy_of(text_of(value));
}

static char *canonical(SettingId id, const char *value) {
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

static Text unquote(Text text) {
    if (text.length < 2 || !strchr("\"'", text.start[0]) ||
        text.start[text.length - 1] != text.start[0])
        return text;
    return (Text){text.start + 1, text.length - 2};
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
    value = unquote(text_trim(value));
    if (value.length == 0)
        return true;

    char *given = copy_of(value);
    Mistake mistake = given ? check(id, given) : (Mistake){0};
    if (mistake.expected) {
        settings_warn(settings, "%s: %s cannot be '%.*s' (expected %s)", place,
                      setting_table[id].key, TEXT_ARGUMENTS(mistake.part), mistake.expected);
        *slot = copy_of(text_of(setting_table[id].default_value));
    } else if (given) {
        *slot = canonical(id, given);
    }
    settings->out_of_memory |= !*slot;
    free(given);
    return !mistake.expected;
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
    uint64_t listed;
    for (Text list = text_of(settings_text(settings, SETTING_SKIP_SHADERS)); list.length > 0;)
        if (parse_hash(text_take(&list, hash_separators), &listed) && listed == hash)
            return true;
    return false;
}

static Text file_name(Text path) {
    Text name = path;
    while (path.length > 0)
        name = text_take(&path, "/\\");
    return name;
}

bool settings_skip_app(const Settings *settings, const char *executable) {
    const char *name = file_name(text_of(executable)).start;
    for (Text list = text_of(settings_text(settings, SETTING_SKIP_APPS)); list.length > 0;)
        if (text_equals(file_name(text_take(&list, ",;")), name) && *name)
            return true;
    return false;
}
