/* Several threads record random binds, pushes and dispatches on lavapipe, under validation. Every
 * result must be the one that the same sequence gives without the layer.
 *
 *     layer-adaptive-random [SEED [ROUNDS]] */
#include "../records.h"
#include "gpu.h"
#include "layer/base/hash.h"
#include "layer/base/vulkan.h"
#include "support/glsl.h"
#include "support/random.h"

#include <pthread.h>
#include <unistd.h>

enum {
    THREADS = 4,
    PIPELINES = 2,
    WORDS = 4, /* that decide something; the result's slot follows them */
    STEPS = 48,
    MAX_ROUNDS = 4096,
    ENOUGH_VERDICTS = 3
};

static const char source[] =
    "#version 450\n"
    "layout(constant_id = 0) const uint SALT = 0;\n"
    "layout(binding = 1) buffer Out { uint results[]; };\n"
    "layout(push_constant) uniform Push { uint divisor, modulus, count, mode, slot; };\n"
    "void main() {\n"
    "    uint h = SALT + slot;\n"
    "    for (uint i = 0; i < count * 500; i++)\n"
    "        h = h * 2654435761u + h / divisor + h % modulus;\n"
    "    results[slot] += mode == 2 ? h : h ^ mode;\n"
    "}\n";

#define COMMAND(name) GPU_DEVICE_COMMAND(&gpu, name)

static uint32_t seed = 1, least_rounds = 12;
static Gpu gpu;
static VkPipeline pipelines[PIPELINES];
static VkShaderEXT shader_object; /* where the driver has them */
static PFN_vkCmdPushConstants2KHR push_constants2;
static PFN_vkCmdBindShadersEXT bind_shaders;
static pthread_mutex_t queue_lock = PTHREAD_MUTEX_INITIALIZER;

typedef struct Thread {
    pthread_t handle;
    uint64_t random;
    GpuCompute compute;
    GpuBuffer counts; /* of an indirect dispatch */
    VkCommandPool pool;
    VkCommandBuffer buffers[2]; /* by level */
    VkFence fence;
    uint32_t next_slot;
} Thread;

static uint32_t below(Thread *thread, uint32_t limit) {
    return random_below(&thread->random, limit);
}

static void push(Thread *thread, VkCommandBuffer commands, uint32_t first, uint32_t count,
                 const uint32_t *words) {
    VkPushConstantsInfoKHR info = {VK_STRUCTURE_TYPE_PUSH_CONSTANTS_INFO_KHR,
                                   NULL,
                                   thread->compute.layout,
                                   VK_SHADER_STAGE_COMPUTE_BIT,
                                   4 * first,
                                   4 * count,
                                   words};
    if (below(thread, 2) && push_constants2)
        push_constants2(commands, &info);
    else
        vkCmdPushConstants(commands, info.layout, info.stageFlags, info.offset, info.size, words);
}

/* Mostly the usual values, so that some are steady. */
static void push_range(Thread *thread, VkCommandBuffer commands, uint32_t first, uint32_t count) {
    uint32_t words[WORDS] = {7, 13, 3, 2};
    if (below(thread, 4) == 0)
        words[below(thread, WORDS)] = 1 + below(thread, below(thread, 2) ? 2 : 9);
    push(thread, commands, first, count, words + first);
}

static void bind(Thread *thread, VkCommandBuffer commands) {
    uint32_t choice = below(thread, PIPELINES + 1);
    if (choice == PIPELINES && shader_object)
        bind_shaders(commands, 1, &(VkShaderStageFlagBits){VK_SHADER_STAGE_COMPUTE_BIT},
                     &shader_object);
    else
        vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipelines[choice % PIPELINES]);
}

static void set_all_state(Thread *thread, VkCommandBuffer commands) {
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, thread->compute.layout, 0, 1,
                            &thread->compute.set, 0, NULL);
    static const uint32_t zeros[GPU_PUSH_BYTES / 4];
    push(thread, commands, 0, COUNT_OF(zeros), zeros);
    push_range(thread, commands, 0, WORDS);
    bind(thread, commands);
}

static void dispatch(Thread *thread, VkCommandBuffer commands) {
    push(thread, commands, WORDS, 1, &(uint32_t){thread->next_slot++});
    uint32_t way = below(thread, 8);
    if (way == 0)
        vkCmdDispatchIndirect(commands, thread->counts.handle, 0);
    else if (way == 1)
        vkCmdDispatchBase(commands, 0, 0, 0, 1, 1, 1);
    else
        vkCmdDispatch(commands, 1, 1, 1);
    gpu_barrier(commands);
}

