#include "workload.h"

#include "toolkit/support.h"

#include <string.h>

#define COMPUTE(file, group_count) .kind = &compute_kind, .shader = (file), .groups = (group_count)

#define PIXELS(file) .kind = &pixel_kind, .shader = (file)
#define STEADY_VALUES 24, 10, 3, 0
#define TUNED_WITH(...) .uniforms = {__VA_ARGS__}, .guard = "0.2+0=24 0.2+4=10 0.2+8=3 0.2+12=0"

const Workload workloads[] = {
    {"shifts", "shifts by zero and of constants", COMPUTE("shifts.comp", 64)},
    {"access-chains", "access chains on access chains", COMPUTE("access_chains.spvasm", 64)},
    {"clamp", "clamps spelled with comparisons", COMPUTE("clamp.comp", 64)},
    {"select", "branches that only choose a value", COMPUTE("select.comp", 64)},
    {"replicate", "constants with equal constituents", COMPUTE("replicate.comp", 32),
     .setting = {"passes", "+replicate"}},
    {"lower-math", "InverseSqrt, Tan and Tanh expanded", COMPUTE("lower_math.comp", 32),
     .setting = {"passes", "+lower-math"}, .tolerance = 1e-4F},
    {"folding", "constant expressions and identities", COMPUTE("folding.comp", 64)},
    {"array-copy", "a buffer array copied to read eight elements", COMPUTE("array_copy.comp", 128),
     .ideal = "array_copy.comp.ideal", .slow_compiler = "Mesa 22."},
    {"array-copy-256", "the same with a quarter of the array", COMPUTE("array_copy.comp.256", 128),
     .ideal = "array_copy.comp.256.ideal"},
    {"webgpu", "a sorting network with wgpu's safety checks, beside the same in GLSL",
     COMPUTE("median.naga.spvasm", 512), .ideal = "median.comp"},
    {"convolution", "loops with sizes, strides and padding from a uniform buffer",
     COMPUTE("convolution.comp", 32), .ideal = "convolution.comp.ideal",
     .uniforms = {16, 16, 5, 5, 2, 2, 2, 2, 4, 8}},
    {"ubershader", "six choices among 48 effects, made at pipeline creation",
     COMPUTE("ubershader.comp", 128), .times_creation = true,
     .specialization = {3, 9, 20, 31, 40, 47}, .specialization_count = 6},
    {"push-constants", "steady push constants as divisors and bounds",
     COMPUTE("push_constants.comp", 128), .guard = "push+0=24 push+4=10 push+8=3 push+12=0",
     .ideal = "push_constants.comp.ideal", .push = {24, 10, 3, 0}, .push_count = 4},
    {"tuned", "steady words of a uniform buffer as divisors and bounds",
     COMPUTE("uniform_values.comp", 128), TUNED_WITH(STEADY_VALUES),
     .ideal = "uniform_values.comp.ideal"},
    {"tuned-changed", "the same, with other values written after recording",
     COMPUTE("uniform_values.comp", 128), TUNED_WITH(20, 12, 3, 0)},
    {"tuned-pixels", "the steady words in a fragment shader", PIXELS("uniform_values.frag"),
     TUNED_WITH(STEADY_VALUES), .ideal = "uniform_values.frag.ideal"},
    {"pixels-changed", "the same, with other values written after recording",
     PIXELS("uniform_values.frag"), TUNED_WITH(20, 12, 3, 0)},
    {"scene", "lit spheres with shadows, bloom and tone mapping", .kind = &scene_kind,
     .times_creation = true, .specialization = {3, true, true, true, false, 12, true},
     .specialization_count = 7},
    {0}};

GpuCode load_shader(const char *name) {
    const char *path = text("%s/%s.spv", SHADER_DIR, name);
    GpuCode code = gpu_read_code(path);
    if (!code.words)
        fail(STATUS_FAILED, "cannot read %s", path);
    keep(code.words);
    return code;
}

VkCommandBuffer begin_work(const GpuCompute *buffers) {
    static const uint32_t steady[] = {STEADY_VALUES};
    memcpy(buffers->uniforms.words, steady, sizeof steady);
    memset(buffers->output.words, 0, buffers->output.size);
    return gpu_begin(buffers->gpu);
}

double submit_work(const Work *work, const GpuCompute *buffers) {
    memcpy(buffers->uniforms.words, work->workload->uniforms, sizeof work->workload->uniforms);
    return gpu_submit(buffers->gpu);
}

void name_pipeline(const Gpu *gpu, VkPipeline pipeline, const char *name) {
    VkDebugUtilsObjectNameInfoEXT info = {.sType =
                                              VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT,
                                          .objectType = VK_OBJECT_TYPE_PIPELINE,
                                          .objectHandle = (uint64_t)pipeline,
                                          .pObjectName = name};
    GPU_CHECK(GPU_INSTANCE_COMMAND(gpu, SetDebugUtilsObjectNameEXT)(gpu->device, &info));
}
