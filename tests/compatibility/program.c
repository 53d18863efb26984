/* An ordinary Vulkan program. It runs the shader in a file, and prints the first word of output. */
#include <gpu.h>
#include <stdio.h>
#include <stdlib.h>

int main(int count, char **words) {
    GpuCode code = count == 2 ? gpu_read_code(words[1]) : (GpuCode){0};
    if (!code.words)
        return 2;
    Gpu gpu;
    GPU_CHECK(gpu_open(&gpu, NULL));
    GpuCompute compute = gpu_compute_create(&gpu);
    const uint32_t push[] = {0, 4, 2};
    GpuDispatch dispatch = {.push = push, .push_size = sizeof push, .repeats = 3};
    GPU_CHECK(gpu_compute_pipeline(&compute, code, NULL, &dispatch.pipeline));
    gpu_compute_run(&compute, &dispatch);
    printf("%u\n", (unsigned)compute.output.words[0]);
    vkDestroyPipeline(gpu.device, dispatch.pipeline, NULL);
    gpu_compute_destroy(&compute);
    gpu_close(&gpu);
    free(code.words);
    return 0;
}
