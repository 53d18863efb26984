#include "layer/base/device.h"

#include "os/threads.h"

static Device first_devices[REGISTRY_BLOCK_SIZE];
Registry device_registry = {.items = (char *)first_devices, .item_size = sizeof(Device)};

/* Keeps a device from being destroyed while the exit handler visits it. */
static OsMutex exit_lock = OS_MUTEX_INIT;

/* The process that last created a device. Its forks inherit locks in any state. */
static _Atomic uint32_t creating_process;

static void tell_of_exit(void *item) {
    Device *device = item;
    if (device->process_id != os_process_id())
        return;
    for (size_t i = FEATURE_COUNT; i-- > 0;)
        if (device->started[i] && device->started[i]->at_exit)
            device->started[i]->at_exit(device);
}

/* Frees nothing: the application may call Vulkan until its last instruction. */
static void on_process_exit(void) {
    if (creating_process != os_process_id() || !os_lock_briefly(&exit_lock))
        return;
    registry_visit(&device_registry, tell_of_exit);
    os_unlock(&exit_lock);
}

void device_start(Device *device, const Feature *const *features, size_t count,
                  const VkDeviceCreateInfo *info) {
    creating_process = device->process_id = os_process_id();
    os_at_very_end(on_process_exit);
    device->hooked = device->next;
    for (size_t id = 0, started = 0; id < count; id++) {
        device->onward[id] = device->hooked;
        device->states[id] = features[id]->start(device, info);
        if (device->states[id])
            device->started[started++] = features[id];
    }
    registry_publish(&device_registry, device, device->handle);
}

void device_stop(Device *device) {
    os_lock(&exit_lock);
    registry_publish(&device_registry, device, NULL);
    os_unlock(&exit_lock);
    tell_of_exit(device);
    for (size_t i = FEATURE_COUNT; i-- > 0;)
        if (device->started[i] && device->started[i]->stop)
            device->started[i]->stop(device);
}
