#include "layer/base/quirks.h"

/* A member that is zero matches any device. */
static const struct Row {
    Quirk quirk;
    uint32_t vendor, device;
    VkPhysicalDeviceType type;
    const char *reason;
} rows[] = {
    {QUIRK_REASSOCIATES_BEFORE_SPECIALIZING, .vendor = 0x1AE0, .device = 0xC0DE,
     .reason = "SwiftShader reassociates floats before it specializes, so baked code would round "
               "differently, which only level fast allows"},
    {QUIRK_LATE_TIMESTAMPS, .type = VK_PHYSICAL_DEVICE_TYPE_CPU,
     .reason = "once it has drawn, lavapipe leaves a timestamp to its rasterizer, which gets to it "
               "at the next barrier: after the dispatch that it should precede"},
    {QUIRK_TIMESTAMP_FOR_EACH_VIEW, .type = VK_PHYSICAL_DEVICE_TYPE_CPU,
     .reason = "lavapipe 26 writes a timestamp once for each view even after a multiview pass has "
               "ended, and must find room for that at the end of a pool"},
};

const char *quirk_of(const VkPhysicalDeviceProperties *device, Quirk quirk) {
    for (const struct Row *row = rows; row < rows + sizeof rows / sizeof *rows; row++)
        if (row->quirk == quirk && (!row->vendor || row->vendor == device->vendorID) &&
            (!row->device || row->device == device->deviceID) &&
            (!row->type || row->type == device->deviceType))
            return row->reason;
    return NULL;
}
