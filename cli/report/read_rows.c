#include "cli/report/read_rows.h"

#include <string.h>

static size_t row_of_pipeline(const Line *line, double id) {
    char *key = key_in_process(line, id);
    size_t row = table_get(&line->profile->row_of_pipeline, key);
    free(key);
    return row;
}

/* Takes the key, which is from malloc. */
static size_t row_of_key(Profile *profile, char *key) {
    size_t row = table_get(&profile->row_of_key, key);
    if (row != TABLE_ABSENT) {
        free(key);
        return row;
    }
    table_set(&profile->row_of_key, key, profile->row_count);
    APPEND(profile->rows, profile->row_count)->key = key;
    return profile->row_count - 1;
}

static Cost *cost_in_run(Row *row, size_t run) {
    for (size_t i = row->cost_count; i-- > 0;)
        if (row->costs[i].run == run)
            return &row->costs[i];
    Cost *cost = APPEND(row->costs, row->cost_count);
    cost->run = run;
    return cost;
}

static Cost *module_cost(const Line *line, const char *hash) {
    Profile *profile = line->profile;
    char *key = allocated(os_format("%s %s", hash, line->process));
    size_t module = table_get(&profile->module_of_hash, key);
    if (module == TABLE_ABSENT) {
        module = profile->module_count;
        table_set(&profile->module_of_hash, key, module);
        APPEND(profile->modules, profile->module_count)->run = line->run;
    }
    free(key);
    return &profile->modules[module];
}

static void charge_creation(const Line *line, Cost *cost) {
    Run *run = &line->profile->runs[line->run];
    double hone_ns = number_member(line->record, "hone_ns");
    double driver_ns = number_member(line->record, "driver_ns");
    cost->hone_ns += hone_ns;
    cost->driver_ns += driver_ns;
    run->hone_ns += hone_ns;
    run->driver_ns += driver_ns;
}

bool read_module(Line *line) {
    const char *hash = string_member(line->record, "hash");
    if (hash)
        charge_creation(line, module_cost(line, hash));
    return hash;
}

/* Takes `list`, which is from malloc or NULL. */
static char *extended_key(char *list, const char *item) {
    char *longer = allocated(os_format("%s%s%s", list ? list : "", list ? "+" : "", item));
    free(list);
    return longer;
}

static char *key_of_pipeline(const cJSON *record) {
    if (string_member(record, "key"))
        return extended_key(NULL, string_member(record, "key"));
    char *key = NULL;
    const cJSON *stage;
    cJSON_ArrayForEach (stage, array_member(record, "stages"))
        if (string_member(stage, "hash"))
            key = extended_key(key, string_member(stage, "hash"));
    return key ? key : extended_key(NULL, "unknown");
}

bool read_pipeline(Line *line) {
    Profile *profile = line->profile;
    size_t index = row_of_key(profile, key_of_pipeline(line->record));
    char *key = key_in_process(line, number_member(line->record, "id"));
    table_set(&profile->row_of_pipeline, key, index);
    free(key);

    Row *row = &profile->rows[index];
    if (!row->pipeline || profile->runs[line->run].side == SIDE_B)
        keep_record(line, &row->pipeline);
    Run *run = &profile->runs[line->run];
    Creation *creation = APPEND(run->creations, run->pipeline_count);
    creation->end_ns = number_member(line->record, "at_ns");
    creation->length_ns =
        number_member(line->record, "hone_ns") + number_member(line->record, "driver_ns");
    Cost *cost = cost_in_run(row, line->run);
    charge_creation(line, cost);
    const cJSON *stage;
    cJSON_ArrayForEach (stage, array_member(line->record, "stages")) {
        if (!row->name)
            keep_string(stage, "name", &row->name);
        if (!string_member(stage, "hash"))
            continue;
        Cost *module = module_cost(line, string_member(stage, "hash"));
        cost->hone_ns += module->hone_ns;
        cost->driver_ns += module->driver_ns;
        module->hone_ns = module->driver_ns = 0;
    }
    return true;
}

static Row *row_named_in(const Line *line) {
    size_t row = row_of_pipeline(line, number_member(line->record, "pipeline"));
    return row == TABLE_ABSENT ? NULL : &line->profile->rows[row];
}

bool read_name(Line *line) {
    Row *row = row_named_in(line);
    if (row)
        keep_string(line->record, "name", &row->name);
    return row;
}

