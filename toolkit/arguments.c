#include "toolkit/arguments.h"

#include "settings/settings.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void print_version(void) {
    printf("hone %s\n", hone_version());
}

static const char *invocation_of(const Command *command) {
    return text("hone%c%s", command->stands_alone ? '-' : ' ', command->name);
}

noreturn void bad_usage(const Arguments *arguments, const char *format, ...) {
    va_list values;
    va_start(values, format);
    const char *mistake = keep(os_vformat(format, values));
    va_end(values);
    const Command *command = arguments->command;
    fail(STATUS_USAGE, "%s\nusage: %s %s\nTry `%s --help`.", mistake, invocation_of(command),
         command->usage, invocation_of(command));
}

static char *with_dashes(char *name) {
    for (char *letter = name; (letter = strchr(letter, '_'));)
        *letter = '-';
    return name;
}

static Option option_of_setting(const SettingInfo *setting) {
    static const char *const values[] = {[SETTING_TYPE_CHOICE] = "WORD",
                                         [SETTING_TYPE_LIST] = "LIST",
                                         [SETTING_TYPE_FILE] = "FILE",
                                         [SETTING_TYPE_FOLDER] = "FOLDER"};
    const char *help = setting->description;
    if (*setting->choices)
        help = text("%s One of %s.", help, setting->choices);
    if (*setting->default_value)
        help = text("%s Default: %s.", help, setting->default_value);
    return (Option){with_dashes(text("%s", setting->key)), values[setting->type], help, 0};
}

static void print_option(Option option, bool is_setting) {
    const char *value = is_setting ? "[=BOOL]" : "";
    const char *spelling = text("%s--%s%s", option.letter ? text("-%c, ", option.letter) : "",
                                option.name, option.value ? text(" %s", option.value) : value);
    printf("  %-22s %s\n", spelling, option.help);
}

static void print_help(const Command *command) {
    printf("usage: %s %s\n\n%s\n", invocation_of(command), command->usage, command->details);
    if (command->options)
        puts("\nOptions:");
    for (const Option *option = command->options; option && option->name; option++)
        print_option(*option, false);
    if (command->takes_settings)
        puts("\nSettings, which win over the environment and the settings file:");
    for (SettingId id = 0; command->takes_settings && id < SETTING_COUNT; id++)
        print_option(option_of_setting(&setting_table[id]), true);
}

static bool is_spelled(const Option *option, const char *word) {
    return word[1] == '-' ? same_text(option->name, word + 2)
                          : word[1] == option->letter && !word[2];
}

static bool is_flag_value(const char *word) {
    return same_text(word, "true") || same_text(word, "false");
}

/* Returns the number of words used. A setting is recorded under its key. */
static size_t parse_option(Arguments *arguments, char **words) {
    const Command *command = arguments->command;
    const char *equals = strchr(words[0], '=');
    const char *word = with_dashes(text("%.*s", (int)strcspn(words[0], "="), words[0]));
    Option found = {0};
    bool is_setting = false;
    for (const Option *option = command->options; option && option->name; option++)
        if (is_spelled(option, word))
            found = *option;
    for (SettingId id = 0; command->takes_settings && !found.name && id < SETTING_COUNT; id++) {
        Option option = option_of_setting(&setting_table[id]);
        is_setting = is_spelled(&option, word);
        if (is_setting)
            found = (Option){.name = setting_table[id].key, .value = option.value};
    }
    if (!found.name)
        bad_usage(arguments, "unknown option %s", word);
    if (equals && !found.value && !is_setting)
        bad_usage(arguments, "%s takes no value", word);
    bool takes_next = !equals && (found.value || (is_setting && is_flag_value(words[1])));
    if (takes_next && (!words[1] || same_text(words[1], "--")))
        bad_usage(arguments, "%s needs a value", word);
    const char *value = takes_next ? words[1] : "true";
    arguments->options[arguments->option_count++] =
        (Given){found.name, equals ? equals + 1 : value};
    return takes_next ? 2 : 1;
}

static void answer_common_option(const Command *command, const char *word) {
    if (same_text(word, "--help") || same_text(word, "-h"))
        print_help(command);
    else if (same_text(word, "--version"))
        print_version();
    else
        return;
    exit(STATUS_DONE);
}

Arguments parse_arguments(const Command *command, char **words) {
    size_t count = 0;
    while (words[count])
        count++;
    Arguments arguments = {.command = command,
                           .options = keep(calloc(count + 1, sizeof(Given))),
                           .operands = keep(calloc(count + 1, sizeof(char *)))};
    for (bool options_ended = false; *words;) {
        if (options_ended || words[0][0] != '-' || !words[0][1]) {
            arguments.operands[arguments.operand_count++] = *words++;
            options_ended |= command->takes_program;
        } else if (same_text(*words, "--")) {
            options_ended = true;
            words++;
        } else {
            answer_common_option(command, *words);
            words += parse_option(&arguments, words);
        }
    }
    if (arguments.operand_count < command->min_operands)
        bad_usage(&arguments, "no %s given", command->takes_program ? "program" : "input");
    if (arguments.operand_count > command->max_operands)
        bad_usage(&arguments, "unexpected argument '%s'",
                  arguments.operands[command->max_operands]);
    return arguments;
}

const char *option_value(const Arguments *arguments, const char *name) {
    for (size_t i = arguments->option_count; i-- > 0;)
        if (same_text(arguments->options[i].name, name))
            return arguments->options[i].value;
    return NULL;
}

double option_number(const Arguments *arguments, const char *name, double least, double most,
                     double fallback) {
    const char *value = option_value(arguments, name);
    if (!value)
        return fallback;
    char *end;
    double number = strtod(value, &end);
    if (end == value || *end || !(number >= least && number <= most))
        bad_usage(arguments, "--%s cannot be '%s' (expected a number from %g to %g)", name, value,
                  least, most);
    return number;
}

size_t option_count(const Arguments *arguments, const char *name, size_t least, size_t most,
                    size_t fallback) {
    double number = option_number(arguments, name, (double)least, (double)most, (double)fallback);
    if (number != floor(number))
        bad_usage(arguments, "--%s needs a whole number", name);
    return (size_t)number;
}

uint64_t option_time_limit_ns(const Arguments *arguments) {
    return (uint64_t)(option_number(arguments, "seconds", 0.001, 100000, 0) * 1e9);
}
