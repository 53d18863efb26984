#include "cli/report/skip_list.h"

#include <string.h>

static double change_in(const ReportRow *row) {
    const Estimate *measures[] = {&row->creation, &row->gpu};
    double change = 0;
    for (size_t i = 0; i < COUNT_OF(measures); i++)
        if (shows_change(measures[i]))
            change += measures[i]->median[SIDE_B] - measures[i]->median[SIDE_A];
    return change;
}

/* Where measures or launches disagree, the larger change decides. */
static Verdict verdict_of_row(const ReportRow *row) {
    double change = change_in(row) + (row->later ? change_in(row->later) : 0);
    if (change == 0)
        return VERDICT_NO_DIFFERENCE;
    return change > 0 ? VERDICT_SLOWER : VERDICT_FASTER;
}

/* The list is printed for pasting into a file or a shell. */
static bool is_hash(const char *hash) {
    return hash && *hash && !hash[strspn(hash, "0123456789abcdef")];
}

/* Adds the row's shaders that are not yet in `seen` to it, and to `list` if that is not NULL. */
static void collect_hashes(const Profile *profile, const Row *row, Table *seen, Buffer *list) {
    for (size_t i = 0; i < row->member_count; i++)
        collect_hashes(profile, &profile->rows[row->members[i]], seen, list);
    const cJSON *stage;
    cJSON_ArrayForEach (stage, array_member(row->pipeline, "stages")) {
        const char *hash = string_member(stage, "hash");
        if (!is_hash(hash) || table_get(seen, hash) != TABLE_ABSENT)
            continue;
        table_set(seen, hash, 0);
        if (list)
            buffer_add_item(list, hash);
    }
}

/* A shader that a faster pipeline also uses is not offered. */
const char *shaders_to_skip(const Profile *profile, const ReportRow *rows, size_t count) {
    Buffer list = {0};
    Table seen = {0};
    for (size_t i = 0; i < count; i++)
        if (verdict_of_row(&rows[i]) == VERDICT_FASTER)
            collect_hashes(profile, rows[i].row, &seen, NULL);
    for (size_t i = 0; i < count; i++)
        if (verdict_of_row(&rows[i]) == VERDICT_SLOWER)
            collect_hashes(profile, rows[i].row, &seen, &list);
    table_free(&seen);
    const char *skipped_already = string_member(profile->comparison, "skip_shaders");
    return list.data ? joined(skipped_already, ",", keep(list.data)) : NULL;
}
