/* hone bisect */
#include "cli/base/search.h"
#include "cli/base/table.h"
#include "cli/launch/caches.h"
#include "cli/launch/databases.h"
#include "cli/launch/launch.h"
#include "tuning/file.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    HASH_LENGTH = 16
};

/* Something to take away: a shader, a pass or a whole feature. */
typedef struct Suspect {
    SettingId setting;
    const char *value; /* added to a list, or put in place of a flag's value */
} Suspect;

typedef struct Lineup {
    Suspect *suspects;
    size_t count;
    bool *removed;
} Lineup;

typedef struct Bisection {
    const Arguments *arguments;
    const Settings *settings;
    Lineup shaders, passes;
    const Lineup *searched;
    Table known_shaders; /* from a hash to its place in the lineup */
    size_t run_count;
    const char *evidence_folder;
    bool lost_evidence, is_tuned;
} Bisection;

static const SettingId searched_settings[] = {SETTING_SKIP_SHADERS, SETTING_PASSES,
                                              SETTING_ADAPTIVE, SETTING_TUNING, SETTING_SPECIALIZE};

/* The setting's value with the lineup's marked suspects removed; NULL if none concerns it. */
static const char *value_without(const Bisection *bisection, const Lineup *lineup, SettingId id) {
    Buffer value = {0};
    for (size_t i = 0; i < lineup->count; i++) {
        if (!lineup->removed[i] || lineup->suspects[i].setting != id)
            continue;
        if (!value.data && setting_table[id].type == SETTING_TYPE_LIST)
            buffer_add_item(&value, settings_text(bisection->settings, id));
        buffer_add_item(&value, lineup->suspects[i].value);
    }
    return value.data ? keep(value.data) : NULL;
}

static void restore_setting(const Bisection *bisection, SettingId id) {
    export_setting(id, bisection->settings->values[id][SETTING_FROM_ENVIRONMENT]);
}

/* Caches start empty, since the layer may prefer an original that the driver has compiled. */
static bool run_check(Bisection *bisection, const char *purpose) {
    progress("run %zu: %s", ++bisection->run_count, purpose);
    redirect_caches(bisection->arguments, bisection->settings, scratch_folder("cache", false));
    OsOutcome outcome = run_program(bisection->arguments);
    exit_if_interrupted();
    return outcome.status == 0 && !outcome.timed_out;
}

static void export_without(const Bisection *bisection, const Lineup *lineup) {
    for (size_t i = 0; i < COUNT_OF(searched_settings); i++) {
        const char *value = value_without(bisection, lineup, searched_settings[i]);
        if (value)
            export_setting(searched_settings[i], value);
        else
            restore_setting(bisection, searched_settings[i]);
    }
}

static bool passes_without(const bool *removed, void *context) {
    Bisection *bisection = context;
    const Lineup *lineup = bisection->searched;
    size_t count = 0;
    for (size_t i = 0; i < lineup->count; i++)
        count += removed[i];
    export_without(bisection, lineup);
    return run_check(bisection, text("without %zu of %zu %s", count, lineup->count,
                                     lineup == &bisection->shaders ? "shaders" : "passes"));
}

/* False if the check fails even with the whole lineup removed. */
static bool search_lineup(Bisection *bisection, Lineup *lineup) {
    bisection->searched = lineup;
    lineup->removed = keep(calloc(lineup->count + 1, sizeof(bool)));
    memset(lineup->removed, true, lineup->count * sizeof(bool));
    if (!lineup->count || !passes_without(lineup->removed, bisection))
        return false;
    search_culprits(lineup->count, lineup->removed, passes_without, bisection);
    return true;
}

static void add_suspect(Lineup *lineup, SettingId setting, const char *value) {
    *APPEND(lineup->suspects, lineup->count) = (Suspect){setting, value};
}

