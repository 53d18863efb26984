#include "cli/report/profile.h"

#include <stdlib.h>

static void free_row(Row *row) {
    for (size_t i = 0; i < row->variant_count; i++)
        cJSON_Delete(row->variants[i]);
    cJSON_Delete(row->pipeline);
    free(row->key);
    free(row->name);
    free(row->unit);
    free(row->members);
    free(row->costs);
    free(row->variants);
}

void profile_free(Profile *profile) {
    if (profile->later) {
        profile->later->comparison = profile->later->ending = NULL;
        profile_free(profile->later);
        free(profile->later);
    }
    for (size_t i = 0; i < profile->recheck_count; i++)
        cJSON_Delete(profile->rechecks[i]);
    free(profile->rechecks);
    for (size_t i = 0; i < profile->row_count; i++)
        free_row(&profile->rows[i]);
    for (size_t i = 0; i < profile->run_count; i++) {
        cJSON_Delete(profile->runs[i].record);
        free(profile->runs[i].creations);
    }
    for (size_t i = 0; i < profile->window_count; i++)
        free(profile->windows[i].frame_ns);
    free(profile->windows);
    free(profile->turns);
    free(profile->pictures);
    free(profile->rows);
    free(profile->runs);
    free(profile->modules);
    free(profile->program);
    free(profile->device);
    free(profile->line.data);
    cJSON_Delete(profile->comparison);
    cJSON_Delete(profile->ending);
    table_free(&profile->window_of_number);
    table_free(&profile->turns_of_id);
    table_free(&profile->run_of_process);
    table_free(&profile->row_of_key);
    table_free(&profile->row_of_pipeline);
    table_free(&profile->module_of_hash);
    *profile = (Profile){0};
}
