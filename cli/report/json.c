#include "cli/report/names.h"
#include "cli/report/outputs.h"

#include <hone.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    REPORT_FORMAT = 2
};

static void add_string(cJSON *object, const char *name, const char *value) {
    cJSON_AddItemToObject(object, name, value ? cJSON_CreateString(value) : cJSON_CreateNull());
}

/* 0 stands for not measured. */
static void add_measured(cJSON *object, const char *name, double value) {
    cJSON_AddItemToObject(object, name, value > 0 ? cJSON_CreateNumber(value) : cJSON_CreateNull());
}

static void add_estimate(cJSON *parent, const char *name, const Estimate *estimate) {
    cJSON *object = cJSON_AddObjectToObject(parent, name);
    add_string(object, "verdict", verdict_name(estimate->verdict));
    add_measured(object, "runs_needed", (double)estimate->runs_needed);
    add_measured(object, "a_ns", round(estimate->median[SIDE_A]));
    add_measured(object, "b_ns", round(estimate->median[SIDE_B]));
    add_measured(object, "ratio", estimate->ratio);
    add_measured(object, "low", has_interval(estimate) ? estimate->low : 0);
    add_measured(object, "high", has_interval(estimate) ? estimate->high : 0);
    cJSON_AddNumberToObject(object, "pairs", (double)estimate->pairs);
}

/* Otherwise it adds null, and returns NULL. */
static cJSON *add_object_if(bool exists, cJSON *parent, const char *name) {
    if (exists)
        return cJSON_AddObjectToObject(parent, name);
    cJSON_AddNullToObject(parent, name);
    return NULL;
}

static void add_row_times(cJSON *object, const ReportRow *row) {
    add_estimate(object, "creation_time", &row->creation);
    add_estimate(object, "gpu_time", &row->gpu);
    add_measured(object, "gpu_share", row->gpu_share);
    add_measured(object, "hone_ns", round(row->hone_ns));
}

cJSON *report_row_json(const ReportRow *row) {
    const cJSON *stages = array_member(row->row->pipeline, "stages");
    cJSON *object = allocated(cJSON_CreateObject());
    add_string(object, "name", row->name);
    add_string(object, "key", row->row->key);
    add_string(object, "kind", row->is_group ? "group" : string_member(row->row->pipeline, "kind"));
    cJSON_AddBoolToObject(object, "folded", row->is_folded);
    cJSON_AddBoolToObject(object, "lacks_turns", row->is_fixed);
    add_row_times(object, row);
    cJSON *later = add_object_if(row->later, object, "later");
    if (later)
        add_row_times(later, row->later);
    add_string(object, "gpu_unit", row->row->unit);
    add_measured(object, "gpu_count", round(row->gpu_count));
    add_measured(object, "instructions_before", instructions_of(row->row, "instructions_before"));
    add_measured(object, "instructions_after", instructions_of(row->row, "instructions_after"));
    cJSON_AddItemToObject(object, "stages",
                          stages ? cJSON_Duplicate(stages, true) : cJSON_CreateArray());
    cJSON *variants = cJSON_AddArrayToObject(object, "variants");
    for (size_t i = 0; i < row->row->variant_count; i++)
        cJSON_AddItemToArray(variants, cJSON_Duplicate(row->row->variants[i], true));
    return object;
}

static void add_checks(cJSON *root, const Checks *checks) {
    static const char *const agreements[] = {"not compared", "same", "varies", "different"};
    cJSON_AddBoolToObject(root, "layer_ran", checks->layer_ran);
    cJSON_AddBoolToObject(root, "stopped", checks->stopped);
    cJSON_AddBoolToObject(root, "lacks_turns", checks->lacks_turns);
    add_string(root, "exit_status", agreements[checks->exit_status]);
    add_string(root, "output", agreements[checks->output]);
    add_string(root, "pictures", agreements[checks->pictures.agreement]);
    cJSON_AddNumberToObject(root, "same_pictures", (double)checks->pictures.same);
    cJSON_AddItemToObject(root, "warnings",
                          cJSON_CreateStringArray(checks->warnings, (int)checks->warning_count));
}

