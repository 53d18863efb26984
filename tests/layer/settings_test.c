/* Reading settings from files and the environment. */
#include "sandbox.h"
#include "settings/settings.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#define HOME_FILE ".local/share/vulkan/settings.d/vk_layer_settings.txt"

static Settings settings;

static void load(void) {
    settings_free(&settings);
    settings_load(&settings);
}

static void load_text(const char *text) {
    write_text("vk_layer_settings.txt", text);
    load();
}

#define assert_setting(id, value) assert_string_equal(settings_text(&settings, SETTING_##id), value)

static void assert_one_warning(const char *words) {
    assert_int_equal(settings.warning_count, 1);
    if (!strstr(settings.warnings[0], words))
        fail_msg("'%s' lacks '%s'", settings.warnings[0], words);
}

TEST(public_names_and_defaults_stay) {
    static const char *const released[][2] = {
        {"level", "safe"},    {"passes", ""},    {"specialize", "true"}, {"adaptive", "false"},
        {"log", "none"},      {"log_file", ""},  {"dump_dir", ""},       {"replace_dir", ""},
        {"skip_shaders", ""}, {"skip_apps", ""}, {"profile", ""},
    };
    load();
    for (size_t i = 0; i < COUNT_OF(released); i++) {
        SettingId id = setting_named(text_of(released[i][0]));
        assert_int_not_equal(id, SETTING_COUNT);
        assert_string_equal(settings_text(&settings, id), released[i][1]);
        Text variable = text_of(setting_table[id].variable);
        assert_true(text_take_prefix(&variable, "VK_HONE_OPTIMIZER_"));
        assert_true(text_equals(variable, released[i][0]));
    }
}

TEST(the_manual_has_the_table) {
    char *table = read_file(SETTINGS_TABLE, NULL);
    if (count_in_file(SETTINGS_MANUAL, table) != 1)
        fail_msg("copy " SETTINGS_TABLE " into " SETTINGS_MANUAL);
    free(table);
}

TEST(untidy_files_read_like_clean_ones) {
    static const char *const files[] = {
        "hone_optimizer.level = fast\nhone_optimizer.dump_dir = /größe 测试/a#b\n",
        "hone_optimizer.level = fast\r\nhone_optimizer.dump_dir = /größe 测试/a#b\r\n",
        "hone_optimizer.level = fast\rhone_optimizer.dump_dir = /größe 测试/a#b",
        "\xef\xbb\xbfhone_optimizer.level=fast\nhone_optimizer.dump_dir=/größe 测试/a#b",
        "HONE_OPTIMIZER.Level = FAST\nHone_Optimizer.DUMP_DIR = /größe 测试/a#b\n",
        (" \thone_optimizer.level\xc2\xa0=   fast  \n\n\n hone_optimizer.dump_dir\t=/größe "
         "测试/a#b "),
        ("hone_optimizer.level = 'fast'\xc2\xa0# why\nhone_optimizer.dump_dir = \"/größe "
         "测试/a#b\"\n"),
        ("#hone_optimizer.log = x\nkhronos_validation.level = 3\nhone_optimizer.level = off\n"
         "hone_optimizer.level = fast\nhone_optimizer.dump_dir = /größe 测试/a#b\n"
         "hone_optimizer.passes = \n"),
    };
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        load_text(files[i]);
        assert_setting(LEVEL, "fast");
        assert_setting(DUMP_DIR, "/größe 测试/a#b");
        assert_int_equal(settings.warning_count, 0);
    }
}

TEST(flags_have_several_spellings) {
    static const char *const spellings[][2] = {
        {"TRUE", "true"}, {"on", "true"},   {"1", "true"},  {"-20", "true"},
        {"Off", "false"}, {"000", "false"}, {"0", "false"}, {"false", "false"},
    };
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        setenv("HONE_ADAPTIVE", spellings[i][0], true);
        load();
        assert_setting(ADAPTIVE, spellings[i][1]);
        assert_int_equal(settings.warning_count, 0);
    }
}

