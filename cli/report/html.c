/* A page that carries the JSON report, or as much of it as a browser takes lightly, and draws it.
 */
#include "cli/report/outputs.h"
#include "report_page.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_ROWS = 1000,
    MOST_ROW_BYTES = 1 << 20, /* together */
    MOST_SKIP_BYTES = 1 << 18
};

static void add_json(Buffer *html, const cJSON *item) {
    char *json = escaped_json(cJSON_PrintUnformatted(item));
    buffer_add(html, json, strlen(json));
    free(json);
}

static size_t bytes_of(const cJSON *item) {
    Buffer text = {0};
    add_json(&text, item);
    free(text.data);
    return text.size;
}

/* Up to half the room goes to the rows that have something to say, and the rest to the costliest.
 */
static void add_rows(cJSON *list, const Report *report) {
    cJSON **chosen = allocated(calloc(report->row_count + 1, sizeof(cJSON *)));
    size_t rows = 0, bytes = 0;
    for (size_t halves = 1; halves <= 2; halves++) {
        for (size_t i = 0; i < report->row_count && rows < MOST_ROWS / 2 * halves; i++) {
            if (chosen[i] || (halves == 1 && report->rows[i].is_folded))
                continue;
            cJSON *row = report_row_json(&report->rows[i]);
            size_t size = bytes_of(row);
            if (bytes + size > MOST_ROW_BYTES / 2 * halves) {
                cJSON_Delete(row);
                continue;
            }
            chosen[i] = row;
            rows++;
            bytes += size;
        }
    }
    for (size_t i = 0; i < report->row_count; i++)
        if (chosen[i])
            cJSON_AddItemToArray(list, chosen[i]);
    free(chosen);
}

char *report_html(const Report *report) {
    static const char marker[] = "REPORT_JSON";
    const char *page = (const char *)report_page, *place = strstr(page, marker);
    cJSON *root = report_totals_json(report);
    if (report->skip_shaders && strlen(report->skip_shaders) > MOST_SKIP_BYTES)
        cJSON_ReplaceItemInObject(root, "skip_shaders", cJSON_CreateTrue());
    add_rows(cJSON_AddArrayToObject(root, "pipelines"), report);
    Buffer html = {0};
    buffer_add(&html, page, (size_t)(place - page));
    add_json(&html, root);
    buffer_add(&html, place + strlen(marker), strlen(place) - strlen(marker));
    cJSON_Delete(root);
    return html.data;
}
