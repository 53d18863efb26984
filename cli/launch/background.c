#include "cli/launch/background.h"

#include "os/shared_file.h"

#define DEVICES_FOLDER "devices"

/* A program may close one device and open another. What outlasts that is some daemon. */
#define LONGEST_GAP_NS UINT64_C(3000000000)

typedef struct Devices {
    const char *folder;
    bool were_seen, are_alive, has_said_so;
    uint64_t last_alive_ns;
} Devices;

static void look_at_lock(const char *name, int error, void *context) {
    Devices *devices = context;
    OsSharedFile lock;
    if (error || !os_shared_open(&lock, devices->folder, name))
        return;
    devices->were_seen = true;
    devices->are_alive |= !os_shared_try_lock(lock);
    os_shared_close(lock);
}

static void look_at_devices(Devices *devices) {
    devices->are_alive = false;
    os_visit_files(devices->folder, look_at_lock, devices);
    if (devices->are_alive || (devices->were_seen && !devices->last_alive_ns))
        devices->last_alive_ns = os_now_ns();
}

static bool awaits_device(void *context) {
    Devices *devices = context;
    look_at_devices(devices);
    if (!devices->has_said_so && (devices->are_alive || !devices->were_seen)) {
        progress("waiting for what the program left in the background");
        devices->has_said_so = true;
    }
    return !devices->were_seen || os_now_ns() - devices->last_alive_ns < LONGEST_GAP_NS;
}

OsOutcome run_until_devices_close(const Arguments *arguments, uint64_t time_limit_ns) {
    Devices devices = {.folder = scratch_folder(DEVICES_FOLDER, false)};
    os_set_environment(PRESENCE_FOLDER_VARIABLE, devices.folder);
    return run_job(arguments, (OsJob){.time_limit_ns = time_limit_ns,
                                      .awaits_background = awaits_device,
                                      .context = &devices});
}

bool has_seen_device(void) {
    Devices devices = {.folder = scratch_path(DEVICES_FOLDER)};
    look_at_devices(&devices);
    return devices.were_seen;
}
