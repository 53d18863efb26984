/* hone report */
#include "cli/report/present.h"
#include "cli/report/reader.h"
#include "os/files.h"

#include <errno.h>

static bool feed(const char *data, size_t size, void *profile) {
    profile_feed(profile, data, size);
    return true;
}

static void read_profile(Profile *profile, const char *path) {
    bool is_piped = same_text(path, "-");
    const char *name = is_piped ? "standard input" : printable(path);
    size_t runs_before = profile->run_count;
    if (!os_read_pieces(is_piped ? OS_STANDARD_INPUT : path, feed, profile))
        fail(STATUS_FAILED, "cannot read %s: %s", name, os_error_text(errno));
    profile_end_file(profile);
    if (profile->too_new)
        fail(STATUS_FAILED, "%s is in a later format, and needs a newer Hone", name);
    if (profile->run_count == runs_before)
        fail(STATUS_FAILED,
             "%s is not a Hone profile (UTF-8, a JSON record a line), or repeats one: it starts "
             "no process",
             name);
}

static Status show(const Arguments *arguments) {
    static Profile profile;
    check_report_destinations(arguments, arguments->operands);
    for (size_t i = 0; i < arguments->operand_count; i++)
        read_profile(&profile, arguments->operands[i]);
    Report report = report_create(&profile);
    return present_report(&report, arguments) ? STATUS_DONE : STATUS_FAILED;
}

static const Option options[] = {JSON_OPTION, HTML_OPTION, {0}};

const Command report_command = {
    .name = "report",
    .usage = "PROFILE... [OPTION]...",
    .summary = "show a saved profile, as text, JSON or a page",
    .details = "Shows the creation time and GPU time in files written by the `profile` setting or\n"
               "by `hone ab --profile`. Runs at level=off are compared with the other runs.\n"
               "'-' is standard input.",
    .options = options,
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .run = show};
