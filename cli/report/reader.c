#include "cli/report/reader.h"

#include "cli/report/read_rows.h"
#include "cli/report/read_runs.h"
#include "settings/text.h"

#include <string.h>

/* Far above any record, and keeps a file that is no profile from filling the memory. */
enum {
    MAX_LINE_LENGTH = 64 << 20
};

static const struct {
    const char *type;
    bool (*read)(Line *line);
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
               {"turns", read_turns, true},
               {"frames", read_frames, true},
               {"variant", read_variant, true}};

/* False if it is damaged. A type from a later release is not. */
static bool read_record(Line *line) {
    const char *type = string_member(line->record, "type");
    line->process = string_member(line->record, "process");
    if (!type || !line->process)
        return false;
    line->run = table_get(&line->profile->run_of_process, line->process);
    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        if (!same_text(type, readers[i].type))
            continue;
        if (readers[i].follows_process && line->run == TABLE_ABSENT)
            return false;
        return readers[i].read(line) && !has_false_number(line->record);
    }
    return true;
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

/* Takes the record. */
static bool read_into_launch(Profile *profile, cJSON *record) {
    bool is_later = is_of_later_launch(profile, record);
    if (is_later && !profile->later)
        profile->later = allocated(calloc(1, sizeof *profile->later));
    Line line = {.profile = is_later ? profile->later : profile, .record = record};
    bool is_whole = read_record(&line);
    if (!line.is_kept)
        cJSON_Delete(record);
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
        if (!cJSON_IsObject(record))
            next = next_object(rest.start + 1, end);
        is_damaged |= !read_into_launch(profile, record);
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
