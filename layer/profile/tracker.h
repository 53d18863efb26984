/* What the profiler and adaptive specialization know of pipelines and command buffers. With
 * neither turned on there is no tracker, and no command-buffer call is hooked. */
#ifndef HONE_LAYER_PROFILE_TRACKER_H
#define HONE_LAYER_PROFILE_TRACKER_H

#include "layer/adaptive/binding.h"
#include "layer/profile/lookup.h"
#include "layer/profile/timeline.h"

/* A shader object too. */
typedef struct TrackedPipeline {
    uint64_t id; /* in the profile; never 0 */
    uint64_t key;
    char *stages; /* a library's, as JSON, for the pipelines that link it */
    AdaptivePipeline *adaptive;
} TrackedPipeline;

/* Each graphics shader object goes by the number of its stage's bit. */
enum {
    GRAPHICS_PIPELINE_SLOT = 5, /* which would be the compute stage's */
    GRAPHICS_SLOT_COUNT = 8
};

/* The ids of what is bound, or 0. */
typedef struct Bound {
    uint64_t compute, ray_tracing, graphics[GRAPHICS_SLOT_COUNT];
    bool has_drawn; /* with these, in this render pass */
} Bound;

/* Vulkan lets one thread at a time use a command buffer, so this needs no lock. */
typedef struct CommandBuffer {
    bool is_secondary;
    bool has_several_queues;

    Bound bound;
    Binding binding;
    bool is_in_render_pass;
    bool is_suspending; /* the render pass that it is in */
    bool has_suspended; /* any render pass */

    Timeline timeline;
    /* Once for each execution. A command buffer that outlives them cannot be submitted. */
    Timeline **secondaries;
    size_t secondary_count, secondary_capacity;
} CommandBuffer;

enum {
    MAX_QUEUE_FAMILIES = 32
};

typedef struct QueueFamily {
    uint32_t timestamp_bits;
    uint32_t queue_count; /* that the device was created with */
} QueueFamily;

struct Tracker {
    QueueFamily families[MAX_QUEUE_FAMILIES];
    Lookup pipelines, shaders; /* TrackedPipeline */
    Lookup pools;              /* CommandPool */
    Lookup buffers;            /* CommandBuffer */
    Timer timer;
};

/* NULL if memory ran out when the command buffer was allocated. */
static inline CommandBuffer *command_buffer_of(const Device *device, VkCommandBuffer handle) {
    return lookup_find(&device->tracker->buffers, (uintptr_t)handle);
}

/* Fits Feature.start. */
bool device_has_tracker(Device *device, const VkDeviceCreateInfo *info);

extern const Feature tracker_feature;        /* pipelines */
extern const Feature command_buffer_feature; /* from allocation to submission */
extern const Feature dispatch_feature;       /* binds and dispatches */
extern const Feature drawing_feature;        /* render passes, draws and rays */

#endif
