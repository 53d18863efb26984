#include "cli/report/present.h"

#include "toolkit/files.h"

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
    bool saved = save_private_file(path, content, strlen(content));
    free(content);
    return saved;
}

bool present_report(const Report *report, const Arguments *arguments) {
    const char *json = option_value(arguments, "json"), *html = option_value(arguments, "html");
    bool saved = save_as(report, json, report_json);
    saved &= save_as(report, html, report_html);
    if (!same_text(json, "-") && !same_text(html, "-"))
        report_print(report);
    return saved;
}
