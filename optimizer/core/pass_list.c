#include "core/pass_list.h"

#include <hone.h>
#include <string.h>

static const HonePass passes[PASS_COUNT] = {
#define PASS_ENTRY(id, name, level, description) {name, level, description},
    HONE_PASSES(PASS_ENTRY)
#undef PASS_ENTRY
};

const HonePass *hone_pass(size_t index) {
    return index < PASS_COUNT ? &passes[index] : NULL;
}

/* Not tolower: the host's locale must not decide what a name means. */
static bool spells(const char *text, size_t length, const char *name) {
    if (strlen(name) != length)
        return false;
    for (size_t i = 0; i < length; i++) {
        int lower = text[i] >= 'A' && text[i] <= 'Z' ? text[i] - 'A' + 'a' : text[i];
        if (lower != name[i])
            return false;
    }
    return true;
}

static HonePassSet find_pass(const char *text, size_t length) {
    for (size_t i = 0; i < PASS_COUNT; i++)
        if (spells(text, length, passes[i].name))
            return (HonePassSet)1 << i;
    return 0;
}

HonePassSet hone_pass_named(const char *name) {
    return find_pass(name, strlen(name));
}

static HonePassSet passes_of_level(const char *level) {
    HonePassSet set = 0;
    for (size_t i = 0; i < PASS_COUNT; i++)
        if (passes[i].level[0] == level[0])
            set |= (HonePassSet)1 << i;
    return set;
}

HonePassSet hone_in_place_passes(void) {
    return IN_PLACE_PASSES | FINISHING_PASSES;
}

HonePassSet hone_active_passes(const HoneOptions *options) {
    if (!options)
        return passes_of_level("safe");
    HonePassSet set = options->enabled_passes & (((HonePassSet)1 << PASS_COUNT) - 1);
    if (options->level != HONE_LEVEL_OFF)
        set |= passes_of_level("safe");
    if (options->level == HONE_LEVEL_FAST)
        set |= passes_of_level("fast");
    return set & ~options->disabled_passes;
}

const char *hone_select_passes(HoneOptions *options, const char *list) {
    static const char separators[] = ", \t";
    HonePassSet enabled = options->enabled_passes, disabled = options->disabled_passes;
    for (list += strspn(list, separators); *list; list += strspn(list, separators)) {
        size_t length = strcspn(list, separators);
        size_t sign = *list == '+' || *list == '-';
        HonePassSet pass = find_pass(list + sign, length - sign);
        if (!pass)
            return list;
        enabled = *list == '-' ? enabled & ~pass : enabled | pass;
        disabled = *list == '-' ? disabled | pass : disabled & ~pass;
        list += length;
    }
    options->enabled_passes = enabled;
    options->disabled_passes = disabled;
    return NULL;
}