static void record(Thread *thread, VkCommandBufferLevel level) {
    VkCommandBuffer commands = thread->buffers[level];
    VkCommandBufferInheritanceInfo inheritance = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_INFO};
    VkCommandBufferBeginInfo begin = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, NULL, 0,
                                      &inheritance};
    GPU_CHECK(vkBeginCommandBuffer(commands, &begin));
    set_all_state(thread, commands);
    uint32_t secondary_step = below(thread, STEPS);
    for (uint32_t step = 0; step < STEPS; step++) {
        uint32_t choice = below(thread, 8), first = below(thread, WORDS);
        if (step == secondary_step && level == VK_COMMAND_BUFFER_LEVEL_PRIMARY) {
            vkCmdExecuteCommands(commands, 1, &thread->buffers[VK_COMMAND_BUFFER_LEVEL_SECONDARY]);
            set_all_state(thread, commands);
        } else if (choice == 0) {
            bind(thread, commands);
        } else if (choice < 5) {
            push_range(thread, commands, first, 1 + below(thread, WORDS - first));
        } else {
            dispatch(thread, commands);
        }
    }
    GPU_CHECK(vkEndCommandBuffer(commands));
}

static void *play_round(void *context) {
    Thread *thread = context;
    thread->next_slot = 0;
    memset(thread->compute.output.words, 0, thread->compute.output.size);
    GPU_CHECK(vkResetCommandPool(gpu.device, thread->pool, 0));
    record(thread, VK_COMMAND_BUFFER_LEVEL_SECONDARY);
    record(thread, VK_COMMAND_BUFFER_LEVEL_PRIMARY);
    VkSubmitInfo batch = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                          .commandBufferCount = 1,
                          .pCommandBuffers = thread->buffers};
    for (uint32_t uses = 1 + below(thread, 2); uses > 0; uses--) {
        pthread_mutex_lock(&queue_lock);
        GPU_CHECK(vkQueueSubmit(gpu.queue, 1, &batch, thread->fence));
        pthread_mutex_unlock(&queue_lock);
        GPU_CHECK(vkWaitForFences(gpu.device, 1, &thread->fence, VK_TRUE, UINT64_MAX));
        GPU_CHECK(vkResetFences(gpu.device, 1, &thread->fence));
    }
    return NULL;
}

static Thread thread_create(uint32_t number) {
    Thread thread = {.random = (uint64_t)seed * THREADS + number,
                     .compute = gpu_compute_create(&gpu),
                     .counts = gpu_buffer_create(&gpu, 12, VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT)};
    memcpy(thread.counts.words, (uint32_t[]){1, 1, 1}, 12);
    VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .queueFamilyIndex = gpu.queue_family};
    GPU_CHECK(vkCreateCommandPool(gpu.device, &pool, NULL, &thread.pool));
    for (VkCommandBufferLevel level = 0; level < COUNT_OF(thread.buffers); level++) {
        VkCommandBufferAllocateInfo info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, NULL,
                                            thread.pool, level, 1};
        GPU_CHECK(vkAllocateCommandBuffers(gpu.device, &info, &thread.buffers[level]));
    }
    VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    GPU_CHECK(vkCreateFence(gpu.device, &fence, NULL, &thread.fence));
    return thread;
}

static void thread_destroy(Thread *thread) {
    vkDestroyFence(gpu.device, thread->fence, NULL);
    vkDestroyCommandPool(gpu.device, thread->pool, NULL);
    gpu_buffer_destroy(&gpu, &thread->counts);
    gpu_compute_destroy(&thread->compute);
}

/* Their layouts are destroyed at once, long before a variant is built. */
static void create_pipelines(void) {
    Spirv code = glsl_must_compile("random.comp", source, 3, DEBUG_INFO_NONE);
    GpuCompute compute = gpu_compute_create(&gpu);
    for (uint32_t i = 0; i < PIPELINES; i++) {
        GpuSpecialization storage;
        GPU_CHECK(gpu_compute_pipeline(&compute, (GpuCode){code.words, code.count},
                                       gpu_specialize(&storage, &i, 1), &pipelines[i]));
    }
    VkShaderCreateInfoEXT info = {.sType = VK_STRUCTURE_TYPE_SHADER_CREATE_INFO_EXT,
                                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                                  .codeType = VK_SHADER_CODE_TYPE_SPIRV_EXT,
                                  .codeSize = code.count * sizeof *code.words,
                                  .pCode = code.words,
                                  .pName = "main",
                                  .setLayoutCount = 1,
                                  .pSetLayouts = &compute.set_layout,
                                  .pushConstantRangeCount = 1,
                                  .pPushConstantRanges = &(VkPushConstantRange){
                                      VK_SHADER_STAGE_COMPUTE_BIT, 0, GPU_PUSH_BYTES}};
    if (bind_shaders)
        GPU_CHECK(COMMAND(CreateShadersEXT)(gpu.device, 1, &info, NULL, &shader_object));
    gpu_compute_destroy(&compute);
    spirv_free(&code);
}

