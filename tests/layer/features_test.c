/* How features share a device. */
#include "layer/base/device.h"
#include "mock/app.h"

static unsigned trail; /* a digit for each function that ran */

static VKAPI_ATTR void VKAPI_CALL driver_end(VkCommandBuffer commands) {
    (void)commands;
    trail = 10 * trail + 3;
}

static VKAPI_ATTR void VKAPI_CALL lower_end(VkCommandBuffer commands) {
    trail = 10 * trail + 2;
    device_of(commands)->onward[0].CmdEndRendering(commands);
}

static VKAPI_ATTR void VKAPI_CALL upper_end(VkCommandBuffer commands) {
    trail = 10 * trail + 1;
    device_of(commands)->onward[1].CmdEndRendering(commands);
}

static void *start_lower(Device *device, const VkDeviceCreateInfo *info) {
    (void)info;
    commands_hook(
        &device->hooked,
        (Hook[]){HOOK(CmdEndRendering, lower_end), HOOK(CmdEndRenderPass, lower_end), {0}});
    return device;
}

static void *start_upper(Device *device, const VkDeviceCreateInfo *info) {
    (void)info;
    commands_hook(&device->hooked, (Hook[]){HOOK(CmdEndRenderingKHR, upper_end), {0}});
    return device;
}

TEST(two_hooks_of_one_command_both_run_under_any_of_its_names) {
    void *handle = &handle;
    Device *device = registry_claim(&device_registry);
    device->handle = handle;
    device->next.CmdEndRendering = driver_end;
    const Feature *features[] = {&(Feature){.start = start_lower},
                                 &(Feature){.start = start_upper}};
    device_start(device, features, COUNT_OF(features), NULL);
    device->hooked.CmdEndRendering(handle);
    assert_int_equal(trail, 123);
    assert_null(device->hooked.CmdEndRenderPass); /* which the driver lacks */
    device_stop(device);
    registry_release(&device_registry, device);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_hooks_of_one_command_both_run_under_any_of_its_names),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
