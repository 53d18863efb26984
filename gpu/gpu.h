/* The Vulkan boilerplate that the samples and the tests share. Every handle is public, so that a
 * caller can do by hand whatever is not covered here. Calls go through the real loader. */
#ifndef HONE_GPU_H
#define HONE_GPU_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <vulkan/vulkan.h>

#define GPU_HONE_LAYER "VK_LAYER_HONE_optimizer"

/* The shaders' convention: this many words in at set 0 binding 0, and as many out at binding 1. */
enum {
    GPU_WORDS = 1024,
    GPU_PUSH_BYTES = 128
};

/* Ends the process with a message unless the call returns VK_SUCCESS. Functions here that return
 * no VkResult fail in this way. */
#define GPU_CHECK(call) gpu_check(call, #call)
void gpu_check(VkResult result, const char *what);

/* For extensions' commands: GPU_DEVICE_COMMAND(gpu, CmdBindShadersEXT)(commands, ...) */
#define GPU_INSTANCE_COMMAND(gpu, name)                                                            \
    ((PFN_vk##name)vkGetInstanceProcAddr((gpu)->instance, "vk" #name))
#define GPU_DEVICE_COMMAND(gpu, name) ((PFN_vk##name)vkGetDeviceProcAddr((gpu)->device, "vk" #name))

typedef struct GpuSetting {
    const char *key, *value;
} GpuSetting;

/* Lists end in NULL, or in a NULL key, and may themselves be NULL. */
typedef struct GpuConfig {
    const char *const *layers;  /* nearest the application first */
    const GpuSetting *settings; /* Hone's, chained as strings; at most 16 */
    const void *instance_chain;
    bool validate;                 /* adds the Khronos layer below `layers` */
    bool validate_synchronization; /* with `validate` */

    /* Every supported feature of core Vulkan is enabled, except for robust access. */
    const char *const *extensions; /* of the device */
    void *device_chain;            /* the features of `extensions` */
} GpuConfig;

/* Must stay at one address while it is open. */
typedef struct Gpu {
    VkInstance instance;
    VkDebugUtilsMessengerEXT messenger;
    atomic_uint validation_errors; /* each is printed too; still readable after gpu_close */

    VkPhysicalDevice physical_device; /* the first, or the one numbered in HONE_SAMPLE_DEVICE */
    VkPhysicalDeviceProperties properties;
    VkPhysicalDeviceVulkan12Properties properties12; /* float controls, the driver's name */
    VkPhysicalDeviceFeatures features;
    VkPhysicalDeviceVulkan11Features features11;
    VkPhysicalDeviceVulkan12Features features12;
    VkPhysicalDeviceVulkan13Features features13;

    VkDevice device;
    uint32_t queue_family, timestamp_bits;
    VkQueue queue; /* graphics and compute */
    VkCommandPool command_pool;
    VkCommandBuffer commands;
    VkQueryPool timestamps;
} Gpu;

/* Opens the instance and then the device. VK_ERROR_LAYER_NOT_PRESENT, _EXTENSION_NOT_PRESENT and
 * _INCOMPATIBLE_DRIVER say what is missing. A NULL config means the defaults. */
VkResult gpu_open(Gpu *gpu, const GpuConfig *config);

/* The two halves of gpu_open, for a caller that looks at the physical device in between. */
VkResult gpu_open_instance(Gpu *gpu, const GpuConfig *config);
VkResult gpu_open_device(Gpu *gpu, const GpuConfig *config);
bool gpu_has_extension(const Gpu *gpu, const char *name);

/* Closes whatever was opened. */
void gpu_close(Gpu *gpu);

/* Begins `gpu->commands`. gpu_submit ends it, makes its writes visible to the host, waits for it,
 * and returns its GPU time in nanoseconds, or 0 on a queue without timestamps. */
VkCommandBuffer gpu_begin(Gpu *gpu);
double gpu_submit(Gpu *gpu);

/* Orders all earlier commands and their writes before all later ones. */
void gpu_barrier(VkCommandBuffer commands);

VkDeviceMemory gpu_allocate(const Gpu *gpu, const VkMemoryRequirements *needs,
                            VkMemoryPropertyFlags properties);

/* Mapped, coherent and zeroed. */
typedef struct GpuBuffer {
    VkBuffer handle;
    VkDeviceMemory memory;
    uint32_t *words;
    size_t size;
} GpuBuffer;

GpuBuffer gpu_buffer_create(const Gpu *gpu, size_t size, VkBufferUsageFlags usage);
void gpu_buffer_destroy(const Gpu *gpu, GpuBuffer *buffer);

VkDescriptorSetLayout gpu_set_layout(const Gpu *gpu, const VkDescriptorSetLayoutBinding *bindings,
                                     uint32_t count);
VkPipelineLayout gpu_pipeline_layout(const Gpu *gpu, const VkDescriptorSetLayout *sets,
                                     uint32_t count, VkPushConstantRange push);

/* A set in a new pool of its own. */
VkDescriptorSet gpu_allocate_set(const Gpu *gpu, VkDescriptorSetLayout layout,
                                 const VkDescriptorPoolSize *sizes, uint32_t count,
                                 VkDescriptorPool *pool);

typedef struct GpuCode {
    uint32_t *words; /* free() them; NULL if the file could not be read */
    size_t word_count;
} GpuCode;

GpuCode gpu_read_code(const char *path);
VkResult gpu_create_module(const Gpu *gpu, GpuCode code, VkShaderModule *module);

/* The convention's two buffers, a uniform buffer at binding 2, and a layout with GPU_PUSH_BYTES of
 * compute push constants. */
typedef struct GpuCompute {
    Gpu *gpu;
    GpuBuffer input, output, uniforms;
    VkDescriptorSetLayout set_layout;
    VkDescriptorPool descriptor_pool;
    VkDescriptorSet set;
    VkPipelineLayout layout;
} GpuCompute;

/* The input is always the same random words, mixed with 0, 1, -1, INT_MIN, NaN, infinities and
 * denormals. */
GpuCompute gpu_compute_create(Gpu *gpu);
void gpu_compute_destroy(GpuCompute *compute);

/* Makes a module, the pipeline for its "main", and destroys the module. */
VkResult gpu_compute_pipeline(const GpuCompute *compute, GpuCode code,
                              const VkSpecializationInfo *specialization, VkPipeline *pipeline);

typedef struct GpuDispatch {
    VkPipeline pipeline;
    const void *push;
    uint32_t push_size;
    uint32_t groups, repeats; /* 0 means 1 */
} GpuDispatch;

/* Records the binds, the push and the dispatches, each followed by a barrier. */
void gpu_compute_record(const GpuCompute *compute, VkCommandBuffer commands,
                        const GpuDispatch *dispatch);

/* Zeroes the output, runs the dispatch, and returns as gpu_submit does. */
double gpu_compute_run(const GpuCompute *compute, const GpuDispatch *dispatch);

/* 32-bit values for the specialization constants numbered from 0. */
typedef struct GpuSpecialization {
    VkSpecializationInfo info;
    VkSpecializationMapEntry entries[32];
} GpuSpecialization;

/* The result points into `storage` and at `values`. */
const VkSpecializationInfo *gpu_specialize(GpuSpecialization *storage, const uint32_t *values,
                                           uint32_t count);

#endif
