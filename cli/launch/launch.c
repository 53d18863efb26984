#include "cli/launch/launch.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const Settings *checked_settings_in_force(void) {
    const Settings *settings = settings_in_force();
    for (size_t i = 0; i < settings->warning_count; i++)
        warn("warning: %s", printable(settings->warnings[i]));
    return settings;
}

const char *describe_settings(const Settings *settings) {
    const char *description = "";
    for (SettingId id = 0; id < SETTING_COUNT; id++)
        if (id != SETTING_PROFILE && !settings_is(settings, id, setting_table[id].default_value))
            description = joined(description, " ",
                                 text("%s=%s", setting_table[id].key, settings_text(settings, id)));
    return description;
}

static const char *baseline_value(const Settings *chosen, SettingId id) {
    switch (id) {
    case SETTING_LEVEL:
        return "off";
    case SETTING_PASSES:
        return "";
    case SETTING_ADAPTIVE:
        return "false";
    default: /* a replacement folder can be overridden only by another */
        return settings_path(chosen, id) ? scratch_folder("empty", true) : NULL;
    }
}

void export_baseline(const Settings *chosen, bool baseline) {
    static const SettingId changing[] = {SETTING_LEVEL, SETTING_PASSES, SETTING_ADAPTIVE,
                                         SETTING_REPLACE_DIR};
    for (size_t i = 0; i < COUNT_OF(changing); i++) {
        SettingId id = changing[i];
        export_setting(id, baseline ? baseline_value(chosen, id)
                                    : chosen->values[id][SETTING_FROM_ENVIRONMENT]);
    }
}

OsOutcome run_program(const Arguments *arguments) {
    return run_program_within(arguments, option_time_limit_ns(arguments));
}

OsOutcome run_program_within(const Arguments *arguments, uint64_t time_limit_ns) {
    return run_job(arguments, (OsJob){.time_limit_ns = time_limit_ns});
}

OsOutcome run_job(const Arguments *arguments, OsJob job) {
    job.arguments = arguments->operands;
    job.output_path = scratch_path(OUTPUT_FILE);
    job.error_path = scratch_path(ERROR_FILE);
    job.input_folder = scratch_root_folder();
    os_set_environment(WITNESS_VARIABLE, job.error_path);
    OsOutcome outcome;
    bool has_run = os_run(&job, &outcome);
    int error = errno;
    check_scratch_has_room();
    if (!has_run)
        fail(STATUS_FAILED, "cannot run %s: %s", job.arguments[0], os_error_text(error));
    return outcome;
}

bool was_asked_to_end(OsOutcome outcome) {
    return outcome.status == 128 + 1 || outcome.status == 128 + 2 || outcome.status == 128 + 15;
}

/* From malloc, with a line break for each zero byte. Its data is NULL if it cannot be read. */
static OsBytes read_program_text(const char *file) {
    OsBytes bytes;
    os_read_file(scratch_path(file), (size_t)1 << 28, &bytes);
    for (size_t i = 0; i < bytes.size; i++)
        if (!bytes.data[i])
            bytes.data[i] = '\n';
    return bytes;
}

static bool program_wrote(const char *file, const char *words) {
    char *content = read_program_text(file).data;
    bool is_found = content && strstr(content, words);
    free(content);
    return is_found;
}

void check_layer_reached_scratch(void) {
    if (program_wrote(ERROR_FILE, WITNESS_WARNING) || program_wrote(OUTPUT_FILE, WITNESS_WARNING))
        fail(STATUS_FAILED,
             "the layer ran, but in a sandbox or as a user that cannot write to %s; set TMPDIR to "
             "a folder that the program can write to under the same name",
             scratch_root_folder());
}

/* Colours, cursor movements and window titles: ESC [ to a letter, or ESC ] to a bell or ESC \. */
static char *without_escape_codes(char *line) {
    char *kept = line;
    for (const char *at = line; *at;) {
        if (at[0] == '\033' && at[1] == '[') {
            at += 2 + strspn(at + 2, "0123456789:;<=>? ");
            if (*at)
                at++;
        } else if (at[0] == '\033' && at[1] == ']') {
            at += 2 + strcspn(at + 2, "\a\033");
            if (at[0] == '\033' && at[1] == '\\')
                at += 2;
            else if (*at == '\a')
                at++;
        } else {
            *kept++ = *at++;
        }
    }
    *kept = 0;
    return line;
}

static void show_end_of(const char *file, const char *heading) {
    enum {
        MOST_SHOWN = 2000
    };
    OsBytes bytes = read_program_text(file);
    if (!bytes.data)
        return;
    if (bytes.size)
        warn("%s", heading);
    char *end = bytes.data + (bytes.size > MOST_SHOWN ? bytes.size - MOST_SHOWN : 0);
    for (char *line = strtok(as_utf8(end), "\r\n"); line; line = strtok(NULL, "\r\n"))
        fprintf(stderr, "%s\n", printable(without_escape_codes(line)));
    free(bytes.data);
}

void show_program_errors(void) {
    show_end_of(OUTPUT_FILE, "the program's last output:");
    show_end_of(ERROR_FILE, "the program's last messages:");
}

const char *quoted_word(const char *word) {
    return keep(os_quoted_word(word));
}

const char *quoted_command(const Arguments *arguments) {
    const char *command = NULL;
    for (size_t i = 0; i < arguments->operand_count; i++)
        command = joined(command, " ", quoted_word(arguments->operands[i]));
    return command;
}
