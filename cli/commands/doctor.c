/* hone doctor */
#include "cli/launch/launch.h"
#include "cli/launch/probe.h"
#include "toolkit/manifests.h"
#include "tuning/file.h"

#include <stdio.h>
#include <stdlib.h>

static void print_fact(const char *label, const char *value) {
    printf("%-22s %s\n", label, value ? printable(value) : "none");
    fflush(stdout); /* a driver may yet crash */
}

static void print_settings(const Arguments *arguments, const Settings *settings) {
    static const char *const sources[] = {[SETTING_FROM_DEFAULT] = "default",
                                          [SETTING_FROM_FILE] = "settings file",
                                          [SETTING_FROM_ENVIRONMENT] = "environment"};
    print_fact("Settings file", settings->file);
    for (SettingId id = 0; id < SETTING_COUNT; id++) {
        const char *key = setting_table[id].key, *value = settings_text(settings, id);
        const char *source =
            option_value(arguments, key) ? "option" : sources[settings_source(settings, id)];
        print_fact(text("  %s", key), text("%s%s(%s)", value, *value ? " " : "", source));
    }
    for (size_t i = 0; i < settings->warning_count; i++)
        print_fact("Warning", settings->warnings[i]);
}

static void print_tuning_file(const char *path) {
    TuningFile file = tuning_read(path, true);
    size_t count = tuning_count(&file, ENTRY_SHADER);
    const char *state =
        *file.error ? text("not used: %s", file.error) : text("%zu shader%s", count, plural(count));
    print_fact("Tuning", text("%s: %s", path, state));
    tuning_free(&file);
}

static void print_own_tuning(const char *name, int error, void *folder) {
    if (!error && ends_with(name, TUNING_EXTENSION))
        print_tuning_file(text("%s/%s", (const char *)folder, name));
}

static void print_tuning(const Settings *settings) {
    char *folder = os_user_data_path(TUNING_FOLDER);
    if (settings_is(settings, SETTING_TUNING, "off"))
        print_fact("Tuning", "off");
    else if (settings_path(settings, SETTING_TUNING))
        print_tuning_file(settings_path(settings, SETTING_TUNING));
    else if (folder && os_is_folder(folder))
        os_visit_files(folder, print_own_tuning, folder);
    else
        print_fact("Tuning", NULL);
    free(folder);
}

static void print_cache_folder(const Settings *settings) {
    char *usual = os_user_cache_path(SETTINGS_CACHE_FOLDER);
    const char *chosen = settings_path(settings, SETTING_CACHE_DIR);
    print_fact("Remembered rewrites", chosen ? chosen : usual);
    free(usual);
}

static const char *outcome_of(const Probe *probe) {
    if (probe->failure)
        return probe->failure;
    if (probe->layer_ran)
        return "the layer runs";
    return probe->layer_description ? "the loader lists the layer, but does not run it"
                                    : "the loader does not find the layer";
}

static void print_hindrances(void) {
    static const char *const variables[] = {"HONE_DISABLE", "VK_LOADER_LAYERS_DISABLE",
                                            "VK_IMPLICIT_LAYER_PATH"};
    for (size_t i = 0; i < COUNT_OF(variables); i++)
        if (os_environment(variables[i]))
            print_fact("Warning", text("%s=%s can keep the layer off", variables[i],
                                       os_environment(variables[i])));
}

static void print_registrations(void) {
    char *machines = os_registered_manifest(OS_FOR_MACHINE);
    char *users = os_registered_manifest(OS_FOR_USER);
    if (machines)
        print_fact("For this machine", machines);
    if (users)
        print_fact("For this user", text("%s%s", users, machines ? " (comes second)" : ""));
    free(machines);
    free(users);
}

static Status diagnose(const Arguments *arguments) {
    export_given_settings(arguments);
    const char *folder = find_layer_folder();
    print_fact("Hone", hone_version());
    print_fact("Manifests", folder ? text("%s/vulkan", folder) : NULL);
    if (folder && !manifests_are_right(folder))
        print_fact("Warning", "they lead to another library or to none; `hone install` mends them");
    print_registrations();
    print_settings(arguments, settings_in_force());
    print_tuning(settings_in_force());
    print_cache_folder(settings_in_force());
    print_hindrances();

    Probe as_it_is = probe_loader();
    print_fact("Loader", as_it_is.loader_version);
    print_fact("Device", as_it_is.device);
    print_fact("In this environment",
               as_it_is.layer_ran || as_it_is.failure ? outcome_of(&as_it_is) : "the layer is off");
    os_set_environment("HONE_ENABLE", "1");
    Probe enabled = probe_loader();
    print_fact("With HONE_ENABLE=1", outcome_of(&enabled));
    enable_layer();
    Probe launched = probe_loader();
    print_fact("With hone run", outcome_of(&launched));
    print_fact("Layer", launched.layer_description);

    if (launched.layer_ran && !enabled.layer_description && folder)
        printf("\nFor HONE_ENABLE=1 alone to work, %s:\n%s\n", os_installation_advice,
               printable(folder));
    if (!launched.layer_ran)
        puts("\nVK_LOADER_DEBUG=error,warn,layer makes the loader say what it tried.");
    return launched.layer_ran && !launched.failure ? STATUS_DONE : STATUS_FAILED;
}

const Command doctor_command = {
    .name = "doctor",
    .usage = "[SETTING]...",
    .summary = "check that the loader runs the layer, and with which settings",
    .details =
        "Shows each setting and where it comes from, then creates a shader through the\n"
        "Vulkan loader to see whether the layer gets it. Fails if `hone run` would not work.",
    .takes_settings = true,
    .run = diagnose};
