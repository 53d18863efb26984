/* A program for tuning, with the layer built in, on the mock driver's exact clock. Each of its
 * shaders divides by a uniform word, and takes 100 ms unless a guard for that word's value holds.
 * It prints a result, and on standard error how often each shader ran with such a guard. */
#include "../layer/mock/recorder.h"

#include "os/threads.h"
#include "support/options.h"
#include "tuning/record.h"

#include <pthread.h>
#include <spirv/unified1/spirv.h>
#include <stdio.h>
#include <sys/resource.h>

enum {
    MAX_SHADERS = 8,
    SALT = 0x5A170000,
    USUAL_NS = 100000000
};

static struct {
    unsigned shaders, first, idle, rounds, width, percent, later_percent, faulty, move, threads;
    bool replays, reads_width, has_tiny_shader, has_floats, fails, shows_memory;
} given = {.shaders = 1, .rounds = 12, .width = 24, .percent = 25, .threads = 1};

static unsigned guarded_runs[MAX_SHADERS];
static VkPipeline pipelines[MAX_SHADERS];

/* dst = dst / width + SALT, perhaps by way of floats. Compiling GLSL would be most of a run. */
static Spirv assemble(void) {
    char *text = format("OpCapability Shader\n"
                        "OpMemoryModel Logical GLSL450\n"
                        "OpEntryPoint GLCompute %%main \"main\"\n"
                        "OpExecutionMode %%main LocalSize 1 1 1\n"
                        "OpDecorate %%Word Block\n"
                        "OpMemberDecorate %%Word 0 Offset 0\n"
                        "OpDecorate %%out DescriptorSet 0\n"
                        "OpDecorate %%out Binding 1\n"
                        "OpDecorate %%sizes DescriptorSet 0\n"
                        "OpDecorate %%sizes Binding 2\n"
                        "%%void = OpTypeVoid\n"
                        "%%function = OpTypeFunction %%void\n"
                        "%%uint = OpTypeInt 32 0\n"
                        "%%float = OpTypeFloat 32\n"
                        "%%Word = OpTypeStruct %%uint\n"
                        "%%stored_block = OpTypePointer StorageBuffer %%Word\n"
                        "%%stored_word = OpTypePointer StorageBuffer %%uint\n"
                        "%%uniform_block = OpTypePointer Uniform %%Word\n"
                        "%%uniform_word = OpTypePointer Uniform %%uint\n"
                        "%%out = OpVariable %%stored_block StorageBuffer\n"
                        "%%sizes = OpVariable %%uniform_block Uniform\n"
                        "%%zero = OpConstant %%uint 0\n"
                        "%%salt = OpConstant %%uint %d\n"
                        "%%main = OpFunction %%void None %%function\n"
                        "%%start = OpLabel\n"
                        "%%dst = OpAccessChain %%stored_word %%out %%zero\n"
                        "%%place = OpAccessChain %%uniform_word %%sizes %%zero\n"
                        "%%x = OpLoad %%uint %%dst\n"
                        "%%width = OpLoad %%uint %%place\n"
                        "%%quotient = OpUDiv %%uint %%x %%width\n"
                        "%s"
                        "%%sum = OpIAdd %%uint %%value %%salt\n"
                        "OpStore %%dst %%sum\n"
                        "OpReturn\n"
                        "OpFunctionEnd\n",
                        SALT,
                        given.has_floats ? "%real = OpConvertUToF %float %quotient\n"
                                           "%square = OpFMul %float %real %real\n"
                                           "%value = OpBitcast %uint %square\n"
                                         : "%value = OpCopyObject %uint %quotient\n");
    Message error;
    Spirv code = spirv_assemble(text, 3, &error);
    if (!code.words)
        die("%s", error.text);
    free(text);
    return code;
}

/* The first constant from `least` on, and less than `range` above it; or NULL. */
static uint32_t *find_constant(Spirv code, uint32_t least, uint32_t range) {
    for (const uint32_t *i = NULL; (i = spirv_next(code, i));)
        if (spirv_opcode(i) == SpvOpConstant && i[3] - least < range)
            return code.words + (i - code.words) + 3;
    return NULL;
}

