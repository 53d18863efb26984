#include "cli/report/profile.h"

#include "settings/text.h"

#include <stdlib.h>
#include <string.h>

/* Far above any record, and keeps a file that is no profile from filling the memory. */
enum {
    MAX_LINE_LENGTH = 64 << 20
};

/* Far above any real time or count, and low enough that sums stay finite. */
static const double largest_number = 1e19;

const char *string_member(const cJSON *record, const char *name) {
    return cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(record, name));
}

static double whole_number(const cJSON *item) {
    double number = cJSON_GetNumberValue(item);
    return number >= 1 && number <= largest_number ? number : 0;
}

double number_member(const cJSON *record, const char *name) {
    return whole_number(cJSON_GetObjectItemCaseSensitive(record, name));
}

bool flag_member(const cJSON *record, const char *name) {
    return cJSON_IsTrue(cJSON_GetObjectItemCaseSensitive(record, name));
}

const cJSON *array_member(const cJSON *record, const char *name) {
    const cJSON *member = cJSON_GetObjectItemCaseSensitive(record, name);
    return cJSON_IsArray(member) ? member : NULL;
}

/* One record being read. */
typedef struct Line {
    Profile *profile;
    cJSON *record;
    const char *process;
    size_t run;
    bool *is_kept;
} Line;

static void keep_record(const Line *line, cJSON **place) {
    cJSON_Delete(*place);
    *place = line->record;
    *line->is_kept = true;
}

static void keep_string(const cJSON *record, const char *name, char **place) {
    const char *value = string_member(record, name);
    free(*place);
    *place = value ? allocated(os_format("%s", value)) : NULL;
}

static char *key_in_process(const Line *line, double id) {
    return allocated(os_format("%.0f %s", id, line->process));
}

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

