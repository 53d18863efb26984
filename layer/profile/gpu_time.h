/* The profile's `gpu` records. Each is written once, with room for its numbers to grow, and is then
 * brought up to date in place. So a long run takes no more space than a short one. */
#ifndef HONE_LAYER_PROFILE_GPU_TIME_H
#define HONE_LAYER_PROFILE_GPU_TIME_H

#include "layer/tracking/observer.h"

typedef struct GpuTime GpuTime;

GpuTime *gpu_time_create(void); /* or NULL */
void gpu_time_free(GpuTime *time);

/* Adds to the time that is still to be written. */
void gpu_time_count(GpuTime *time, const Work *work, uint64_t gpu_ns, uint32_t count);

/* Writes it, unless that has been done too often of late and the end is not near. True if it wrote.
 */
bool gpu_time_flush(const Instance *instance, GpuTime *time, bool is_ending);

#endif