static VkPipeline create_pipeline(Spirv code, unsigned number) {
    *find_constant(code, SALT, 1 << 20) = SALT + number;
    Stage stage;
    VkComputePipelineCreateInfo info = compute_info(&stage, VK_NULL_HANDLE, code, 0);
    return HANDLE_OF(VkPipeline, create_compute(&recorder.app, info));
}

static uint64_t value_of(Spirv code, uint32_t id) {
    for (const uint32_t *i = NULL; (i = spirv_next(code, i));)
        if (spirv_opcode(i) == SpvOpConstant && i[2] == id)
            return i[3];
    return 0;
}

/* As hone.h says that a shader does. The mock's addresses are pointers, and the shader's only
 * composite constants are those of the two halves of its table's address. */
static void count_width(Spirv code) {
    const uint32_t *halves = spirv_find(code, SpvOpConstantComposite);
    uint64_t holder = value_of(code, halves[4]) << 32 | value_of(code, halves[3]);
    const uint64_t *address = MOCK_OBJECT(uint64_t, holder - holder % sizeof *address);
    uint32_t *slot = address ? MOCK_OBJECT(uint32_t, *address) : NULL;
    if (slot && slot[0]++ == 0)
        slot[1] = given.width;
}

static uint64_t run_shader(VkPipeline pipeline) {
    Spirv code = MOCK_OBJECT(MockPipeline, pipeline)->stages[0].module.code;
    unsigned index = *find_constant(code, SALT, 1 << 20) - SALT - given.first;
    uint64_t ns = given.has_tiny_shader && index + 1 == given.shaders ? USUAL_NS / 1000 : USUAL_NS;
    if (spirv_count_opcode(code, SpvOpAtomicIAdd))
        count_width(code);
    if (!spirv_count_opcode(code, SpvOpIEqual) || spirv_count_opcode(code, SpvOpAtomicIAdd) ||
        !find_constant(code, given.width, 1))
        return ns;
    guarded_runs[index]++;
    return ns * given.percent / 100;
}

/* The mock GPU is for one thread at a time, but recording is not. */
static void *run_rounds(void *pool) {
    static pthread_mutex_t queue = PTHREAD_MUTEX_INITIALIZER;
    VkCommandBuffer commands = new_buffer(*(VkCommandPool *)pool, VK_COMMAND_BUFFER_LEVEL_PRIMARY);
    for (unsigned round = 0; round < given.rounds; round++) {
        if (round == 0 || !given.replays) {
            begin(commands, 0);
            for (unsigned i = 0; i < given.shaders; i++) {
                bind_compute(commands, pipelines[i]);
                dispatch(commands, 1);
            }
            end(commands);
        }
        pthread_mutex_lock(&queue);
        submit(commands);
        wait_idle();
        pthread_mutex_unlock(&queue);
    }
    return NULL;
}

static void run_threads(void) {
    pthread_t threads[MAX_SHADERS];
    VkCommandPool pools[MAX_SHADERS];
    for (unsigned i = 0; i < given.threads; i++) {
        pools[i] = new_pool(FAMILY_TIMED, 0);
        pthread_create(&threads[i], NULL, run_rounds, &pools[i]);
    }
    for (unsigned i = 0; i < given.threads; i++) {
        pthread_join(threads[i], NULL);
        CALL(&recorder.app, DestroyCommandPool, pools[i], NULL);
    }
}

/* The pause is long enough for `adaptive` to save what the first part has shown. */
static void run_later_part(void) {
    os_sleep_ms(1100);
    given.percent = given.later_percent;
    given.rounds *= 8;
    run_threads();
}

/* The mock has no window, so this saves a frame of one pixel as the layer would. */
static void save_frame(unsigned move) {
    const char *folder = getenv(PICTURE_FOLDER_VARIABLE);
    if (!folder || !given.move)
        return;
    struct {
        uint8_t pixel[4];
        PictureFormat format;
    } frame = {{0, (uint8_t)move, 0, 255}, {1, 1, VK_FORMAT_B8G8R8A8_UNORM}};
    char *path = format("%s/1-3" PICTURE_EXTENSION, folder);
    write_file(path, &frame, sizeof frame);
    free(path);
}

