#include "layer/base/quirks.h"

/* A member that is zero matches any device. */
static const struct Row {
    Quirk quirk;
    uint32_t vendor, device, before_driver;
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
    {QUIRK_UNROLLING_COSTS, .vendor = VK_VENDOR_ID_MESA, .type = VK_PHYSICAL_DEVICE_TYPE_CPU,
     .reason =
         "lavapipe compiles an access to memory lane by lane, so unrolling a long round takes "
         "it seconds and gains nothing"},
    {QUIRK_ENDS_LONG_LOOPS, .vendor = VK_VENDOR_ID_MESA, .type = VK_PHYSICAL_DEVICE_TYPE_CPU,
     .before_driver = VK_MAKE_API_VERSION(0, 26, 1, 0),
     .reason =
         "older lavapipe ends a shader's loops after 65,535 rounds in all, and counts one for "
         "a loop that a branch skips. A rolled loop, or a second version of one, could "
         "take a shader past that"},
};

const char *quirk_of(const VkPhysicalDeviceProperties *device, Quirk quirk) {
    for (const struct Row *row = rows; row < rows + sizeof rows / sizeof *rows; row++)
        if (row->quirk == quirk && (!row->vendor || row->vendor == device->vendorID) &&
            (!row->device || row->device == device->deviceID) &&
            (!row->before_driver || device->driverVersion < row->before_driver) &&
            (!row->type || row->type == device->deviceType))
            return row->reason;
    return NULL;
}
