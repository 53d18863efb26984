#include "cli/report/read_runs.h"

bool read_frames(Line *line) {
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

bool read_picture(Line *line) {
    Profile *profile = line->profile;
    const char *hash = string_member(line->record, "hash");
    bool has_side = string_member(line->record, "side");
    if (!hash || (!has_side && line->run == TABLE_ABSENT))
        return false;
    Picture *picture = APPEND(profile->pictures, profile->picture_count);
    picture->side = has_side ? side_named_in(line->record) : profile->runs[line->run].side;
    picture->window = number_member(line->record, "window");
    picture->frame = number_member(line->record, "frame");
    picture->hash = strtoull(hash, NULL, 16);
    return true;
}

bool read_device(Line *line) {
    keep_string(line->record, "name", &line->profile->device);
    line->profile->is_software = flag_member(line->record, "software");
    return true;
}

bool read_process(Line *line) {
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

bool read_comparison(Line *line) {
    line->profile->too_new |= number_member(line->record, "format") > FORMAT_WITH_LATER_LAUNCHES;
    keep_record(line, &line->profile->comparison);
    return true;
}

bool read_ending(Line *line) {
    keep_record(line, &line->profile->ending);
    return true;
}

bool read_run(Line *line) {
    Run *run = APPEND(line->profile->runs, line->profile->run_count);
    run->side = side_named_in(line->record);
    keep_record(line, &run->record);
    line->profile->inside_run = true;
    return true;
}

bool read_recheck(Line *line) {
    keep_record(line, APPEND(line->profile->rechecks, line->profile->recheck_count));
    return true;
}