static void read_options(int argc, char **argv) {
    const Flag flags[] = {
        {"shaders", "N", "that run, up to 8", .number = &given.shaders},
        {"first", "N", "the number of the first, which makes them other shaders",
         .number = &given.first},
        {"idle", "N", "more, that are only created", .number = &given.idle},
        {"rounds", "N", "of one submission each", .number = &given.rounds},
        {"threads", "N", "that record and submit, up to 8", .number = &given.threads},
        {"width", "N", "the word's value", .number = &given.width},
        {"percent", "N", "of the time that is left with a guard", .number = &given.percent},
        {"later", "N", "that percentage in a longer part, after a pause",
         .number = &given.later_percent},
        {"faulty", "N", "the shader, from 1, whose guard does harm", .number = &given.faulty},
        {"move", "N", "have a frame, which that moves so far", .number = &given.move},
        {"fail", NULL, "that harm is a failure, and not another result", .given = &given.fails},
        {"replay", NULL, "record the commands once", .given = &given.replays},
        {"read", NULL, "read the width from standard input", .given = &given.reads_width},
        {"tiny", NULL, "the last shader takes a thousandth", .given = &given.has_tiny_shader},
        {"floats", NULL, "the word shapes floats", .given = &given.has_floats},
        {"memory", NULL, "print the peak of memory, in MiB", .given = &given.shows_memory}};
    parse_command_line(argc, argv,
                       &(Usage){"\nStands in for a program that is tuned.", .flags = flags,
                                .flag_count = COUNT_OF(flags)});
    char line[32];
    if (given.reads_width)
        given.width = fgets(line, sizeof line, stdin) ? (unsigned)strtoul(line, NULL, 10) : 1;
}

static void print_outcome(bool has_hooks, unsigned device_mib) {
    fprintf(stderr, "%s; guarded runs:", has_hooks ? "hooked" : "no hooks");
    for (unsigned i = 0; i < given.shaders; i++)
        fprintf(stderr, " %u", guarded_runs[i]);
    fputc('\n', stderr);
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    if (given.shows_memory)
        fprintf(stderr, "host %ld MiB, device %u MiB\n", usage.ru_maxrss >> 10, device_mib);
}

int main(int argc, char **argv) {
    read_options(argc, argv);
    mock_gpu_reset();
    mock.offers_addresses = true;
    mock_gpu.run = run_shader;
    recorder_open((AppConfig){0});
    Spirv code = assemble();
    VkPipeline *idle = allocate(given.idle + 1, sizeof(VkPipeline));
    for (unsigned i = 0; i < given.idle; i++)
        idle[i] = create_pipeline(code, 1000 + i);
    for (unsigned i = 0; i < given.shaders; i++)
        pipelines[i] = create_pipeline(code, given.first + i);
    spirv_free(&code);
    run_threads();
    if (given.later_percent)
        run_later_part();

    bool has_hooks =
        (PFN_vkVoidFunction)COMMAND(CmdDispatch) != mock_queue_command("vkCmdDispatch");
    print_outcome(has_hooks, (unsigned)(mock.allocated_bytes >> 20));
    for (unsigned i = 0; i < given.idle; i++)
        CALL(&recorder.app, DestroyPipeline, idle[i], NULL);
    for (unsigned i = 0; i < given.shaders; i++)
        CALL(&recorder.app, DestroyPipeline, pipelines[i], NULL);
    free(idle);
    recorder_close();

    bool is_harmed = given.faulty && guarded_runs[given.faulty - 1];
    save_frame(is_harmed ? given.move : 0);
    puts(is_harmed ? "another result" : "the result");
    return (is_harmed && given.fails) || mock.live_objects ? EXIT_FAILURE : EXIT_SUCCESS;
}