TEST(a_mistake_gives_one_warning_and_the_default) {
    static const char *const mistakes[][2] = {
        {"\r\nhone_optimizer.levle = fast", "settings.txt:2: unknown setting 'levle'"},
        {"hone_optimizer.level = quick", "level cannot be 'quick' (expected off, safe, fast)"},
        {"hone_optimizer.level fast", "'hone_optimizer.level fast' is not of the form"},
        {"hone_optimiser.level = fast", "'hone_optimiser.level = fast' is not of the form"},
        {"level = fast", "'level = fast' is not of the form hone_optimizer.KEY = VALUE"},
        {"Skip-Apps: a", "'Skip-Apps: a' is not of the form"},
        {"export VK_HONE_OPTIMIZER_LEVEL=fast", "is not of the form"},
        {"hone-optimizer.level = fast", "is not of the form"},
        {"hnoe_optimizer.level = fast", "is not of the form"},
        {"hone_optimizer.passes = ,\n  -fold", ":2: '-fold' is not of the form"},
        {"hone_optimizer.check_frames = 1, 0", "cannot be '0' (expected a frame's number"},
        {"hone_optimizer.check_frames = 1-5", "cannot be '1-5' (expected a frame's number"},
        {"hone_optimizer.skip_apps = a, \"b", "cannot be '\"b' (expected a closing quote)"},
        {"hone_optimizer.dump_dir = \"a\" \"b\"", "expected one path"},
        {"hone_optimizer.dump_dir = $HOME/dumps", "without variables"},
        {"hone_optimizer.skip_shaders = @absent", "absent: No such file"},
        {"hone_optimizer.specialize = maybe", "specialize cannot be 'maybe'"},
        {"hone_optimizer.passes = -fold,+fould,-ssa", "passes cannot be '+fould'"},
        {"hone_optimizer.skip_shaders = 0123456789abcdef, 12", "skip_shaders cannot be '12'"},
    };
    for (size_t i = 0; i < COUNT_OF(mistakes); i++) {
        load_text(mistakes[i][0]);
        assert_one_warning(mistakes[i][1]);
        for (SettingId id = 0; id < SETTING_COUNT; id++)
            assert_string_equal(settings_text(&settings, id), setting_table[id].default_value);
    }
}

TEST(utf16_is_named) {
    write_file("vk_layer_settings.txt", "\xff\xfeh\0o\0n\0e\0", 10);
    load();
    assert_one_warning("not UTF-8");
}

TEST(misspelled_variables_are_named) {
    static const char *const names[] = {"HONE_LEVL",
                                        "HONE_LEVLE",
                                        "HONE_DUMPDIR",
                                        "HONE_LOGS",
                                        "VK_HONE_OPTIMIZER_COLOUR",
                                        "hone_level",
                                        "VK_HONE_LEVEL",
                                        "HONE_OPTIMIZER_LEVEL"};
    setenv("HONE_SOME_SCRIPT", "1", true);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        setenv(names[i], "1", true);
        load();
        unsetenv(names[i]);
        assert_one_warning(names[i]);
    }
}

TEST(the_environment_beats_the_file) {
    write_text("vk_layer_settings.txt",
               "hone_optimizer.level = fast\nhone_optimizer.log = summary");
    setenv("HONE_LEVEL", "off", true);
    setenv("HONE_LOG", "", true);
    load();
    assert_setting(LEVEL, "off");
    assert_setting(LOG, "summary");
    setenv("VK_HONE_OPTIMIZER_LEVEL", "safe", true);
    load();
    assert_setting(LEVEL, "safe");
    assert_int_equal(settings_source(&settings, SETTING_LEVEL), SETTING_FROM_ENVIRONMENT);
}

TEST(only_the_first_file_is_read) {
    load_text("hone_optimizer.skip_apps = working\nhone_optimizer.level = off");
    assert_setting(SKIP_APPS, "working");

    write_text("named/vk_layer_settings.txt", "hone_optimizer.skip_apps = folder");
    setenv("VK_LAYER_SETTINGS_PATH", "named", true);
    load();
    assert_setting(SKIP_APPS, "folder");
    assert_setting(LEVEL, "safe");

    write_text("named.txt", "hone_optimizer.skip_apps = file");
    setenv("VK_LAYER_SETTINGS_PATH", "named.txt", true);
    load();
    assert_setting(SKIP_APPS, "file");

    write_text(HOME_FILE, "hone_optimizer.skip_apps = home");
    load();
    assert_setting(SKIP_APPS, "home");

    write_text("data/vulkan/settings.d/vk_layer_settings.txt", "hone_optimizer.skip_apps = data");
    setenv("XDG_DATA_HOME", sandbox_path("data"), true);
    load();
    assert_setting(SKIP_APPS, "data");
}

TEST(paths_become_absolute) {
    load_text("hone_optimizer.dump_dir = dumps\nhone_optimizer.profile = ~/p\n"
              "hone_optimizer.log_file = stderr");
    assert_setting(DUMP_DIR, sandbox_path("dumps"));
    assert_setting(PROFILE, sandbox_path("p"));
    assert_null(settings_path(&settings, SETTING_LOG_FILE));
}

