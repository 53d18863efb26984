#include "cli/launch/caches.h"

#include "cli/launch/launch.h"

#include <errno.h>
#include <stdlib.h>

void redirect_caches(const Arguments *arguments, const Settings *settings, const char *folder) {
    const char *const variables[][2] = {
        {"MESA_SHADER_CACHE_DIR", folder},       {"MESA_SHADER_CACHE_DISABLE", "false"},
        {"MESA_GLSL_CACHE_DIR", folder},         {"MESA_GLSL_CACHE_DISABLE", NULL},
        {"__GL_SHADER_DISK_CACHE_PATH", folder}, {"__GL_SHADER_DISK_CACHE", "1"},
        {"AMD_VK_PIPELINE_CACHE_PATH", folder},  {"DXVK_SHADER_CACHE_PATH", folder},
        {"DXVK_STATE_CACHE_PATH", folder}};
    for (size_t i = 0; i < COUNT_OF(variables); i++)
        os_set_environment(variables[i][0], variables[i][1]);
    if (!same_text(os_environment("VKD3D_SHADER_CACHE_PATH"), "0")) /* which switches it off */
        os_set_environment("VKD3D_SHADER_CACHE_PATH", folder);
    if (!settings_is(settings, SETTING_CACHE_DIR, "off"))
        export_setting(SETTING_CACHE_DIR, text("%s/" SETTINGS_CACHE_FOLDER, folder));
    if (option_value(arguments, "program-cache"))
        os_set_environment("XDG_CACHE_HOME", folder);
}

typedef struct Copying {
    const char *from, *to;
} Copying;

static void copy_cache_file(const char *name, int error, void *context) {
    const Copying *copying = context;
    char *from = allocated(os_format("%s/%s", copying->from, name));
    char *to = allocated(os_format("%s/%s", copying->to, name));
    if (!error && os_is_regular_file(from) && !os_is_same_file(from, to) &&
        !os_copy_to_private_file(from, to))
        fail(STATUS_FAILED, "cannot copy a cache to %s: %s", to, os_error_text(errno));
    free(from);
    free(to);
    exit_if_interrupted();
}

void copy_caches(const char *from, const char *to) {
    os_visit_files(from, copy_cache_file, &(Copying){from, to});
}
