/* A page that carries the JSON report, and draws it. */
#include "cli/report/outputs.h"
#include "report_page.h"

#include <stdlib.h>
#include <string.h>

char *report_html(const Report *report) {
    static const char marker[] = "REPORT_JSON", escape[] = "\\u003c";
    const char *page = (const char *)report_page, *place = strstr(page, marker);
    char *json = report_json(report);
    Buffer html = {0};
    buffer_add(&html, page, (size_t)(place - page));
    /* In JSON a '<' stands only inside a string. Escaped, it cannot end the script element. */
    for (const char *at = json; *at; at++)
        buffer_add(&html, *at == '<' ? escape : at, *at == '<' ? strlen(escape) : 1);
    buffer_add(&html, place + strlen(marker), strlen(place) - strlen(marker));
    free(json);
    return html.data;
}
