/* The samples: each is some GPU work that can be set up on any device and run again and again. */
#ifndef HONE_SAMPLES_WORKLOAD_H
#define HONE_SAMPLES_WORKLOAD_H

#include "gpu.h"

typedef struct Workload Workload;

/* A workload on one device. Each kind embeds this as its first member. */
typedef struct Work {
    const Workload *workload;
    Gpu *gpu;
    const GpuBuffer *output;
    uint32_t width, height; /* of the RGBA picture in `output`; 0 for other results */
    double creation_ns;     /* of the shader modules and the pipelines */
} Work;

typedef struct WorkKind {
    Work *(*create)(const Workload *workload, Gpu *gpu, bool ideal);
    double (*run)(Work *work); /* returns the GPU time in nanoseconds */
    void (*destroy)(Work *work);
} WorkKind;

extern const WorkKind compute_kind, pixel_kind, scene_kind;

struct Workload {
    const char *name, *description;
    const WorkKind *kind;
    GpuSetting setting;        /* that Hone needs for it, unless its key is NULL */
    const char *slow_compiler; /* lavapipe of this release takes too long to run it unasked */
    float tolerance; /* if not 0, the results are floats that may differ by this fraction */
    bool times_creation;

    const char *shader;
    const char *ideal; /* the form that an optimizer should reach, written out; or NULL */
    uint32_t groups;
    uint32_t specialization[8], specialization_count;
    uint32_t push[4], push_count;
    uint32_t uniforms[10];
    const char *guard; /* that `hone tune` finds for its shader; or NULL */
};

/* Ends in a NULL name. */
extern const Workload workloads[];

/* A compiled shader of the samples, which lasts as long as the process. */
GpuCode load_shader(const char *name);

/* While commands are recorded, the uniform buffer holds the values that the guards are for. It gets
 * the workload's own only just before they are submitted. */
VkCommandBuffer begin_work(const GpuCompute *buffers);
double submit_work(const Work *work, const GpuCompute *buffers);

/* Gives a pipeline the name that profiles show. */
void name_pipeline(const Gpu *gpu, VkPipeline pipeline, const char *name);

#endif