static void add_frames(cJSON *root, const Frames *frames) {
    cJSON *object = add_object_if(frames->were_shown, root, "frames");
    if (!object)
        return;
    add_measured(object, "hitch_ns", round(frames->hitch_ns));
    add_measured(object, "step_ns", frames->step_ns);
    for (Side side = SIDE_A; side < SIDE_COUNT; side++) {
        const Plot *plot = &frames->plots[side];
        cJSON *part = cJSON_AddObjectToObject(object, side == SIDE_A ? "a" : "b");
        cJSON_AddNumberToObject(part, "count", frames->count[side]);
        cJSON_AddNumberToObject(part, "hitches", frames->hitches[side]);
        cJSON_AddItemToObject(part, "longest_frame_ns",
                              cJSON_CreateDoubleArray(plot->longest_frame_ns, PLOT_STEPS));
        cJSON_AddItemToObject(part, "creation_ns",
                              cJSON_CreateDoubleArray(plot->creation_ns, PLOT_STEPS));
    }
}

static void add_times(cJSON *object, const Report *report) {
    for (MeasureId id = 0; id < MEASURE_COUNT; id++)
        add_estimate(object, report->measures[id].key, &report->measures[id].estimate);
    add_frames(object, &report->frames);
    add_measured(object, "hone_ns", round(report->hone_ns));
}

cJSON *report_totals_json(const Report *report) {
    cJSON *root = allocated(cJSON_CreateObject());
    cJSON_AddNumberToObject(root, "format", REPORT_FORMAT);
    add_string(root, "hone", hone_version());
    add_string(root, "conclusion", report_conclusion(report));
    add_string(root, "lead", measure_at(report, 0)->key);
    add_string(root, "command", report->title);
    add_string(root, "device", report->profile->device);
    add_string(root, "cache", string_member(report->profile->comparison, "cache"));
    add_string(root, "settings", string_member(report->profile->comparison, "settings"));
    cJSON_AddBoolToObject(root, "once", report->is_of_one_run);
    cJSON_AddNumberToObject(root, "a_runs", (double)report->runs[SIDE_A]);
    cJSON_AddNumberToObject(root, "b_runs", (double)report->runs[SIDE_B]);
    cJSON_AddNumberToObject(root, "confidence", CONFIDENCE);
    add_times(root, report);
    cJSON *later = add_object_if(report->later, root, "later");
    if (later)
        add_times(later, report->later);
    add_checks(root, &report->checks);
    add_string(root, "skip_shaders", report->skip_shaders);
    cJSON_AddItemToObject(root, "notes",
                          cJSON_CreateStringArray(report->notes, (int)report->note_count));
    cJSON_AddNumberToObject(root, "row_count", (double)report->row_count);
    return root;
}

/* In JSON these stand only inside a string. cJSON escapes the other control characters. */
char *escaped_json(char *printed) {
    Buffer json = {0};
    for (const char *at = as_utf8(allocated(printed)); *at; at++) {
        bool is_control = (unsigned char)at[0] == 0xc2 && (unsigned char)at[1] < 0xa0;
        if (is_control)
            at++; /* its second byte is its number */
        char escape[sizeof "\\u0000"];
        if (is_control || *at == '<' || *at == 0x7f)
            buffer_add(&json, escape,
                       (size_t)snprintf(escape, sizeof escape, "\\u%04x", (unsigned char)*at));
        else
            buffer_add(&json, at, 1);
    }
    free(printed);
    return json.data;
}

char *report_json(const Report *report) {
    cJSON *root = report_totals_json(report);
    cJSON *pipelines = cJSON_AddArrayToObject(root, "pipelines");
    for (size_t i = 0; i < report->row_count; i++)
        cJSON_AddItemToArray(pipelines, report_row_json(&report->rows[i]));
    char *json = escaped_json(cJSON_Print(root));
    cJSON_Delete(root);
    return json;
}
