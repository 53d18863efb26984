/* Whatever a settings file holds, every setting ends up with a value of its own type. */
#include "fuzz.h"

#include "settings/settings.h"

#include <stdlib.h>
#include <string.h>

static bool has_its_type(const Settings *settings, SettingId id) {
    const char *value = settings_text(settings, id);
    switch (setting_table[id].type) {
    case SETTING_TYPE_FLAG:
        return strcmp(value, "true") == 0 || strcmp(value, "false") == 0;
    case SETTING_TYPE_CHOICE:
        return *value && strstr(setting_table[id].choices, value);
    case SETTING_TYPE_FILE:
    case SETTING_TYPE_FOLDER:
        return *value == 0 || strcmp(value, "off") == 0 || *value == '/';
    default:
        return value != NULL;
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Settings settings = {0};
    settings_read_file_text(&settings, (Text){(const char *)data, size}, "fuzzed.txt");
    for (SettingId id = 0; id < SETTING_COUNT; id++)
        if (!has_its_type(&settings, id))
            abort();
    if (settings_options(&settings).level > HONE_LEVEL_FAST)
        abort();
    settings_skip_shader(&settings, 0x5d1f0c2a9b3e4471);
    settings_list_app(&settings, SETTING_SKIP_APPS, "vkcube");
    settings_free(&settings);
    return 0;
}
