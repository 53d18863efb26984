#include "cli/report/names.h"

#include <string.h>

enum {
    MOST_PARTS = 3
};

/* One module may serve several stages. Its variants are separate code. */
double instructions_of(const Row *row, const char *member) {
    const char *identity = same_text(member, "instructions_after") ? "variant" : "hash";
    Table seen = {0};
    double sum = 0;
    const cJSON *stage;
    cJSON_ArrayForEach (stage, array_member(row->pipeline, "stages")) {
        const char *code = string_member(stage, string_member(stage, identity) ? identity : "hash");
        if (code && table_get(&seen, code) == TABLE_ABSENT) {
            table_set(&seen, code, 0);
            sum += number_member(stage, member);
        }
    }
    table_free(&seen);
    return sum;
}

typedef struct Parts {
    const char *text;
    size_t count;
} Parts;

static void add_part(Parts *parts, const char *part) {
    if (part && parts->count++ < MOST_PARTS)
        parts->text = joined(parts->text, " + ", part);
}

static const char *whole_of(Parts parts) {
    return parts.count > MOST_PARTS ? text("%s + %zu more", parts.text, parts.count - MOST_PARTS)
                                    : parts.text;
}

/* "blur.hlsl", "blur.hlsl:horizontal" or "horizontal"; or NULL. */
static const char *place_in_source(const cJSON *stage, const cJSON *previous) {
    const char *file = string_member(stage, "source"), *entry = string_member(stage, "entry");
    if (same_text(file, string_member(previous, "source")))
        file = NULL;
    return entry && !same_text(entry, "main") ? joined(file, ":", entry) : file;
}

/* A shader compiler may give all of its entry points one name, so the hash's start is added. */
static const char *place_with_hash(const cJSON *stage) {
    const char *place = place_in_source(stage, NULL), *hash = string_member(stage, "hash");
    if (!place)
        place = string_member(stage, "stage");
    return hash ? joined(place, " ", text("%.8s", hash)) : NULL;
}

static bool has_label(const Row *row) {
    return row->name && *row->name;
}

static const char *name_of_pipeline(const Row *row) {
    if (has_label(row))
        return row->name;
    Parts places = {0}, hashes = {0};
    const cJSON *stage, *previous = NULL;
    bool has_file = false;
    cJSON_ArrayForEach (stage, array_member(row->pipeline, "stages")) {
        add_part(&places, place_in_source(stage, previous));
        add_part(&hashes, place_with_hash(stage));
        has_file |= string_member(stage, "source") != NULL;
        previous = stage;
    }
    if (has_file)
        return whole_of(places);
    return hashes.count ? whole_of(hashes) : row->key;
}

const char *name_of_row(const Profile *profile, const Row *row) {
    if (!row->member_count)
        return name_of_pipeline(row);
    Parts members = {0};
    for (size_t i = 0; i < row->member_count && i < MOST_PARTS; i++) {
        const char *name = name_of_pipeline(&profile->rows[row->members[i]]);
        add_part(&members, strpbrk(name, "+,") ? text("(%s)", name) : name);
    }
    members.count = row->member_count;
    return whole_of(members);
}

bool lacks_dawn_labels(const Profile *profile) {
    bool is_from_dawn = false;
    for (size_t i = 0; i < profile->row_count; i++) {
        const Row *row = &profile->rows[i];
        const cJSON *stage = cJSON_GetArrayItem(array_member(row->pipeline, "stages"), 0);
        if (!same_text(string_member(stage, "entry"), "dawn_entry_point"))
            continue;
        if (has_label(row))
            return false;
        is_from_dawn = true;
    }
    return is_from_dawn;
}
