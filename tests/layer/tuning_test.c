/* The tuning file in the layer, on the mock driver. */
#include "mock/app.h"

#include "layer/base/hash.h"
#include "support/glsl.h"
#include "tuning/record.h"

#include <inttypes.h>
#include <spirv/unified1/spirv.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static Spirv dividing_code(void) {
    static Spirv code;
    if (!code.words)
        code = glsl_must_compile("divide.comp",
                                 "#version 450\n"
                                 "layout(binding = 1) buffer Out { uint dst[]; };\n"
                                 "layout(binding = 2) uniform Sizes { uint width; };\n"
                                 "void main() { dst[0] /= width; }\n",
                                 3, DEBUG_INFO_NONE);
    return code;
}

static uint64_t its_hash(void) {
    return hash_bytes(dividing_code().words, dividing_code().count * sizeof(uint32_t), 0);
}

#define INSTANCE_CALL(app, name, result)                                                           \
    ((PFN_vk##name)(app).instance_proc_address((app).instance, "vk" #name))((app).physical_device, \
                                                                            result)

static DeviceName mock_name(void) {
    App app = app_open((AppConfig){0});
    VkPhysicalDeviceProperties device;
    INSTANCE_CALL(app, GetPhysicalDeviceProperties, &device);
    app_close(&app);
    return tuning_device_name(device.vendorID, device.deviceID, device.deviceName);
}

static void write_tuning(const char *path, const char *device, uint64_t hash, const char *rest) {
    char *text = format("hone-tuning 1\ndevice %s\nshader %016" PRIx64 " %s\n", device, hash, rest);
    write_text(path, text);
    free(text);
}

static void use_tuning(const char *rest) {
    write_tuning("tuning.txt", mock_name().text, its_hash(), rest);
    setenv("HONE_TUNING", "tuning.txt", true);
}

/* The shader has one, and so has each guarded copy. */
static size_t divisions_in_pipeline(const App *app) {
    Stage stage;
    VkShaderModule module = create_module(app, dividing_code());
    MockPipeline *pipeline = create_compute(app, compute_info(&stage, module, dividing_code(), 0));
    size_t count = 0;
    for (const uint32_t *i = NULL; (i = spirv_next(pipeline->stages[0].module.code, i));)
        count += spirv_opcode(i) == SpvOpUDiv;
    destroy_pipeline(app, pipeline);
    CALL(app, DestroyShaderModule, module, NULL);
    return count;
}

static size_t divisions(void) {
    App app = app_open((AppConfig){0});
    size_t count = divisions_in_pipeline(&app);
    app_close(&app);
    return count;
}

TEST(guards_are_added_once_and_nothing_is_hooked_per_draw) {
    use_tuning("safe\nwhen 0.2+0=24\nwhen 0.2+0=7");
    App app = app_open((AppConfig){0});
    assert_int_equal(divisions_in_pipeline(&app), 3);
    assert_int_equal(divisions_in_pipeline(&app), 3);
    static const char *const commands[] = {"vkCmdDraw", "vkCmdDispatch", "vkCmdBindPipeline",
                                           "vkCmdPushConstants", "vkQueueSubmit"};
    setenv("HONE_DISABLE", "1", true);
    App plain = app_open((AppConfig){0});
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        assert_true(app.device_proc_address(app.device, commands[i]) ==
                    plain.device_proc_address(plain.device, commands[i]));
    app_close(&plain);
    app_close(&app);
    assert_int_equal(logged(", 2 worked out"), 1);
    assert_int_equal(logged("tuning: 1 applied, 0 ignored"), 1);
}

TEST(a_program_finds_its_own_file_unless_tuning_is_off) {
    char *path = tuning_own_path(os_executable_name());
    write_tuning(path, mock_name().text, its_hash(), "safe\nwhen 0.2+0=24");
    free(path);
    assert_int_equal(divisions(), 2);
    setenv("HONE_TUNING", "Off", true);
    assert_int_equal(divisions(), 1);
    assert_int_equal(logged("warning"), 0);
}

TEST(other_settings_can_rule_it_out) {
    use_tuning("safe\nwhen 0.2+0=24");
    char *hash = format("%016" PRIx64, its_hash());
    const char *const settings[][2] = {
        {"HONE_LEVEL", "off"}, {"HONE_PASSES", "-guard"}, {"HONE_SKIP_SHADERS", hash}};
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        setenv(settings[i][0], settings[i][1], true);
        assert_int_equal(divisions(), 1);
        unsetenv(settings[i][0]);
    }
    free(hash);
}

TEST(entries_that_do_not_fit_are_ignored_and_logged) {
    use_tuning("fast\nwhen 0.2+0=24");
    assert_int_equal(divisions(), 1);
    assert_int_equal(logged("it was measured at level fast"), 1);
    use_tuning("safe\nwhen 0.2+4=24 push+0=1");
    assert_int_equal(divisions(), 1);
    assert_int_equal(logged("no guard was added"), 1);
    assert_int_equal(logged("tuning: 0 applied, 1 ignored"), 3); /* mock_name opens a device too */
    write_tuning("tuning.txt", "1002:163f Another (RADV)", its_hash(), "safe\nwhen 0.2+0=24");
    assert_int_equal(divisions(), 1);
    assert_int_equal(logged("it was measured on another device or driver"), 1);
    assert_int_equal(logged("warning"), 0);
}

