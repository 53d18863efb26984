/* What the rewrite keeps for a device. */
#ifndef HONE_LAYER_REWRITE_REWRITER_H
#define HONE_LAYER_REWRITE_REWRITER_H

#include "layer/base/device.h"
#include "layer/base/handle_map.h"
#include "layer/base/store.h"
#include "layer/rewrite/shader.h"
#include "os/threads.h"

enum {
    MAX_KEPT_BYTES = 256 << 20, /* of code, for a device */
    MAX_REWRITES = 256,         /* for a source */
    MAX_LOOSE_SOURCES = 256     /* that no module owns */
};

/* Why a pipeline or shader object went to the driver as the application described it. */
typedef enum Forwarding {
    FORWARDED_ALREADY_COMPILED,
    FORWARDED_CANNOT_ASK,
    FORWARDED_RECORDER,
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
    _Atomic uint64_t optimized, remembered; /* answers of the optimizer, and of the store */
    _Atomic uint64_t pipelines;             /* shader objects too */
    _Atomic uint64_t forwarded[NOT_FORWARDED];
    _Atomic uint64_t hone_ns;
    _Atomic uint64_t logged_progress;
} Totals;

typedef struct SourceCache {
    HandleMap by_hash;
    size_t bytes;
    Source *loose[MAX_LOOSE_SOURCES]; /* a ring */
    size_t next_loose;
} SourceCache;

typedef struct Rewriter {
    bool specializes, uses_identifiers, uses_binaries;
    bool ignores_caches;        /* a rewrite is used even if the driver has the original compiled */
    bool is_asked_to_rewrite;   /* by settings under which an original is not enough */
    bool can_ask;               /* whether the driver has a pipeline compiled */
    Store *store;               /* or NULL */
    Digest context;             /* of all that is the same for each of the device's rewrites */
    atomic_bool found_original; /* the last time that it asked */
    Totals totals;

    OsMutex finishing; /* no thread hears that a deferred call is done while another reads it */
    OsMutex lock;      /* protects the rest; never held while optimizing or calling down */
    SourceCache sources;
    HandleMap modules;  /* VkShaderModule to Module */
    HandleMap deferred; /* VkDeferredOperationKHR to Batch */
    HandleMap counted;  /* a set: hashes of the shaders in the totals */
} Rewriter;

static inline Rewriter *rewriter_of(const Device *device) {
    return device->states[FEATURE_REWRITE];
}

static inline const DeviceCommands *after_rewrite(const Device *device) {
    return &device->onward[FEATURE_REWRITE];
}

#endif