bool read_variant(Line *line) {
    Row *row = row_named_in(line);
    const cJSON *values = array_member(line->record, "values");
    if (!row || !values)
        return false;
    for (size_t i = 0; i < row->variant_count; i++) {
        if (cJSON_Compare(values, array_member(row->variants[i], "values"), true)) {
            keep_record(line, &row->variants[i]);
            return true;
        }
    }
    keep_record(line, APPEND(row->variants, row->variant_count));
    return true;
}

static int by_index(const void *a, const void *b) {
    size_t left = *(const size_t *)a, right = *(const size_t *)b;
    return (left > right) - (left < right);
}

/* Takes `members`, which is from malloc and not empty. */
static size_t row_of_group(Profile *profile, size_t *members, size_t count) {
    qsort(members, count, sizeof *members, by_index);
    size_t distinct = 0;
    unsigned long long sum = 0;
    for (size_t i = 0; i < count; i++) {
        if (distinct && members[i] == members[distinct - 1])
            continue;
        members[distinct++] = members[i];
        sum += content_hash(profile->rows[members[i]].key, strlen(profile->rows[members[i]].key));
    }
    char *key = allocated(distinct == 1 ? os_format("%s", profile->rows[members[0]].key)
                                        : os_format("group-%016llx", sum));
    size_t known_rows = profile->row_count, index = row_of_key(profile, key);
    if (index < known_rows) {
        free(members);
    } else {
        profile->rows[index].members = members;
        profile->rows[index].member_count = distinct;
    }
    return index;
}

static size_t row_of_work(const Line *line) {
    size_t *members = NULL, count = 0;
    const cJSON *id;
    cJSON_ArrayForEach (id, array_member(line->record, "pipelines")) {
        size_t member = row_of_pipeline(line, whole_number(id));
        if (member != TABLE_ABSENT)
            *APPEND(members, count) = member;
    }
    size_t index = count ? row_of_group(line->profile, members, count)
                         : row_of_key(line->profile, extended_key(NULL, "unknown"));
    Row *row = &line->profile->rows[index];
    if (!row->unit)
        keep_string(line->record, "unit", &row->unit);
    return index;
}

bool read_gpu(Line *line) {
    size_t row = row_of_work(line);
    Cost *cost = cost_in_run(&line->profile->rows[row], line->run);
    cost->gpu_ns += number_member(line->record, "gpu_ns");
    cost->gpu_count += number_member(line->record, "count");
    return true;
}

static bool read_batches(const cJSON *batches, Turns *turns) {
    const cJSON *batch;
    cJSON_ArrayForEach (batch, batches) {
        if (turns->batch_count == MAX_BATCHES || !cJSON_IsArray(batch) ||
            cJSON_GetArraySize(batch) != SIDE_COUNT)
            return false;
        for (Side side = SIDE_A; side < SIDE_COUNT; side++)
            turns->ns[side][turns->batch_count] = whole_number(cJSON_GetArrayItem(batch, side));
        turns->batch_count++;
    }
    return batches;
}

static Scope scope_named(const char *name) {
    static const char *const names[] = {"pipelines", "all_work", "frame_work", "frame_time"};
    Scope scope = 0;
    while (scope < SCOPE_COUNT && !same_text(name, names[scope]))
        scope++;
    return scope;
}

bool read_turns(Line *line) {
    Profile *profile = line->profile;
    const cJSON *record = line->record;
    Turns turns = {.scope = scope_named(string_member(record, "of")),
                   .count = number_member(record, "count"),
                   .gpu_ns = number_member(record, "gpu_ns"),
                   .fixed_ns = number_member(record, "fixed_ns"),
                   .pairs = number_member(record, "pairs"),
                   .runs = number_member(record, "runs")};
    if (!read_batches(array_member(record, "batches"), &turns))
        return false;
    if (turns.scope == SCOPE_PIPELINES)
        turns.row = row_of_work(line);
    char *key = key_in_process(line, number_member(record, "id"));
    if (table_get(&profile->turns_of_id, key) == TABLE_ABSENT) {
        table_set(&profile->turns_of_id, key, profile->turns_count);
        APPEND(profile->turns, profile->turns_count)->scope = turns.scope;
    }
    profile->turns[table_get(&profile->turns_of_id, key)] = turns;
    free(key);
    return true;
}
