#include "cli/report/members.h"

#include "toolkit/support.h"

/* Far above any real time or count, and low enough that sums stay finite. */
static const double largest_number = 1e19;

const char *string_member(const cJSON *record, const char *name) {
    return cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(record, name));
}

double whole_number(const cJSON *item) {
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

Side side_named_in(const cJSON *record) {
    return same_text(string_member(record, "side"), "a") ? SIDE_A : SIDE_B;
}

bool has_false_number(const cJSON *record) {
    const cJSON *member;
    cJSON_ArrayForEach (member, record) {
        bool is_amount = ends_with(member->string, "_ns") || same_text(member->string, "count");
        double value = cJSON_GetNumberValue(member);
        if (is_amount && !(value >= 0 && value <= largest_number))
            return true;
    }
    return false;
}
