/* A workload that is one compute shader. */
#include "toolkit/support.h"
#include "workload.h"

#include <stdlib.h>

enum {
    DISPATCHES_PER_RUN = 4
};

typedef struct ComputeWork {
    Work work;
    GpuCompute compute;
    GpuDispatch dispatch;
} ComputeWork;

static Work *create(const Workload *workload, Gpu *gpu, bool ideal) {
    ComputeWork *self = allocated(calloc(1, sizeof *self));
    self->compute = gpu_compute_create(gpu);
    self->work = (Work){.workload = workload, .gpu = gpu, .output = &self->compute.output};
    self->dispatch = (GpuDispatch){.push = workload->push,
                                   .push_size = workload->push_count * sizeof(uint32_t),
                                   .groups = workload->groups,
                                   .repeats = DISPATCHES_PER_RUN};
    GpuCode code = load_shader(ideal ? workload->ideal : workload->shader);
    GpuSpecialization storage;
    const VkSpecializationInfo *values =
        workload->specialization_count
            ? gpu_specialize(&storage, workload->specialization, workload->specialization_count)
            : NULL;
    uint64_t start = os_now_ns();
    GPU_CHECK(gpu_compute_pipeline(&self->compute, code, values, &self->dispatch.pipeline));
    self->work.creation_ns = (double)(os_now_ns() - start);
    name_pipeline(gpu, self->dispatch.pipeline, workload->name);
    return &self->work;
}

static double run(Work *work) {
    ComputeWork *self = (ComputeWork *)work;
    gpu_compute_record(&self->compute, begin_work(&self->compute), &self->dispatch);
    return submit_work(work, &self->compute);
}

static void destroy(Work *work) {
    ComputeWork *self = (ComputeWork *)work;
    vkDestroyPipeline(work->gpu->device, self->dispatch.pipeline, NULL);
    gpu_compute_destroy(&self->compute);
    free(self);
}

const WorkKind compute_kind = {create, run, destroy};
