#include "cli/modules/request.h"

#include "cli/launch/launch.h"
#include "cli/modules/scalar.h"
#include "tuning/guards.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Splits NUMBER=VALUE, and returns the value. */
static const char *split_assignment(const Arguments *arguments, Given given, uint32_t *number) {
    const char *equals = strchr(given.value, '=');
    uint64_t bits;
    if (!equals || !equals[1] ||
        !parse_scalar(text("%.*s", (int)(equals - given.value), given.value), HONE_SCALAR_UNSIGNED,
                      32, &bits))
        bad_usage(arguments, "--%s cannot be '%s' (expected NUMBER=VALUE)", given.name,
                  given.value);
    *number = (uint32_t)bits;
    return equals + 1;
}

static SpecRequest parse_spec(const Arguments *arguments, Given given) {
    SpecRequest spec = {0};
    spec.value = split_assignment(arguments, given, &spec.id);
    uint64_t bits;
    if (!parse_scalar(spec.value, HONE_SCALAR_BOOL, 32, &bits) &&
        !parse_scalar(spec.value, HONE_SCALAR_FLOAT, 64, &bits))
        bad_usage(arguments, "--spec %s: expected a number, true or false", given.value);
    return spec;
}

/* Returns the word's bit. */
static uint64_t parse_push(const Arguments *arguments, Given given, uint32_t *words) {
    uint32_t offset;
    const char *value = split_assignment(arguments, given, &offset);
    if (offset % 4 || offset / 4 >= HONE_MAX_PUSH_WORDS)
        bad_usage(arguments, "--push %s: the offset must be a multiple of 4 below %u", given.value,
                  4 * HONE_MAX_PUSH_WORDS);
    uint64_t bits;
    if (!parse_scalar(value, *value == '-' ? HONE_SCALAR_SIGNED : HONE_SCALAR_UNSIGNED, 32, &bits))
        bad_usage(arguments, "--push %s: the value must be a 32-bit integer", given.value);
    words[offset / 4] = (uint32_t)bits;
    return (uint64_t)1 << offset / 4;
}

static void parse_guard(const Arguments *arguments, Given given, Guards *guards) {
    const char *mistake = guards_read(guards, text_of(given.value));
    if (mistake)
        bad_usage(arguments, "--guard %s: %s", given.value, mistake);
}

OptRequest parse_opt_request(const Arguments *arguments) {
    uint32_t *push_words = keep(calloc(HONE_MAX_PUSH_WORDS, sizeof *push_words));
    OptRequest request = {settings_options(given_settings(arguments)),
                          keep(calloc(arguments->option_count + 1, sizeof(SpecRequest))), 0};
    request.options.specialize = option_value(arguments, "specialize") != NULL;
    request.options.entry_point = option_value(arguments, "entry");
    request.options.find_decisive_push_words = option_value(arguments, "stats") != NULL;
    request.options.find_worth = request.options.find_decisive_push_words;
    request.options.push_words = push_words;
    Guards *guards = keep(calloc(1, sizeof *guards));
    for (size_t i = 0; i < arguments->option_count; i++) {
        Given given = arguments->options[i];
        if (same_text(given.name, "spec"))
            request.specs[request.spec_count++] = parse_spec(arguments, given);
        if (same_text(given.name, "push"))
            request.options.baked_push_words |= parse_push(arguments, given, push_words);
        if (same_text(given.name, "guard"))
            parse_guard(arguments, given, guards);
    }
    guards_lend(guards, keep(calloc(HONE_MAX_GUARDS, sizeof(HoneGuard))), &request.options);
    if (guards->count || option_value(arguments, "words"))
        request.options.survey = keep(calloc(1, sizeof(HoneSurvey)));
    request.options.specialize |= request.spec_count > 0;
    return request;
}

/* Constants that share an id share its bits. A value is read as the type of highest rank that can
 * hold it: integers come before floats, those before booleans, and wider types first. */
static uint32_t rank_of(const HoneSpecConstant *constant) {
    if (constant->kind == HONE_SCALAR_BOOL)
        return 0;
    return constant->width + (constant->kind == HONE_SCALAR_FLOAT ? 0 : 64);
}

typedef struct Reading {
    const HoneSpecConstant *constant; /* NULL if none has the id */
    bool fits;
    uint64_t bits;
} Reading;

static Reading read_spec(const HoneInterface *interface, const SpecRequest *spec) {
    Reading best = {0};
    for (size_t i = 0; i < interface->spec_constant_count; i++) {
        Reading own = {.constant = &interface->spec_constants[i]};
        if (own.constant->id != spec->id)
            continue;
        own.fits = parse_scalar(spec->value, own.constant->kind, own.constant->width, &own.bits);
        if (!best.constant || own.fits > best.fits ||
            (own.fits == best.fits && rank_of(own.constant) > rank_of(best.constant)))
            best = own;
    }
    return best;
}

HoneResult optimize_as_requested(OptRequest *request, const uint32_t *words, size_t word_count,
                                 HoneOutput *output) {
    /* If the module cannot be inspected, hone_optimize will say why. */
    HoneInterface interface = {0};
    if (request->spec_count)
        hone_inspect(words, word_count, &interface);
    HoneOptions options = request->options;
    HoneSpecValue *values = NULL;
    HoneResult result = HONE_SUCCESS;
    *output = (HoneOutput){0};
    for (size_t i = 0; i < request->spec_count; i++) {
        SpecRequest *spec = &request->specs[i];
        Reading reading = read_spec(&interface, spec);
        const HoneSpecConstant *constant = reading.constant;
        if (!constant)
            continue;
        spec->was_used = true;
        *APPEND(values, options.spec_value_count) = (HoneSpecValue){spec->id, reading.bits};
        if (!reading.fits) {
            snprintf(output->reason, sizeof output->reason,
                     "specialization constant %u is %s, and cannot be '%s'", (unsigned)spec->id,
                     scalar_type_name(constant->kind, constant->width), spec->value);
            result = HONE_ERROR_ARGUMENT;
        }
    }
    options.spec_values = values;
    if (result == HONE_SUCCESS)
        result = hone_optimize(words, word_count, &options, output);
    free(values);
    hone_interface_free(&interface);
    return result;
}
