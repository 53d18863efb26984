/* The file that the `profile` setting names. docs/profile-format.md describes its records. */
#ifndef HONE_LAYER_PROFILE_PROFILE_H
#define HONE_LAYER_PROFILE_PROFILE_H

#include "layer/device.h"
#include "layer/profile/json.h"

typedef enum WorkUnit {
    UNIT_DISPATCH,
    UNIT_TRACE,
    UNIT_RENDER_PASS
} WorkUnit;

/* What ran between two timestamps. */
typedef struct Work {
    WorkUnit unit;
    uint32_t variant; /* the adaptive variant's number, or 0 */
    const uint64_t *pipelines;
    size_t pipeline_count;
} Work;

/* Starts a record, on a line of its own. */
void profile_begin(Json *json, const char *type);

/* Ends the last record, appends all to the file, and frees them. */
void profile_write(const Instance *instance, Json *json);

/* These do nothing unless `profile` is set. */
void profile_process(const Instance *instance);
void profile_module(const Device *device, Source *source, uint64_t driver_ns);

/* Adds to the GPU time that is still to be written. The work ran `count` times, of which one was
 * measured. */
void profile_count(Device *device, const Work *work, uint64_t gpu_ns, uint32_t count);

/* Writes the GPU time, unless that has been done too often of late. */
void profile_flush(Device *device);

extern const Feature profile_feature;

#endif
