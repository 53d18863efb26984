/* hone report */
#include "report_command.h"

#include "files.h"
#include "report.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static bool is_same_destination(const char *path, const char *other) {
    return same_text(path, other) || (os_is_regular_file(path) && os_is_same_file(path, other));
}

void check_report_destinations(const Arguments *arguments, char *const *inputs) {
    static const char *const names[] = {"json", "html", "profile"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *path = option_value(arguments, names[i]);
        if (!path)
            continue;
        for (size_t j = 0; j < i; j++)
            if (option_value(arguments, names[j]) &&
                is_same_destination(path, option_value(arguments, names[j])))
                bad_usage(arguments, "--%s and --%s name the same file", names[j], names[i]);
        for (char *const *input = inputs; input && *input; input++)
            if (!same_text(path, "-") && is_same_destination(path, *input))
                bad_usage(arguments, "--%s would replace the profile %s", names[i], *input);
        check_destination(path);
    }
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
    const char *json = option_value(arguments, "json"), *html = option_value(arguments, "html");
    bool saved = save_as(&report, json, report_json);
    saved &= save_as(&report, html, report_html);
    if (!same_text(json, "-") && !same_text(html, "-"))
        report_print(&report);
    return saved;
}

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
        fail(STATUS_FAILED, "%s is in a later format than %d, and needs a newer Hone", name,
             PROFILE_FORMAT);
    if (profile->run_count == runs_before)
        fail(STATUS_FAILED,
             "%s is not a Hone profile (UTF-8, a JSON record a line), or repeats one: it starts "
             "no process",
             name);
}

static Status report(const Arguments *arguments) {
    static Profile profile;
    check_report_destinations(arguments, arguments->operands);
    for (size_t i = 0; i < arguments->operand_count; i++)
        read_profile(&profile, arguments->operands[i]);
    bool runs_failed;
    return present_report(&profile, arguments, &runs_failed) ? STATUS_DONE : STATUS_FAILED;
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
    .run = report};