static void open_device(bool with_layer) {
    GpuConfig config = {.layers = (const char *[]){with_layer ? GPU_HONE_LAYER : NULL, NULL},
                        .validate = with_layer,
                        .validate_synchronization = true};
    GPU_CHECK(gpu_open_instance(&gpu, &config));
#ifdef VK_EXT_shader_object
    VkPhysicalDeviceShaderObjectFeaturesEXT features = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_OBJECT_FEATURES_EXT, NULL, VK_TRUE};
    const char *extensions[] = {"VK_KHR_maintenance6", "VK_EXT_shader_object", NULL};
    if (gpu_has_extension(&gpu, extensions[0]) && gpu_has_extension(&gpu, extensions[1])) {
        config.extensions = extensions;
        config.device_chain = &features;
    }
#endif
    GPU_CHECK(gpu_open_device(&gpu, &config));
    push_constants2 = COMMAND(CmdPushConstants2KHR);
    bind_shaders = COMMAND(CmdBindShadersEXT);
    if (with_layer && !config.extensions)
        print_message("left out: shader objects and vkCmdPushConstants2, which are missing\n");
    create_pipelines();
}

/* Plays `rounds` rounds; with the layer, more until enough variants have had their verdict. Keeps
 * a hash of each round's results, and returns their number. */
static uint32_t play(bool with_layer, uint32_t rounds, uint64_t *hashes) {
    open_device(with_layer);
    Thread threads[THREADS];
    for (uint32_t i = 0; i < THREADS; i++)
        threads[i] = thread_create(i);
    uint32_t round = 0;
    for (; round < MAX_ROUNDS &&
           (round < rounds || (with_layer && logged("ns a dispatch") < ENOUGH_VERDICTS));
         round++) {
        for (Thread *thread = threads; thread < threads + THREADS; thread++)
            assert_int_equal(pthread_create(&thread->handle, NULL, play_round, thread), 0);
        for (Thread *thread = threads; thread < threads + THREADS; thread++) {
            pthread_join(thread->handle, NULL);
            const GpuBuffer *output = &thread->compute.output;
            hashes[round] = hash_bytes(output->words, output->size, hashes[round]);
        }
    }
    for (uint32_t i = 0; i < THREADS; i++)
        thread_destroy(&threads[i]);
    for (uint32_t i = 0; i < PIPELINES; i++)
        vkDestroyPipeline(gpu.device, pipelines[i], NULL);
    if (shader_object)
        COMMAND(DestroyShaderEXT)(gpu.device, shader_object, NULL);
    gpu_close(&gpu);
    assert_int_equal(gpu.validation_errors, 0);
    return round;
}

TEST(random_sequences_give_the_same_results) {
    static uint64_t with_layer[MAX_ROUNDS], without[MAX_ROUNDS];
    log_everything();
    profile_everything();
    setenv("HONE_ADAPTIVE", "true", true);
    uint32_t rounds = play(true, least_rounds, with_layer);
    play(false, rounds, without);
    print_message("seed %u: %u rounds, %u dispatches, %u of them with one of %zu variants\n", seed,
                  rounds, (unsigned)gpu_total("dispatch", "count"), (unsigned)variant_dispatches(),
                  logged("trial:"));
    assert_true(logged("ns a dispatch") >= ENOUGH_VERDICTS && variant_dispatches() > 0);
    assert_int_not_equal(without[0], without[1]);
    for (uint32_t round = 0; round < rounds; round++)
        if (with_layer[round] != without[round])
            fail_msg("the results of round %u differ", round);
}

static void make_pipelines_hot(void) {
    open_device(true);
    Thread thread = thread_create(0);
    for (int i = 0; i < 16; i++) {
        GPU_CHECK(vkResetCommandPool(gpu.device, thread.pool, 0));
        record(&thread, VK_COMMAND_BUFFER_LEVEL_SECONDARY);
    }
}

static void exit_after_a_build(void) {
    make_pipelines_hot();
    while (logged("trial:") == 0)
        usleep(1000);
}

static unsigned exit_delay_us;

static void exit_after_a_delay(void) {
    make_pipelines_hot();
    usleep(exit_delay_us);
}

/* The first child shows that these commands do start a build, however busy the machine is. */
TEST(exit_may_come_at_any_moment) {
    log_everything();
    setenv("HONE_ADAPTIVE", "true", true);
    run_in_child(exit_after_a_build);
    for (exit_delay_us = 1; exit_delay_us < 100000; exit_delay_us *= 32)
        run_in_child(exit_after_a_delay);
}

int main(int argc, char **argv) {
    if (argc > 1)
        seed = strtoul(argv[1], NULL, 0);
    if (argc > 2)
        least_rounds = strtoul(argv[2], NULL, 0);
    const struct CMUnitTest tests[] = {
        SANDBOXED(exit_may_come_at_any_moment),
        SANDBOXED(random_sequences_give_the_same_results),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