static void add_dumped_shader(const char *name, int error, void *context) {
    Bisection *bisection = context;
    const char *hash = text("%.*s", HASH_LENGTH, name);
    bisection->is_tuned |= ends_with(name, TUNED_SUFFIX ".out.spv");
    if (error || !ends_with(name, ".in.spv") ||
        table_get(&bisection->known_shaders, hash) != TABLE_ABSENT)
        return;
    table_set(&bisection->known_shaders, hash, bisection->shaders.count);
    add_suspect(&bisection->shaders, SETTING_SKIP_SHADERS, hash);
}

/* Returns whether new shaders turned up. The check's own verdict is not used, because it may
 * depend on the log or the dumps that this run takes over. */
static bool collect_shaders(Bisection *bisection) {
    size_t known = bisection->shaders.count;
    export_setting(SETTING_DUMP_DIR, scratch_path("dumps"));
    export_setting(SETTING_LOG_FILE, scratch_path("log"));
    export_setting(SETTING_LOG, "shaders");
    run_check(bisection, "collecting shaders");
    restore_setting(bisection, SETTING_DUMP_DIR);
    restore_setting(bisection, SETTING_LOG_FILE);
    restore_setting(bisection, SETTING_LOG);
    os_visit_files(scratch_path("dumps"), add_dumped_shader, bisection);
    return bisection->shaders.count > known;
}

static void confirm_hone_is_at_fault(Bisection *bisection) {
    if (run_check(bisection, "with Hone"))
        fail(STATUS_FAILED, "the check passes with Hone, so there is nothing to find");
    export_baseline(bisection->settings, true);
    if (!run_check(bisection, "without Hone")) {
        show_program_errors();
        fail(STATUS_FAILED, "the check fails without Hone too");
    }
    export_baseline(bisection->settings, false);
}

/* A program that crashes on one shader shows the later ones only once that is skipped. */
static void find_shaders(Bisection *bisection) {
    while (collect_shaders(bisection))
        if (search_lineup(bisection, &bisection->shaders))
            return;
    if (!bisection->shaders.count) {
        check_layer_reached_scratch();
        fail(STATUS_FAILED, "the layer never saw a shader; try `hone doctor`");
    }
    fail(STATUS_FAILED, "the check fails even with every shader skipped; is it repeatable?");
}

/* Switching off a pass that exposes values also hides the faults of the passes that use them, so
 * those are blamed last. */
static void line_up_passes(Bisection *bisection) {
    HoneOptions options = settings_options(bisection->settings), exposing = {0};
    hone_select_passes(&exposing, "inline localize split ssa memory blocks dead-code duplicates");
    HonePassSet active = hone_active_passes(&options);
    HonePassSet safe = hone_active_passes(NULL), late = exposing.enabled_passes;
    const HonePassSet groups[] = {active & ~safe, active & safe & ~late, active & late};
    if (settings_flag(bisection->settings, SETTING_ADAPTIVE))
        add_suspect(&bisection->passes, SETTING_ADAPTIVE, "false");
    if (bisection->is_tuned)
        add_suspect(&bisection->passes, SETTING_TUNING, "off");
    for (size_t group = 0; group < COUNT_OF(groups); group++)
        for (size_t i = 8 * sizeof(HonePassSet); i-- > 0;)
            if (groups[group] >> i & 1)
                add_suspect(&bisection->passes, SETTING_PASSES, text("-%s", hone_pass(i)->name));
    if (settings_flag(bisection->settings, SETTING_SPECIALIZE))
        add_suspect(&bisection->passes, SETTING_SPECIALIZE, "false");
}

static const char *name_of(const Suspect *suspect) {
    if (suspect->setting == SETTING_SKIP_SHADERS)
        return text("Shader: %s\n", suspect->value);
    if (suspect->setting == SETTING_PASSES)
        return text("Pass: %s\n", suspect->value + 1);
    return text("Feature: %s\n", setting_table[suspect->setting].key);
}

