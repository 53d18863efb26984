#include "program.h"

#include "support/glsl.h"

static const char source[] =
    "#version 450\n"
    "layout(constant_id = 0) const uint SALT = 1;\n"
    "layout(binding = 0) buffer B { uint data[]; };\n"
    "layout(push_constant) uniform P { uint divisor, count, mode, addend; float scale; };\n"
    "void main() {\n"
    "    for (uint i = 0; i < count; i++) data[i] = data[i] / divisor + addend + SALT;\n"
    "    if (mode == 1) data[0] = 5;\n"
    "    if (scale > 1.0) data[1] = 6;\n"
    "}\n";

const Push steady = {24, 100, 1, 0, 2};
Spirv code;
VkPipeline pipeline;

VkPipeline new_pipeline(VkPipelineCreateFlags flags, const void *chain) {
    Stage stage;
    VkShaderModule module = create_module(&recorder.app, code);
    VkComputePipelineCreateInfo info = compute_info(&stage, module, code, 42);
    info.pNext = chain;
    info.flags = flags;
    info.layout = recorder.layout;
    VkPipeline created = own(create_compute(&recorder.app, info));
    CALL(&recorder.app, DestroyShaderModule, module, NULL);
    return created;
}

void open_adaptive(void) {
    setenv("HONE_ADAPTIVE", "true", true);
    mock_gpu.variant_ticks = 100;
    recorder_open((AppConfig){0});
    pipeline = new_pipeline(0, NULL);
}

void push(VkCommandBuffer commands, VkShaderStageFlags stages, uint32_t offset, uint32_t size,
          const void *values) {
    COMMAND(CmdPushConstants)(commands, recorder.layout, stages, offset, size, values);
}

VkCommandBuffer begin_with(VkCommandBuffer commands, Push values) {
    bind_compute(begin(commands, 0), pipeline);
    push(commands, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof values, &values);
    return commands;
}

void await_worker(void) {
    Adaptive *adaptive = adaptive_of(device_of(recorder.app.device));
    if (!adaptive)
        return;
    os_lock(&adaptive->worker.lock);
    while (adaptive->worker.waiting || adaptive->worker.running)
        os_wait(&adaptive->worker.changed, &adaptive->worker.lock);
    os_unlock(&adaptive->worker.lock);
}

VkPipeline last_dispatched(void) {
    return mock_gpu.dispatched[(mock_gpu.dispatch_count - 1) % MAX_MOCK_DISPATCHES];
}

bool run_groups(Push values, uint32_t groups) {
    dispatch(begin_with(recorder.commands, values), groups);
    submit(end(recorder.commands));
    await_worker();
    return mock_is_variant(last_dispatched());
}

unsigned run(Push values, unsigned times) {
    unsigned variant_runs = 0;
    for (unsigned i = 0; i < times; i++)
        variant_runs += run_groups(values, 1);
    return variant_runs;
}

int compile_code(void **state) {
    (void)state;
    code = glsl_must_compile("a.comp", source, 3, DEBUG_INFO_NONE);
    return 0;
}

int free_code(void **state) {
    (void)state;
    spirv_free(&code);
    return 0;
}