TEST(skip_lists_match_whole_names) {
    load_text("hone_optimizer.skip_shaders = 0x00000000000000AB,0123456789abcdef-00112233 \n"
              "hone_optimizer.skip_apps = My Game.exe, /usr/bin/vkcube,");
    assert_true(settings_skip_shader(&settings, 0xab));
    assert_true(settings_skip_shader(&settings, 0x0123456789abcdef));
    assert_false(settings_skip_shader(&settings, 0));
    assert_true(settings_list_app(&settings, SETTING_SKIP_APPS, "C:\\Games\\my game.exe"));
    assert_true(settings_list_app(&settings, SETTING_SKIP_APPS, "vkcube"));
    assert_false(settings_list_app(&settings, SETTING_SKIP_APPS, "vkcubepp"));
    assert_false(settings_list_app(&settings, SETTING_SKIP_APPS, ""));
}

TEST(list_items_may_be_quoted) {
    static const char *const lists[] = {"\"a\", \"b c\"",   "'a';'b c'",  "\"a\" \"b c\" # \"d\"",
                                        "[\"a\", \"b c\"]", "“a”, “b c”", "\"a, b c\"",
                                        "a, 'b c'"};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        char *text = format("hone_optimizer.skip_apps = %s", lists[i]);
        load_text(text);
        free(text);
        assert_true(settings_list_app(&settings, SETTING_SKIP_APPS, "a") &&
                    settings_list_app(&settings, SETTING_SKIP_APPS, "b c"));
        assert_false(settings_list_app(&settings, SETTING_SKIP_APPS, "d"));
        assert_int_equal(settings.warning_count, 0);
    }
    load_text("hone_optimizer.skip_apps = 'Baldur's Gate', \"Hello, World #2\", 'Splosion # why\n"
              "hone_optimizer.passes = \"+replicate\"; '-fold -ssa'\n"
              "hone_optimizer.skip_shaders = [\"00000000000000ab\", \"00000000000000cd\"]");
    assert_true(settings_list_app(&settings, SETTING_SKIP_APPS, "Baldur's Gate"));
    assert_true(settings_list_app(&settings, SETTING_SKIP_APPS, "Hello, World #2"));
    assert_true(settings_list_app(&settings, SETTING_SKIP_APPS, "'Splosion"));
    assert_false(settings_list_app(&settings, SETTING_SKIP_APPS, "Hello"));
    assert_setting(PASSES, "+replicate,-fold,-ssa");
    assert_setting(SKIP_SHADERS, "00000000000000ab,00000000000000cd");
}

TEST(a_file_can_hold_the_hashes) {
    const uint64_t count = 50000, scatter = 0x9e3779b97f4a7c15;
    FILE *file = fopen("my hashes", "w");
    for (uint64_t i = 0; i < count; i++)
        fprintf(file, "%016" PRIx64 "\r\n", 2 * i * scatter);
    fclose(file);
    load_text("hone_optimizer.skip_shaders = @my hashes");
    for (uint64_t i = 0; i < 2 * count; i++)
        assert_int_equal(settings_skip_shader(&settings, i * scatter), i % 2 == 0);
    setenv("HONE_SKIP_SHADERS", ",", true);
    load();
    assert_false(settings_skip_shader(&settings, 0));
}

TEST(a_named_file_that_is_not_read_is_reported) {
    setenv("VK_LAYER_SETTINGS_PATH", "named", true);
    load();
    assert_one_warning("VK_LAYER_SETTINGS_PATH: cannot read named: No such file");
    write_text("named/settings.txt", "");
    load();
    assert_one_warning("cannot read named/vk_layer_settings.txt");
    write_text("named/vk_layer_settings.txt", "");
    write_text(HOME_FILE, "");
    load();
    assert_one_warning(HOME_FILE " comes first");
    setenv("VK_LAYER_SETTINGS_PATH", HOME_FILE, true);
    load();
    assert_int_equal(settings.warning_count, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SANDBOXED(public_names_and_defaults_stay),
        SANDBOXED(the_manual_has_the_table),
        SANDBOXED(untidy_files_read_like_clean_ones),
        SANDBOXED(flags_have_several_spellings),
        SANDBOXED(a_mistake_gives_one_warning_and_the_default),
        SANDBOXED(utf16_is_named),
        SANDBOXED(misspelled_variables_are_named),
        SANDBOXED(the_environment_beats_the_file),
        SANDBOXED(only_the_first_file_is_read),
        SANDBOXED(paths_become_absolute),
        SANDBOXED(skip_lists_match_whole_names),
        SANDBOXED(list_items_may_be_quoted),
        SANDBOXED(a_file_can_hold_the_hashes),
        SANDBOXED(a_named_file_that_is_not_read_is_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
