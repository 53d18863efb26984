#include "expectations.h"

#include "assembly.h"
#include "support/files.h"
#include "support/options.h"
#include "tuning/guards.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool then(Outcome *outcome, const Line *directive, Message *found) {
    while (outcome->cursor < outcome->listing.count)
        if (line_matches(outcome->listing.lines[outcome->cursor++], directive->value))
            return true;
    set_message(found, "no such line");
    return false;
}

static bool expect(Outcome *outcome, const Line *directive, Message *found) {
    outcome->cursor = 0;
    return then(outcome, directive, found);
}

static bool has_count(size_t expected, size_t actual, Message *found) {
    set_message(found, "%zu", actual);
    return expected == actual;
}

static bool absent(Outcome *outcome, const Line *directive, Message *found) {
    return has_count(0, count_matches(&outcome->listing, directive->value), found);
}

static bool count(Outcome *outcome, const Line *directive, Message *found) {
    char *pattern;
    size_t expected = strtoul(directive->value, &pattern, 10);
    if (*pattern != ' ')
        die("`count` needs a number and a pattern");
    return has_count(expected, count_matches(&outcome->listing, pattern + 1), found);
}

static bool count_opcode(Outcome *outcome, const Line *directive, Message *found) {
    char *rest;
    size_t expected = strtoul(directive->value, &rest, 10), opcode = strtoul(rest, NULL, 10);
    return has_count(expected, spirv_count_opcode(outcome->module, opcode), found);
}

static bool has_store(const Listing *listing, const char *store, const char *pattern,
                      Message *found) {
    bool matched = false;
    set_message(found, "no store");
    for (size_t i = 0; i < listing->count && !matched; i++) {
        if (!line_matches(listing->lines[i], store))
            continue;
        char *expression = stored_expression(listing, listing->lines[i]);
        matched = fnmatch(pattern, expression, FNM_EXTMATCH) == 0;
        set_message(found, "%s", expression);
        free(expression);
    }
    return matched;
}

static bool stores(Outcome *outcome, const Line *directive, Message *found) {
    return has_store(&outcome->listing, "OpStore", directive->value, found);
}

static bool gives(Outcome *outcome, const Line *directive, Message *found) {
    char *store = format("OpStore %s%u", OUTPUT_PREFIX, directive->number);
    bool matched = has_store(&outcome->listing, store, directive->value, found);
    free(store);
    return matched;
}

static bool unchanged(Outcome *outcome, const Line *directive, Message *found) {
    (void)directive;
    set_message(found, "a rewritten module");
    return !outcome->output->words;
}

static bool at_most(Outcome *outcome, const Line *directive, Message *found) {
    size_t limit = strcmp(directive->value, "input") == 0 ? outcome->output->instructions_before
                                                          : strtoul(directive->value, NULL, 10);
    size_t actual = spirv_count_instructions(outcome->module);
    set_message(found, "%zu instructions, against %zu", actual, limit);
    return actual <= limit;
}

static bool fired(Outcome *outcome, const Line *directive, Message *found) {
    HoneOptions named = {0};
    set_passes(&named, directive->value);
    HonePassSet passes = outcome->output->fired_passes;
    set_message(found, "the set %#llx", (unsigned long long)passes);
    return (passes & named.enabled_passes) == named.enabled_passes &&
           !(passes & named.disabled_passes);
}

static bool decisive(Outcome *outcome, const Line *directive, Message *found) {
    uint64_t expected = 0;
    char *end;
    for (const char *at = directive->value;; at = end) {
        unsigned long offset = strtoul(at, &end, 10);
        if (end == at)
            break;
        expected |= UINT64_C(1) << (offset / 4 % HONE_MAX_PUSH_WORDS);
    }
    set_message(found, "the words %#llx", (unsigned long long)outcome->output->decisive_push_words);
    return expected == outcome->output->decisive_push_words;
}

static bool words(Outcome *outcome, const Line *directive, Message *found) {
    const HoneSurvey *survey = outcome->options->survey;
    char list[sizeof found->text] = "";
    for (const HoneUniformWord *it = survey->words; it < survey->words + survey->word_count; it++)
        snprintf(list + strlen(list), sizeof list - strlen(list), "%s%s%s", *list ? " " : "",
                 address_text(it->address).text, it->traits & HONE_WORD_DECISIVE ? "!" : "");
    set_message(found, "%s", *list ? list : "none");
    return strcmp(found->text, directive->value) == 0;
}

static bool worth(Outcome *outcome, const Line *directive, Message *found) {
    static const char *const names[] = {"nothing", "sooner", "faster"};
    set_message(found, "%s", names[outcome->output->worth]);
    return strcmp(found->text, directive->value) == 0;
}

static bool floats(Outcome *outcome, const Line *directive, Message *found) {
    set_message(found, "%s", outcome->output->has_free_floats ? "free" : "fixed");
    return strcmp(found->text, directive->value) == 0;
}

static bool refused(Outcome *outcome, const Line *directive, Message *found) {
    static const char *const names[] = {"success", "malformed",     "unsupported",
                                        "limit",   "out-of-memory", "argument"};
    char *answer = format("%s %s", names[outcome->result], outcome->output->reason);
    bool matched = outcome->result != HONE_SUCCESS && line_matches(answer, directive->value);
    set_message(found, "%s", answer);
    free(answer);
    return matched;
}

Expectation *expectation_named(const char *key) {
    static const struct {
        const char *key;
        Expectation *check;
    } table[] = {{"expect", expect}, {"then", then},           {"absent", absent},
                 {"count", count},   {"gives", gives},         {"count-opcode", count_opcode},
                 {"stores", stores}, {"unchanged", unchanged}, {"at-most", at_most},
                 {"fired", fired},   {"refused", refused},     {"decisive", decisive},
                 {"words", words},   {"worth", worth},         {"floats", floats}};
    for (size_t i = 0; i < COUNT_OF(table); i++)
        if (strcmp(table[i].key, key) == 0)
            return table[i].check;
    return NULL;
}