TEST(an_entry_for_another_shader_is_logged) {
    write_tuning("tuning.txt", mock_name().text, ~its_hash(), "safe\nwhen 0.2+0=24");
    setenv("HONE_TUNING", "tuning.txt", true);
    assert_int_equal(divisions(), 1);
    assert_int_equal(logged("no pipeline had this shader"), 1);
}

static void expect_refusal(const char *path, const char *reason) {
    size_t warnings = logged("warning");
    setenv("HONE_TUNING", path, true);
    assert_int_equal(divisions(), 1);
    assert_int_equal(logged("warning"), warnings + 1);
    assert_int_equal(logged(reason), 1);
}

TEST(a_bad_file_gives_one_warning_and_the_untuned_shader) {
    use_tuning("safe\nwhen 0.2+0=24\nwhen 0.2+0=4294967296\nnonsense");
    expect_refusal("tuning.txt", "line 5: expected =VALUE");
    write_text("later.txt", "hone-tuning 2\n");
    expect_refusal("later.txt", "needs a newer Hone");
    expect_refusal("missing.txt", "No such file");
    assert_int_equal(mkfifo("pipe", 0600), 0);
    expect_refusal("pipe", "not a regular file");
    char *huge = allocate(TUNING_MAX_BYTES + 2, 1);
    write_text("huge.txt", memset(huge, '\n', TUNING_MAX_BYTES + 1));
    free(huge);
    expect_refusal("huge.txt", "larger than 4 MiB");
}

TEST(a_file_saved_on_windows_reads_the_same) {
    char *text = format("\xef\xbb\xbfHone-Tuning 1 \r\n\r\ndevice\t%s # mine\r\nshader %016" PRIX64
                        "  SAFE\r\twhen" NO_BREAK_SPACE "0.2+0=0x18,",
                        mock_name().text, its_hash());
    write_text("tuning.txt", text);
    free(text);
    setenv("HONE_TUNING", "tuning.txt", true);
    assert_int_equal(divisions(), 2);
}

static uint64_t cache_identity(void) {
    App app = app_open((AppConfig){0});
    VkPhysicalDeviceShaderObjectPropertiesEXT objects = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_OBJECT_PROPERTIES_EXT};
    VkPhysicalDeviceProperties2 properties = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &objects};
    INSTANCE_CALL(app, GetPhysicalDeviceProperties2, &properties);
    app_close(&app);
    return hash_bytes(objects.shaderBinaryUUID, VK_UUID_SIZE, 0);
}

TEST(stored_binaries_go_stale_when_the_tuning_changes) {
    uint64_t untuned = cache_identity();
    use_tuning("safe\nwhen 0.2+0=24");
    uint64_t tuned = cache_identity();
    assert_int_not_equal(tuned, untuned);
    assert_int_equal(tuned, cache_identity());
    use_tuning("safe\nwhen 0.2+0=24\nrest safe 5");
    assert_int_equal(tuned, cache_identity());
    use_tuning("safe\nwhen 0.2+0=25");
    assert_int_not_equal(tuned, cache_identity());
}

TEST(a_device_without_buffer_addresses_says_so) {
    setenv(TUNE_FOLDER_VARIABLE, ".", true);
    setenv(TUNE_STEP_VARIABLE, "observe", true);
    assert_int_equal(divisions(), 1);
    unsetenv(TUNE_FOLDER_VARIABLE);
    unsetenv(TUNE_STEP_VARIABLE);
    assert_int_equal(logged("not observed: the device lacks bufferDeviceAddress"), 1);
}

TEST(a_device_keeps_its_name_when_the_driver_is_updated) {
    assert_string_equal(tuning_device_name(0x10005, 0, "llvmpipe (LLVM 15.0.6, 256 bits)").text,
                        "10005:0000 llvmpipe (LLVM)");
    assert_string_equal(tuning_device_name(0x1002, 0x163F, "AMD GPU (RADV VANGOGH)").text,
                        "1002:163f AMD GPU (RADV)");
    assert_string_equal(tuning_device_name(0x8086, 1, "Intel(R) Arc #1\n").text,
                        "8086:0001 Intel(R) Arc ?1");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        MOCKED(guards_are_added_once_and_nothing_is_hooked_per_draw),
        MOCKED(a_program_finds_its_own_file_unless_tuning_is_off),
        MOCKED(other_settings_can_rule_it_out),
        MOCKED(entries_that_do_not_fit_are_ignored_and_logged),
        MOCKED(an_entry_for_another_shader_is_logged),
        MOCKED(a_bad_file_gives_one_warning_and_the_untuned_shader),
        MOCKED(a_file_saved_on_windows_reads_the_same),
        MOCKED(stored_binaries_go_stale_when_the_tuning_changes),
        MOCKED(a_device_without_buffer_addresses_says_so),
        cmocka_unit_test(a_device_keeps_its_name_when_the_driver_is_updated),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
