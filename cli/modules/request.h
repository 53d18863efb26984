/* What `hone opt` was asked to do to each module. */
#ifndef HONE_CLI_MODULES_REQUEST_H
#define HONE_CLI_MODULES_REQUEST_H

#include "toolkit/arguments.h"

#include <hone.h>

typedef struct SpecRequest {
    uint32_t id;
    const char *value; /* its type is not known until a module is read */
    bool was_used;
} SpecRequest;

/* Lasts as long as the process. */
typedef struct OptRequest {
    HoneOptions options; /* without the specialization values */
    SpecRequest *specs;
    size_t spec_count;
} OptRequest;

/* Exits on bad usage. */
OptRequest parse_opt_request(const Arguments *arguments);

/* hone_optimize, with each --spec value read as the type that this module gives it. */
HoneResult optimize_as_requested(OptRequest *request, const uint32_t *words, size_t word_count,
                                 HoneOutput *output);

#endif
