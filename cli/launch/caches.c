#include "cli/launch/caches.h"

#include "cli/base/support.h"
#include "os/process.h"

void redirect_driver_caches(const char *folder) {
    const char *const variables[][2] = {
        {"MESA_SHADER_CACHE_DIR", folder},
        {"MESA_SHADER_CACHE_DISABLE", "false"},
        {"MESA_GLSL_CACHE_DIR", folder},
        {"MESA_GLSL_CACHE_DISABLE", NULL},
        /* Precompiled caches, as Steam provides, would serve only the side without Hone. */
        {"MESA_DISK_CACHE_READ_ONLY_FOZ_DBS", NULL},
        {"MESA_DISK_CACHE_READ_ONLY_FOZ_DBS_DYNAMIC_LIST", NULL},
        {"__GL_SHADER_DISK_CACHE_PATH", folder},
        {"__GL_SHADER_DISK_CACHE", "1"},
        {"AMD_VK_PIPELINE_CACHE_PATH", folder}};
    for (size_t i = 0; i < COUNT_OF(variables); i++)
        os_set_environment(variables[i][0], variables[i][1]);
}

void redirect_translator_caches(const char *folder) {
    os_set_environment("DXVK_SHADER_CACHE_PATH", folder);
    os_set_environment("DXVK_STATE_CACHE_PATH", folder);
    if (!same_text(os_environment("VKD3D_SHADER_CACHE_PATH"), "0")) /* which switches it off */
        os_set_environment("VKD3D_SHADER_CACHE_PATH", folder);
}