static bool read_module(const Line *line) {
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

static bool read_pipeline(const Line *line) {
    Profile *profile = line->profile;
    size_t index = row_of_key(profile, key_of_pipeline(line->record));
    char *key = key_in_process(line, number_member(line->record, "id"));
    table_set(&profile->row_of_pipeline, key, index);
    free(key);

    Row *row = &profile->rows[index];
    if (!row->pipeline || profile->runs[line->run].side == SIDE_B)
        keep_record(line, &row->pipeline);
    Run *run = &profile->runs[line->run];
    *APPEND(run->creations, run->pipeline_count) = (Creation){
        number_member(line->record, "at_ns"),
        number_member(line->record, "hone_ns") + number_member(line->record, "driver_ns")};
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

static bool read_name(const Line *line) {
    Row *row = row_named_in(line);
    if (row)
        keep_string(line->record, "name", &row->name);
    return row;
}

static bool read_variant(const Line *line) {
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

static bool read_gpu(const Line *line) {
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
    Cost *cost = cost_in_run(row, line->run);
    cost->gpu_ns += number_member(line->record, "gpu_ns");
    cost->gpu_count += number_member(line->record, "count");
    return true;
}

static bool read_frames(const Line *line) {
    Profile *profile = line->profile;
    char *key = key_in_process(line, number_member(line->record, "window"));
    if (table_get(&profile->window_of_number, key) == TABLE_ABSENT) {
        table_set(&profile->window_of_number, key, profile->window_count);
        *APPEND(profile->windows, profile->window_count) =
            (Window){.start_ns = number_member(line->record, "at_ns"), .run = line->run};
    }
    Window *window = &profile->windows[table_get(&profile->window_of_number, key)];
    free(key);
    bool is_whole = array_member(line->record, "durations");
    const cJSON *duration;
    cJSON_ArrayForEach (duration, array_member(line->record, "durations")) {
        is_whole &= cJSON_GetNumberValue(duration) >= 0;
        if (whole_number(duration) > 0)
            *APPEND(window->frame_ns, window->frame_count) = whole_number(duration);
    }
    return is_whole;
}

Side side_named_in(const cJSON *record) {
    return same_text(string_member(record, "side"), "a") ? SIDE_A : SIDE_B;
}

static bool read_picture(const Line *line) {
    Profile *profile = line->profile;
    const char *hash = string_member(line->record, "hash");
    bool has_side = string_member(line->record, "side");
    if (!hash || (!has_side && line->run == TABLE_ABSENT))
        return false;
    *APPEND(profile->pictures, profile->picture_count) =
        (Picture){has_side ? side_named_in(line->record) : profile->runs[line->run].side,
                  number_member(line->record, "window"), number_member(line->record, "frame"),
                  strtoull(hash, NULL, 16)};
    return true;
}

static bool read_device(const Line *line) {
    keep_string(line->record, "name", &line->profile->device);
    line->profile->is_software = flag_member(line->record, "software");
    return true;
}

static bool read_process(const Line *line) {
    Profile *profile = line->profile;
    if (number_member(line->record, "format") > PROFILE_FORMAT) {
        profile->too_new = true;
        return true;
    }
    keep_string(line->record, "program", &profile->program);
    if (!profile->inside_run && line->run == TABLE_ABSENT) {
        bool off = same_text(string_member(line->record, "level"), "off");
        APPEND(profile->runs, profile->run_count)->side = off ? SIDE_A : SIDE_B;
    }
    if (profile->inside_run || line->run == TABLE_ABSENT) {
        Run *run = &profile->runs[profile->run_count - 1];
        if (!run->layer_ran)
            run->start_ns = number_member(line->record, "at_ns");
        run->layer_ran = true;
        table_set(&profile->run_of_process, line->process, profile->run_count - 1);
    }
    return true;
}

static bool read_comparison(const Line *line) {
    line->profile->too_new |= number_member(line->record, "format") > FORMAT_WITH_LATER_LAUNCHES;
    keep_record(line, &line->profile->comparison);
    return true;
}

static bool read_ending(const Line *line) {
    keep_record(line, &line->profile->ending);
    return true;
}

static bool read_run(const Line *line) {
    Run *run = APPEND(line->profile->runs, line->profile->run_count);
    run->side = side_named_in(line->record);
    keep_record(line, &run->record);
    line->profile->inside_run = true;
    return true;
}

static bool read_recheck(const Line *line) {
    keep_record(line, APPEND(line->profile->rechecks, line->profile->recheck_count));
    return true;
}

static const struct {
    const char *type;
    bool (*read)(const Line *line);
    bool follows_process;
} readers[] = {{"comparison", read_comparison, false},
               {"run", read_run, false},
               {"recheck", read_recheck, false},
               {"ending", read_ending, false},
               {"picture", read_picture, false},
               {"process", read_process, false},
               {"device", read_device, true},
               {"module", read_module, true},
               {"pipeline", read_pipeline, true},
               {"name", read_name, true},
               {"gpu", read_gpu, true},
               {"frames", read_frames, true},
               {"variant", read_variant, true}};

/* Such a member would count as 0 without a word. */
static bool has_false_number(const cJSON *record) {
    const cJSON *member;
    cJSON_ArrayForEach (member, record)
        if ((ends_with(member->string, "_ns") || same_text(member->string, "count")) &&
            !(cJSON_IsNumber(member) && member->valuedouble >= 0 &&
              member->valuedouble <= largest_number))
            return true;
    return false;
}

/* False if it is damaged. A type from a later release is not, but a misspelled one is. */
static bool read_record(Profile *profile, cJSON *record, bool *is_kept) {
    const char *type = string_member(record, "type"), *process = string_member(record, "process");
    if (!type || !process)
        return false;
    Line line = {profile, record, process, table_get(&profile->run_of_process, process), is_kept};
    bool is_misspelled = false;
    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        if (same_text(type, readers[i].type))
            return (line.run != TABLE_ABSENT || !readers[i].follows_process) &&
                   readers[i].read(&line) && !has_false_number(record);
        is_misspelled |= text_resembles(text_trim(text_of(type)), readers[i].type);
    }
    return !is_misspelled;
}

/* What the layer wrote belongs to the launch of the `run` record before it. */
static bool is_of_later_launch(Profile *profile, const cJSON *record) {
    const char *type = string_member(record, "type");
    bool says_so = same_text(string_member(record, "launch"), "later");
    if (same_text(type, "recheck"))
        return says_so;
    if (same_text(type, "run"))
        profile->inside_later_run = says_so;
    if (same_text(type, "comparison") || same_text(type, "ending"))
        profile->inside_later_run = false;
    return profile->inside_later_run;
}

static bool read_into_launch(Profile *profile, cJSON *record, bool *is_kept) {
    bool is_later = is_of_later_launch(profile, record);
    if (is_later && !profile->later)
        profile->later = allocated(calloc(1, sizeof *profile->later));
    bool is_whole = read_record(is_later ? profile->later : profile, record, is_kept);
    if (profile->later) {
        profile->later->comparison = profile->comparison;
        profile->later->ending = profile->ending;
        profile->too_new |= profile->later->too_new;
    }
    return is_whole;
}

static const char *next_object(const char *at, const char *end) {
    while (at < end && !(at[0] == '{' && at[1] == '"'))
        at++;
    return at;
}

/* The next process appends straight after a record that was cut short, so the rest of a damaged
 * line is searched for records. */
static void read_line(Profile *profile) {
    if (!profile->line.size)
        return;
    Text rest = text_trim((Text){profile->line.data, profile->line.size});
    const char *end = rest.start + rest.length;
    bool is_damaged = false;
    while (rest.length > 0) {
        const char *next;
        cJSON *record = cJSON_ParseWithLengthOpts(rest.start, rest.length, &next, false);
        bool is_kept = false;
        is_damaged |= !read_into_launch(profile, record, &is_kept);
        if (!cJSON_IsObject(record))
            next = next_object(rest.start + 1, end);
        if (!is_kept)
            cJSON_Delete(record);
        rest = text_trim((Text){next, (size_t)(end - next)});
    }
    profile->damaged_lines += is_damaged;
    profile->line.size = 0;
}

void profile_feed(Profile *profile, const char *data, size_t size) {
    for (size_t at = 0; at < size;) {
        const char *end = memchr(data + at, '\n', size - at);
        size_t length = end ? (size_t)(end - data) - at : size - at;
        buffer_add(&profile->line, data + at, length);
        if (end || profile->line.size > MAX_LINE_LENGTH)
            read_line(profile);
        at += length + 1;
    }
}

void profile_end_file(Profile *profile) {
    read_line(profile);
    profile->inside_run = profile->inside_later_run = false;
}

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
    table_free(&profile->run_of_process);
    table_free(&profile->row_of_key);
    table_free(&profile->row_of_pipeline);
    table_free(&profile->module_of_hash);
    *profile = (Profile){0};
}
