/* ubershader [--identifiers]: creates the pipeline of the `ubershader` sample, on a device that has
 * module identifiers enabled or not. */
#include <gpu.h>
#include <stdlib.h>
#include <string.h>

enum {
    CHOICES = 6
};

int main(int argc, char **argv) {
    VkPhysicalDeviceShaderModuleIdentifierFeaturesEXT identifiers = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_MODULE_IDENTIFIER_FEATURES_EXT, NULL, VK_TRUE};
    GpuConfig with_identifiers = {
        .extensions = (const char *[]){VK_EXT_SHADER_MODULE_IDENTIFIER_EXTENSION_NAME, NULL},
        .device_chain = &identifiers};
    Gpu gpu;
    GPU_CHECK(gpu_open(&gpu, argc > 1 && strcmp(argv[1], "--identifiers") == 0 ? &with_identifiers
                                                                               : NULL));

    const uint32_t values[CHOICES] = {3, 9, 20, 31, 40, 47};
    VkSpecializationMapEntry entries[CHOICES];
    for (uint32_t i = 0; i < CHOICES; i++)
        entries[i] = (VkSpecializationMapEntry){i, i * sizeof *values, sizeof *values};
    GpuCompute compute = gpu_compute_create(&gpu);
    GpuCode code = gpu_read_code(SHADER_DIR "/ubershader.comp.spv");
    VkPipeline pipeline;
    GPU_CHECK(gpu_compute_pipeline(&compute, code,
                                   &(VkSpecializationInfo){CHOICES, entries, sizeof values, values},
                                   &pipeline));

    vkDestroyPipeline(gpu.device, pipeline, NULL);
    free(code.words);
    gpu_compute_destroy(&compute);
    gpu_close(&gpu);
    return 0;
}
