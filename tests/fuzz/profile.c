/* Any bytes can be read as a profile and reported, and none of them becomes markup. */
#include "fuzz.h"

#include "cli/report/outputs.h"
#include "cli/report/reader.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>

static size_t count_tags(const char *page) {
    size_t count = 0;
    for (; (page = strchr(page, '<')); page++)
        count++;
    return count;
}

static bool is_utf8(const char *text) {
    static locale_t utf8;
    if (!utf8)
        uselocale(utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0));
    return mbstowcs(NULL, text, 0) != (size_t)-1;
}

/* Returns how many tags the report's page has. */
static size_t report_on(const char *data, size_t size) {
    Profile profile = {0};
    profile_feed(&profile, data, size);
    profile_end_file(&profile);
    Report report = report_create(&profile);
    char *json = report_json(&report), *page = report_html(&report);
    cJSON *parsed = cJSON_Parse(json);
    if (!parsed || !is_utf8(json))
        abort();
    size_t tags = count_tags(page);
    cJSON_Delete(parsed);
    free(json);
    free(page);
    profile_free(&profile);
    return tags;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static size_t template_tags;
    if (!template_tags)
        template_tags = report_on("", 0);
    if (report_on((const char *)data, size) != template_tags)
        abort();
    return 0;
}
