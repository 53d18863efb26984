/* Measures the error of lower-math on a driver, beside that of the driver's own built-ins. */
#include "layered.h"
#include "support/files.h"
#include "support/glsl.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define BATCHES 16
#define POINTS (BATCHES * GPU_WORDS)

typedef struct Sweep {
    const char *function, *type;
    double (*exact)(double);
    double from, to; /* evenly spaced if `from` is negative, and geometrically otherwise */
    double allowed;  /* error, relative for results above 1 and for inversesqrt */
} Sweep;

static double inverse_sqrt(double x) {
    return 1 / sqrt(x);
}

/* Vulkan lets sin and cos be 2^-11 off, and exp 3 + 2|x| units in the last place. The bounds are
 * what those, and the division, can add up to. */
static const Sweep sweeps[] = {{"inversesqrt", "float", inverse_sqrt, 1e-30, 1e30, 0x1p-20},
                               {"tan", "float", tan, -1.25, 1.25, 0x1p-8},
                               {"tanh", "float", tanh, -10, 10, 0x1p-20},
                               {"tanh", "float", tanh, 10, 1e38, 0x1p-20},
                               {"tanh", "float16_t", tanh, -8, 8, 0x1p-7},
                               {"tanh", "float16_t", tanh, 4, 65000, 0x1p-7}};

typedef struct Error {
    double scaled, units_in_last_place;
} Error;

static bool is_half(const Sweep *sweep) {
    return strcmp(sweep->type, "float") != 0;
}

static double last_place(const Sweep *sweep, double value) {
    int exponent = value == 0 ? -126 : ilogb(value);
    return is_half(sweep) ? ldexp(1, (exponent < -14 ? -14 : exponent) - 10)
                          : ldexp(1, exponent - 23);
}

static float point(const Sweep *sweep, unsigned index) {
    double share = (index + 0.5) / POINTS;
    double x = sweep->from < 0 ? sweep->from + (sweep->to - sweep->from) * share
                               : sweep->from * pow(sweep->to / sweep->from, share);
    return (float)(round(x / last_place(sweep, x)) * last_place(sweep, x));
}

static Spirv compile(const Sweep *sweep) {
    char *source = format("#version 450\n"
                          "#extension GL_EXT_shader_explicit_arithmetic_types : require\n"
                          "layout(local_size_x = 64) in;\n"
                          "layout(binding = 0) readonly buffer In { float src[1024]; };\n"
                          "layout(binding = 1) buffer Out { float dst[1024]; };\n"
                          "void main() {\n"
                          "    for (uint i = gl_LocalInvocationIndex; i < 1024u; i += 64u)\n"
                          "        dst[i] = float(%s(%s(src[i])));\n"
                          "}\n",
                          sweep->function, sweep->type);
    Spirv module = glsl_must_compile("sweep.comp", source, 5, DEBUG_INFO_NONE);
    free(source);
    return module;
}

static void add_error(Error *worst, const Sweep *sweep, float x, float result) {
    double exact = sweep->exact(x);
    double difference = isfinite(result) ? fabs(result - exact) : INFINITY;
    double scale = sweep->exact == inverse_sqrt ? exact : fmax(1, fabs(exact));
    worst->scaled = fmax(worst->scaled, difference / scale);
    worst->units_in_last_place =
        fmax(worst->units_in_last_place, difference / last_place(sweep, exact));
}

static Error measure(Device *device, const Sweep *sweep) {
    Spirv module = compile(sweep);
    GpuCompute *compute = &device->compute;
    GpuDispatch dispatch = {0};
    GPU_CHECK(gpu_compute_pipeline(compute, (GpuCode){module.words, module.count}, NULL,
                                   &dispatch.pipeline));
    Error worst = {0};
    for (unsigned batch = 0; batch < BATCHES; batch++) {
        float inputs[GPU_WORDS], results[GPU_WORDS];
        for (unsigned i = 0; i < GPU_WORDS; i++)
            inputs[i] = point(sweep, batch * GPU_WORDS + i);
        memcpy(compute->input.words, inputs, sizeof inputs);
        gpu_compute_run(compute, &dispatch);
        memcpy(results, compute->output.words, sizeof results);
        for (unsigned i = 0; i < GPU_WORDS; i++)
            add_error(&worst, sweep, inputs[i], results[i]);
    }
    vkDestroyPipeline(device->gpu.device, dispatch.pipeline, NULL);
    spirv_free(&module);
    return worst;
}

int main(void) {
    Device plain;
    Layered layered;
    device_open(&plain, NULL);
    layered_open(&layered, (LayerChoice){"safe", "+lower-math", false, NULL});
    printf("%s, %s\n", plain.gpu.properties.deviceName, plain.gpu.properties12.driverInfo);

    bool good = true;
    for (const Sweep *sweep = sweeps; sweep < sweeps + COUNT_OF(sweeps); sweep++) {
        if (is_half(sweep) && !plain.gpu.features12.shaderFloat16) {
            printf("skipped %s(%s): the device lacks the type\n", sweep->function, sweep->type);
            continue;
        }
        Error built_in = measure(&plain, sweep), lowered = measure(&layered.device, sweep);
        bool fired = layered_activity(&layered).fired & hone_pass_named("lower-math");
        bool within = fired && lowered.scaled <= sweep->allowed;
        printf("%s %s(%s) from %g to %g: built in %.2g (%.1f ULP), %s %.2g (%.1f ULP)\n",
               within ? "ok" : "FAILED", sweep->function, sweep->type, sweep->from, sweep->to,
               built_in.scaled, built_in.units_in_last_place, fired ? "lowered" : "NOT LOWERED",
               lowered.scaled, lowered.units_in_last_place);
        good &= within;
    }
    device_close(&plain);
    layered_close(&layered);
    return !good || layered.device.gpu.validation_errors;
}
