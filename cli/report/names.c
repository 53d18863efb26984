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

static const char *name_of_pipeline(const Row *row) {
    if (row->name && *row->name)
        return row->name;
    Parts places = {0}, kinds = {0};
    const cJSON *stage, *previous = NULL;
    bool has_file = false;
    cJSON_ArrayForEach (stage, array_member(row->pipeline, "stages")) {
        add_part(&places, place_in_source(stage, previous));
        add_part(&kinds, string_member(stage, "entry") ? string_member(stage, "stage") : NULL);
        has_file |= string_member(stage, "source") != NULL;
        previous = stage;
    }
    double size = instructions_of(row, "instructions_before");
    const char *name = whole_of(places.count ? places : kinds);
    if (!name)
        return row->key;
    if (has_file)
        return name;
    /* A shader compiler may give all of its entry points one name. */
    return size > 0 ? text("%s, %.0f instructions", name, size) : text("%s %s", name, row->key);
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
