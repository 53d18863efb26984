/* A device's totals, logged when it is destroyed or the process ends. */
#ifndef HONE_LAYER_SUMMARY_H
#define HONE_LAYER_SUMMARY_H

#include "layer/shader.h"

/* Why a pipeline or shader object went to the driver as the application described it. */
typedef enum Forwarding {
    FORWARDED_IDENTIFIER,
    FORWARDED_BINARY,
    FORWARDED_UNKNOWN_STRUCT,
    FORWARDED_SHADER_GROUPS,
    FORWARDED_EXECUTION_GRAPH,
    FORWARDED_DATA_GRAPH,
    FORWARDED_OUT_OF_MEMORY,
    FORWARDED_DRIVER_REFUSED,
    NOT_FORWARDED
} Forwarding;

typedef struct Totals {
    _Atomic uint64_t shaders[SHADER_OUTCOME_COUNT];
    _Atomic uint64_t variants;
    _Atomic uint64_t reused_variants;
    _Atomic uint64_t pipelines; /* shader objects too */
    _Atomic uint64_t forwarded[NOT_FORWARDED];
    _Atomic uint64_t hone_ns;
    _Atomic bool logged;
} Totals;

extern const struct Feature summary_feature;

#endif