static const char *describe_culprits(const Bisection *bisection, const Lineup *lineup) {
    const char *description = "";
    for (size_t i = 0; i < lineup->count; i++)
        if (lineup->removed[i])
            description = joined(description, "", name_of(&lineup->suspects[i]));
    description = joined(description, "", "To avoid it, in vk_layer_settings.txt or the shell:\n");
    for (size_t i = 0; i < COUNT_OF(searched_settings); i++) {
        const SettingInfo *setting = &setting_table[searched_settings[i]];
        const char *value = value_without(bisection, lineup, searched_settings[i]);
        if (value)
            description = text("%s  hone_optimizer.%s = %s\n", description, setting->key, value);
        if (value && strlen(value) <= OS_MAX_VARIABLE_LENGTH)
            description =
                text("%s  %s=%s\n", description, setting->short_variable, quoted_word(value));
    }
    return description;
}

static const char *evidence_path(const Bisection *bisection, const char *name) {
    return text("%s/%s", bisection->evidence_folder, name);
}

static void save_if_culprit(const char *name, int error, void *context) {
    Bisection *bisection = context;
    size_t shader = table_get(&bisection->known_shaders, text("%.*s", HASH_LENGTH, name));
    if (!error && shader != TABLE_ABSENT && bisection->shaders.removed[shader])
        bisection->lost_evidence |= !copy_to_private_file(scratch_path(text("dumps/%s", name)),
                                                          evidence_path(bisection, name));
}

static bool save_evidence(Bisection *bisection, const char *culprits) {
    const char *report = text("Hone %s\nCheck: %s\nSettings: %s\n\n%s", hone_version(),
                              quoted_command(bisection->arguments),
                              describe_settings(bisection->settings), culprits);
    os_visit_files(scratch_path("dumps"), save_if_culprit, bisection);
    bool saved = save_private_file(evidence_path(bisection, "report.txt"), report, strlen(report));
    saved &= copy_to_private_file(scratch_path("log"), evidence_path(bisection, "log.txt"));
    return saved && !bisection->lost_evidence;
}

static Status bisect(const Arguments *arguments) {
    static Bisection bisection;
    export_given_settings(arguments);
    enable_layer();
    os_set_environment(IGNORES_CACHES_VARIABLE, "1");
    forget_databases();
    const char *folder = option_value(arguments, "save");
    bisection = (Bisection){.arguments = arguments,
                            .settings = checked_settings_in_force(),
                            .evidence_folder = folder && *folder ? folder : "hone-bisect"};
    confirm_hone_is_at_fault(&bisection);
    find_shaders(&bisection);
    line_up_passes(&bisection);
    const char *passes = search_lineup(&bisection, &bisection.passes)
                             ? describe_culprits(&bisection, &bisection.passes)
                             : "No pass is at fault: the check fails with all of them off.\n";
    progress_end();
    const char *culprits =
        text("%s\n%s", describe_culprits(&bisection, &bisection.shaders), passes);
    bool saved = save_evidence(&bisection, culprits);
    discard_scratch();
    fputs(culprits, stdout);
    if (saved)
        printf("\nSaved for a bug report in %s\n", printable(bisection.evidence_folder));
    return saved ? STATUS_DONE : STATUS_FAILED;
}

static const Option options[] = {
    {"seconds", "S", "Count a run that takes longer than this as a failure.", 0},
    {"save", "FOLDER", "Where the shader and the result go. Default: hone-bisect.", 0},
    PROGRAM_CACHE_OPTION,
    {0}};

const Command bisect_command = {
    .name = "bisect",
    .usage = "[OPTION]... [SETTING]... -- CHECK [ARGUMENT]...",
    .summary = "find the shader and the pass that make a check fail",
    .details =
        "CHECK is a program that exits with 0 without Hone, and otherwise with it. Finds the\n"
        "shader and then the pass at fault, and prints the settings that avoid them.",
    .options = options,
    .takes_settings = true,
    .takes_program = true,
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .run = bisect};
