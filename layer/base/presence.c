#include "layer/base/presence.h"

#include "os/shared_file.h"
#include "os/threads.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    LONGEST_LOCK_WAIT_MS = 100
};

/* The command looks at a lock by taking it for a moment. */
static void take_lock(OsSharedFile file) {
    for (int waited = 0; waited < LONGEST_LOCK_WAIT_MS; waited++) {
        if (os_shared_try_lock(file) || errno != EAGAIN)
            return;
        os_sleep_ms(1);
    }
}

static void *start(Device *device, const VkDeviceCreateInfo *info) {
    (void)info;
    const char *folder = os_environment(PRESENCE_FOLDER_VARIABLE);
    OsSharedFile *file = folder ? malloc(sizeof *file) : NULL;
    if (!file)
        return NULL;
    char name[64];
    snprintf(name, sizeof name, "%" PRIu32 "-%" PRIx64, device->process_id, os_now_ns());
    if (!os_shared_open(file, folder, name)) {
        free(file);
        return NULL;
    }
    take_lock(*file);
    return file;
}

static void stop(Device *device) {
    OsSharedFile *file = device->states[FEATURE_PRESENCE];
    os_shared_close(*file);
    free(file);
}

const Feature presence_feature = {.start = start, .stop = stop};
