/* The layer's settings. The manifest's template declares them; the table here is made from it. */
#ifndef HONE_SETTINGS_SETTINGS_H
#define HONE_SETTINGS_SETTINGS_H

#include "os/system.h"
#include "settings/lists.h"
#include "settings_table.h"

#include <hone.h>

#define HONE_LAYER_NAME "VK_LAYER_HONE_optimizer"

/* SETTING_LEVEL, SETTING_LOG_FILE and so on: one for each key. */
typedef enum SettingId {
#define SETTING_ENUMERATOR(id, ...) SETTING_##id,
    HONE_SETTINGS(SETTING_ENUMERATOR) SETTING_COUNT
#undef SETTING_ENUMERATOR
} SettingId;

typedef enum SettingType {
    SETTING_TYPE_FLAG,
    SETTING_TYPE_CHOICE,
    SETTING_TYPE_LIST,
    SETTING_TYPE_FILE,
    SETTING_TYPE_FOLDER
} SettingType;

typedef struct SettingInfo {
    const char *key;
    const char *variable;       /* VK_HONE_OPTIMIZER_KEY, which wins over... */
    const char *short_variable; /* ...HONE_KEY */
    SettingType type;
    const char *default_value;
    const char *choices; /* "off, safe, fast"; empty for the other types */
    const char *description;
} SettingInfo;

extern const SettingInfo setting_table[SETTING_COUNT];

/* In the user's cache folder, unless cache_dir names another. */
#define SETTINGS_CACHE_FOLDER "hone-rewrites"

/* Set by a command whose runs must get their rewrites, whatever the driver has compiled before. */
#define IGNORES_CACHES_VARIABLE "HONE_IGNORES_CACHES"

/* Set by `hone ab --once`: each rewritten pipeline takes turns with its original. */
#define TWINS_VARIABLE "HONE_TWINS"

/* If this names a folder, each device holds a file there locked while it lives. */
#define PRESENCE_FOLDER_VARIABLE "HONE_PRESENCE_FOLDER"

/* The command names a file in its temporary folder here. A layer that cannot write to that file
 * says so on standard error, which is all that leads out of a sandbox. */
#define WITNESS_VARIABLE "HONE_WITNESS_FILE"
#define WITNESS_WARNING "the hone command's temporary folder is out of reach"

/* A later source wins. */
typedef enum SettingSource {
    SETTING_FROM_DEFAULT,
    SETTING_FROM_APPLICATION,
    SETTING_FROM_FILE,
    SETTING_FROM_ENVIRONMENT,
    SETTING_SOURCE_COUNT
} SettingSource;

enum {
    SETTINGS_MAX_WARNINGS = 32
};

/* All zeros means the defaults. */
typedef struct Settings {
    char *values[SETTING_COUNT][SETTING_SOURCE_COUNT];
    HashSet skipped_shaders[SETTING_SOURCE_COUNT];
    char *file; /* the settings file that was found, or NULL */
    char *warnings[SETTINGS_MAX_WARNINGS];
    size_t warning_count;
    bool out_of_memory; /* so some value may be missing */
} Settings;

void settings_free(Settings *settings);

/* SETTING_COUNT if there is no such key. */
SettingId setting_named(Text key);

/* Gives a key its value from one source; an empty value takes it back. A wrong key or value adds
 * a warning that starts with `place`, and returns false. A wrong value counts as the default. */
bool settings_set(Settings *settings, SettingSource source, Text key, Text value,
                  const char *place);

void settings_warn(Settings *settings, const char *format, ...) OS_PRINTF(2, 3);

/* A text file's content, from malloc; or false and a warning. */
bool settings_read_text(Settings *settings, const char *path, Text *content);

/* Reads the first settings file found, and the environment. */
void settings_load(Settings *settings);

/* Reads the text of a settings file; `path` is for warnings. */
void settings_read_file_text(Settings *settings, Text text, const char *path);

/* The value in force, never NULL. A flag is "true" or "false", a choice is spelled as in the
 * table, a path is absolute or empty, and passes and hashes have only commas between them. */
const char *settings_text(const Settings *settings, SettingId id);
SettingSource settings_source(const Settings *settings, SettingId id);
bool settings_is(const Settings *settings, SettingId id, const char *value);
bool settings_flag(const Settings *settings, SettingId id);

/* NULL if unset. */
const char *settings_path(const Settings *settings, SettingId id);

/* `level` and `passes`. */
HoneOptions settings_options(const Settings *settings);

bool settings_skip_shader(const Settings *settings, uint64_t hash);
bool settings_check_frame(const Settings *settings, uint64_t frame);

/* Whether `skip_apps` or `only_apps` names this executable. */
bool settings_list_app(const Settings *settings, SettingId id, const char *executable);

#endif
