/* What tracking keeps for a device and for a command buffer. */
#ifndef HONE_LAYER_TRACKING_TRACKER_H
#define HONE_LAYER_TRACKING_TRACKER_H

#include "layer/base/lookup.h"
#include "layer/tracking/timeline.h"

/* Each graphics shader object goes by the number of its stage's bit. */
enum {
    GRAPHICS_PIPELINE_SLOT = 5, /* which would be the compute stage's */
    GRAPHICS_SLOT_COUNT = 8
};

/* All zeros is unknown, as at the start of a command buffer even where it inherits state. */
typedef struct Bound {
    TrackedPipeline *compute, *ray_tracing, *graphics[GRAPHICS_SLOT_COUNT];
    bool has_drawn; /* with these, in this render pass */
} Bound;

/* Vulkan lets one thread at a time use a command buffer, so this needs no lock. */
typedef struct CommandBuffer {
    bool is_secondary;
    bool has_several_queues;

    Bound bound;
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

typedef struct Tracker {
    bool times_work;
    Turn (*current_turn)(const Device *device); /* an observer's; or NULL */
    /* The application has a command that is newer than the layer, and that may bind a pipeline, or
     * begin or suspend a render pass. */
    atomic_bool may_miss_commands;

    QueueFamily families[MAX_QUEUE_FAMILIES];
    Lookup pipelines, shaders; /* TrackedPipeline */
    Lookup pools;              /* CommandPool */
    Lookup buffers;            /* CommandBuffer */
    Timer timer;
} Tracker;

static inline Tracker *tracker_of(const Device *device) {
    return device->states[FEATURE_TRACKING];
}

static inline const DeviceCommands *after_tracking(const Device *device) {
    return &device->onward[FEATURE_TRACKING];
}

/* NULL if memory ran out when the command buffer was allocated. */
static inline CommandBuffer *command_buffer_of(const Device *device, VkCommandBuffer handle) {
    return lookup_find(&tracker_of(device)->buffers, (uintptr_t)handle);
}

#endif
