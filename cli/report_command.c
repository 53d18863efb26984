/* hone report */
#include "report_command.h"

#include "os/files.h"
#include "report.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

void read_profile(Profile *profile, const char *path) {
    OsBytes bytes;
    if (!os_read_file(path, MAX_PROFILE_BYTES, &bytes))
        fail(STATUS_FAILED, "cannot read %s: %s", path, os_error_text(errno));
    profile_parse(profile, bytes.data, bytes.size);
    free(bytes.data);
    if (profile->too_new)
        fail(STATUS_FAILED, "%s is in a later format than %d, and needs a newer Hone", path,
             PROFILE_FORMAT);
}

static bool save_as(const Report *report, const char *path, char *(*render)(const Report *)) {
    if (!path)
        return true;
    char *content = render(report);
    bool saved = save_file(path, content, strlen(content));
    free(content);
    return saved;
}

bool present_report(const Profile *profile, const Arguments *arguments, bool *runs_failed) {
    Report report = report_create(profile);
    *runs_failed = report.failed;
    bool saved = save_as(&report, option_value(arguments, "json"), report_json);
    saved &= save_as(&report, option_value(arguments, "html"), report_html);
    report_print(&report);
    return saved;
}

static Status report(const Arguments *arguments) {
    static Profile profile;
    for (size_t i = 0; i < arguments->operand_count; i++) {
        size_t runs_before = profile.run_count;
        read_profile(&profile, arguments->operands[i]);
        if (profile.run_count == runs_before)
            fail(STATUS_FAILED, "%s is not a Hone profile, or repeats one: it starts no process",
                 arguments->operands[i]);
    }
    bool runs_failed;
    return present_report(&profile, arguments, &runs_failed) ? STATUS_DONE : STATUS_FAILED;
}

static const Option options[] = {JSON_OPTION, HTML_OPTION, {0}};

const Command report_command = {
    .name = "report",
    .usage = "PROFILE... [OPTION]...",
    .summary = "show a saved profile, as text, JSON or a page",
    .details = "Shows the creation time and GPU time in files written by the `profile` setting or\n"
               "by `hone ab --profile`. Runs at level=off are compared with the other runs.",
    .options = options,
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .run = report};
