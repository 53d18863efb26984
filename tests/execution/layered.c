#include "layered.h"

#include "support/files.h"

#include <stdlib.h>
#include <string.h>

void layered_open(Layered *layered, LayerChoice choice) {
    *layered = (Layered){.log = tmpfile()};
    if (!layered->log)
        die("cannot make a temporary file");
    char *log_path = format("/dev/fd/%d", fileno(layered->log));
    const char *const layers[] = {GPU_HONE_LAYER, NULL};
    /* The layer reads these as the instance is made. An old validation layer would object to
     * chained settings. */
    setenv("VK_HONE_OPTIMIZER_LEVEL", choice.level, true);
    setenv("VK_HONE_OPTIMIZER_PASSES", choice.passes, true);
    setenv("VK_HONE_OPTIMIZER_SPECIALIZE", choice.specialize ? "true" : "false", true);
    setenv("VK_HONE_OPTIMIZER_LOG", "shaders", true);
    setenv("VK_HONE_OPTIMIZER_LOG_FILE", log_path, true);
    device_open(
        &layered->device,
        &(GpuConfig){.layers = layers, .instance_chain = choice.instance_chain, .validate = true});
    free(log_path);
}

void layered_close(Layered *layered) {
    device_close(&layered->device);
    fclose(layered->log);
}

static HonePassSet passes_in(char *line) {
    char *list = strstr(line, " passes ");
    HoneOptions named = {0};
    if (list) {
        list += strlen(" passes ");
        list[strcspn(list, " ;\n")] = 0;
        hone_select_passes(&named, list);
    }
    return named.enabled_passes;
}

Activity layered_activity(Layered *layered) {
    Activity activity = {0};
    clearerr(layered->log);
    for (char line[1024]; fgets(line, sizeof line, layered->log);) {
        if (!layered->is_quiet)
            printf("  %s", line);
        activity.lines += strstr(line, "hone: shader ") == line;
        activity.gains |= strstr(line, "; compiles sooner") || strstr(line, "; runs faster");
        if (!strstr(line, " rewritten: "))
            continue;
        activity.shaders += strstr(line, "hone: shader ") == line;
        activity.variants += strstr(line, "hone: variant ") == line;
        activity.fired |= passes_in(line);
    }
    return activity;
}
