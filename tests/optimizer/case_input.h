/* What a case gives to Hone: a module and options. */
#ifndef TESTS_OPTIMIZER_CASE_INPUT_H
#define TESTS_OPTIMIZER_CASE_INPUT_H

#include "case_file.h"
#include "support/glsl.h"

#include "tuning/guards.h"

#define MAX_SPEC_VALUES 32

/* `options` points into the rest. */
typedef struct Settings {
    HoneOptions options;
    HoneSpecValue spec_values[MAX_SPEC_VALUES];
    uint32_t push_words[HONE_MAX_PUSH_WORDS];
    Guards guards;
    HoneGuard guard_views[HONE_MAX_GUARDS];
    HoneSurvey survey;
} Settings;

void read_settings(const Case *test, Settings *settings);

DebugInfo debug_info_of(const Case *test);
Spirv build_input(const Case *test, DebugInfo debug_info, Message *error);

#endif
