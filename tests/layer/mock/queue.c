#include "queue.h"

#include "layer/commands.h"
#include "support/files.h"
#include "support/heap.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REQUIRE(condition) ((condition) ? (void)0 : refuse(#condition))

static _Noreturn void refuse(const char *rule) {
    fprintf(stderr, "the mock GPU requires %s\n", rule);
    abort();
}

typedef enum Opcode {
    BIND,
    DISPATCH,
    WORK,
    RESET,
    TIMESTAMP,
    COPY,
    FILL,
    EXECUTE,
    BEGIN_PASS,
    END_PASS
} Opcode;

typedef struct Command {
    Opcode opcode;
    void *object;
    uint32_t number;
    char *destination;
} Command;

typedef struct Commands {
    void *dispatch_key;
    bool allows_timestamps;
    struct Commands *next_in_pool;
    size_t count;
    Command list[1024];
} Commands;

typedef struct Pool {
    bool allows_timestamps;
    Commands *buffers;
} Pool;

typedef struct Query {
    enum {
        QUERY_NEW,
        QUERY_RESET,
        QUERY_WRITTEN
    } state;
    uint64_t ticks;
} Query;

typedef struct Buffer {
    VkDeviceSize size;
    char *memory;
} Buffer;

typedef struct Execution {
    VkPipeline compute;
    bool is_in_pass, is_suspended;
} Execution;

MockGpu mock_gpu;
static const Commands *waiting[16];
static size_t waiting_count;

void mock_gpu_reset(void) {
    mock_gpu = (MockGpu){.period = 1, .valid_bits = 64, .work_ticks = 1000, .variant_ticks = 1000};
    waiting_count = 0;
}

bool mock_is_variant(VkPipeline pipeline) {
    for (size_t i = 0; i < COUNT_OF(mock_gpu.own_pipelines); i++)
        if (mock_gpu.own_pipelines[i] == pipeline)
            return false;
    return true;
}

static void run_query_command(const Command *command) {
    Query *queries = command->object;
    for (uint32_t i = 0; i < command->number; i++) {
        if (command->opcode == RESET) {
            queries[i].state = QUERY_RESET;
        } else if (command->opcode == TIMESTAMP) {
            REQUIRE(queries[i].state == QUERY_RESET);
            queries[i] =
                (Query){QUERY_WRITTEN, mock_gpu.clock & UINT64_MAX >> (64 - mock_gpu.valid_bits)};
            mock_gpu.timestamps++;
        } else {
            REQUIRE(queries[i].state == QUERY_WRITTEN);
            memcpy(command->destination + i * sizeof(uint64_t), &queries[i].ticks,
                   sizeof(uint64_t));
        }
    }
}

static void run(const Commands *commands, Execution *state) {
    for (const Command *command = commands->list; command < commands->list + commands->count;
         command++) {
        switch (command->opcode) {
        case BIND:
            state->compute = HANDLE_OF(VkPipeline, command->object);
            break;
        case DISPATCH:
            mock_gpu.dispatched[mock_gpu.dispatch_count++ % MAX_MOCK_DISPATCHES] = state->compute;
            mock_gpu.clock +=
                command->number *
                (mock_is_variant(state->compute) ? mock_gpu.variant_ticks : mock_gpu.work_ticks);
            break;
        case WORK:
            mock_gpu.clock += mock_gpu.work_ticks;
            break;
        case EXECUTE:
            run(command->object, state);
            break;
        case BEGIN_PASS:
            state->is_in_pass = true;
            state->is_suspended = command->number & VK_RENDERING_SUSPENDING_BIT;
            break;
        case END_PASS:
            state->is_in_pass = false;
            break;
        default:
            REQUIRE(commands->allows_timestamps && !state->is_in_pass && !state->is_suspended);
            if (command->opcode == FILL)
                memcpy(command->destination, &command->number, sizeof command->number);
            else
                run_query_command(command);
        }
    }
}

void mock_gpu_resume(void) {
    Execution state = {0};
    for (size_t i = 0; i < waiting_count; i++)
        run(waiting[i], &state);
    waiting_count = 0;
    mock_gpu.is_paused = false;
}

void mock_gpu_run_newest(void) {
    run(waiting[--waiting_count], &(Execution){0});
}

static VkResult submit(VkQueue queue, uint32_t count, const VkSubmitInfo *batch, VkFence fence) {
    for (uint32_t i = 0; i < batch->commandBufferCount; i++)
        waiting[waiting_count++] = (Commands *)batch->pCommandBuffers[i];
    if (!mock_gpu.is_paused)
        mock_gpu_resume();
    return VK_SUCCESS;
}

static VkResult wait_idle(VkQueue queue) {
    mock_gpu_resume();
    return VK_SUCCESS;
}

static void record(VkCommandBuffer handle, Command command) {
    Commands *commands = (Commands *)handle;
    REQUIRE(commands->count < COUNT_OF(commands->list));
    commands->list[commands->count++] = command;
}

static void bind(VkCommandBuffer commands, VkPipelineBindPoint point, VkPipeline pipeline) {
    if (point == VK_PIPELINE_BIND_POINT_COMPUTE)
        record(commands, (Command){BIND, .object = MOCK_OBJECT(void, pipeline)});
}

static void bind_shaders(VkCommandBuffer commands, uint32_t count,
                         const VkShaderStageFlagBits *stages, const VkShaderEXT *shaders) {
    if (*stages == VK_SHADER_STAGE_COMPUTE_BIT)
        record(commands, (Command){BIND, .object = MOCK_OBJECT(void, *shaders)});
}

static void dispatch(VkCommandBuffer commands, uint32_t x, uint32_t y, uint32_t z) {
    record(commands, (Command){DISPATCH, .number = x});
}

static void dispatch_once(VkCommandBuffer commands) {
    dispatch(commands, 1, 1, 1);
}

static void dispatch_indirect(VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize offset) {
    dispatch_once(commands);
}

static void execute_generated(VkCommandBuffer commands, VkBool32 preprocessed,
                              const VkGeneratedCommandsInfoEXT *info) {
    dispatch_once(commands);
}

static void draw(VkCommandBuffer commands, uint32_t a, uint32_t b, uint32_t c, uint32_t d) {
    record(commands, (Command){.opcode = WORK});
}

static void trace(VkCommandBuffer commands, VkDeviceAddress address) {
    record(commands, (Command){.opcode = WORK});
}

static void begin_rendering(VkCommandBuffer commands, const VkRenderingInfo *info) {
    record(commands, (Command){BEGIN_PASS, .number = info->flags});
}

static void end_rendering(VkCommandBuffer commands) {
    record(commands, (Command){.opcode = END_PASS});
}

static void execute(VkCommandBuffer commands, uint32_t count, const VkCommandBuffer *secondaries) {
    for (uint32_t i = 0; i < count; i++)
        record(commands, (Command){EXECUTE, .object = secondaries[i]});
}

static void reset_queries(VkCommandBuffer commands, VkQueryPool pool, uint32_t first,
                          uint32_t count) {
    record(commands, (Command){RESET, MOCK_OBJECT(Query, pool) + first, .number = count});
}

static void write_timestamp(VkCommandBuffer commands, VkPipelineStageFlagBits stage,
                            VkQueryPool pool, uint32_t query) {
    record(commands, (Command){TIMESTAMP, MOCK_OBJECT(Query, pool) + query, .number = 1});
}

static void copy_results(VkCommandBuffer commands, VkQueryPool pool, uint32_t first, uint32_t count,
                         VkBuffer buffer, VkDeviceSize offset, VkDeviceSize stride,
                         VkQueryResultFlags flags) {
    record(commands, (Command){COPY, MOCK_OBJECT(Query, pool) + first, count,
                               MOCK_OBJECT(Buffer, buffer)->memory + offset});
}

static void fill(VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize offset, VkDeviceSize size,
                 uint32_t value) {
    record(commands, (Command){FILL, NULL, value, MOCK_OBJECT(Buffer, buffer)->memory + offset});
}

/* Stands in for every command whose arguments the mock has no use for. */
static void ignore(void) {}

static VkResult begin(VkCommandBuffer commands, const VkCommandBufferBeginInfo *info) {
    ((Commands *)commands)->count = 0;
    return VK_SUCCESS;
}

static VkResult end(VkCommandBuffer commands) {
    return VK_SUCCESS;
}

/* Defines create_NAME and destroy_NAME for an object of `size` bytes. */
#define OBJECT(name, Handle, Info, size, initialize)                                               \
    static VkResult create_##name(VkDevice device, const Info *info, Allocator allocator,          \
                                  Handle handle[]) {                                               \
        VkResult result = mock_call();                                                             \
        if (result != VK_SUCCESS)                                                                  \
            return result;                                                                         \
        *handle = HANDLE_OF(Handle, mock_create(size));                                            \
        initialize;                                                                                \
        return VK_SUCCESS;                                                                         \
    }                                                                                              \
    static void destroy_##name(VkDevice device, Handle handle, Allocator allocator) {              \
        mock_destroy(MOCK_OBJECT(void, handle));                                                   \
    }
OBJECT(queries, VkQueryPool, VkQueryPoolCreateInfo, info->queryCount * sizeof(Query), )
OBJECT(memory, VkDeviceMemory, VkMemoryAllocateInfo, info->allocationSize, )
OBJECT(layout, VkPipelineLayout, VkPipelineLayoutCreateInfo, 1, )
OBJECT(buffer, VkBuffer, VkBufferCreateInfo, sizeof(Buffer),
       MOCK_OBJECT(Buffer, *handle)->size = info->size)
OBJECT(pool, VkCommandPool, VkCommandPoolCreateInfo, sizeof(Pool),
       MOCK_OBJECT(Pool, *handle)->allows_timestamps = info->queueFamilyIndex == FAMILY_TIMED &&
                                                       !(info->flags &
                                                         VK_COMMAND_POOL_CREATE_PROTECTED_BIT))

static VkResult allocate_buffer(VkDevice device, const VkCommandBufferAllocateInfo *info,
                                VkCommandBuffer *handle) {
    Pool *pool = MOCK_OBJECT(Pool, info->commandPool);
    Commands *commands = mock_create(sizeof *commands);
    commands->dispatch_key = device;
    commands->allows_timestamps = pool->allows_timestamps;
    commands->next_in_pool = pool->buffers;
    pool->buffers = commands;
    *handle = (VkCommandBuffer)commands;
    return VK_SUCCESS;
}

static void destroy_pool_and_buffers(VkDevice device, VkCommandPool pool, Allocator allocator) {
    for (Commands *commands = MOCK_OBJECT(Pool, pool)->buffers, *next; commands; commands = next) {
        next = commands->next_in_pool;
        mock_destroy(commands);
    }
    destroy_pool(device, pool, allocator);
}

static void get_needs(VkDevice device, VkBuffer buffer, VkMemoryRequirements *needs) {
    *needs = (VkMemoryRequirements){MOCK_OBJECT(Buffer, buffer)->size, 1, 1};
}

static VkResult bind_memory(VkDevice device, VkBuffer buffer, VkDeviceMemory memory,
                            VkDeviceSize offset) {
    MOCK_OBJECT(Buffer, buffer)->memory = MOCK_OBJECT(char, memory);
    return mock_call();
}

static VkResult map(VkDevice device, VkDeviceMemory memory, VkDeviceSize offset, VkDeviceSize size,
                    VkMemoryMapFlags flags, void **mapped) {
    *mapped = MOCK_OBJECT(void, memory);
    return mock_call();
}

static void get_properties(VkPhysicalDevice device, VkPhysicalDeviceProperties *properties) {
    *properties = (VkPhysicalDeviceProperties){.deviceName = "mock",
                                               .limits.timestampPeriod = mock_gpu.period};
}

static void get_memory(VkPhysicalDevice device, VkPhysicalDeviceMemoryProperties *memory) {
    *memory = (VkPhysicalDeviceMemoryProperties){.memoryTypeCount = 1};
    memory->memoryTypes[0].propertyFlags =
        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
}

static void get_families(VkPhysicalDevice device, uint32_t *count,
                         VkQueueFamilyProperties *families) {
    *count = 2;
    families[FAMILY_TIMED] = (VkQueueFamilyProperties){.timestampValidBits = mock_gpu.valid_bits};
    families[FAMILY_UNTIMED] = (VkQueueFamilyProperties){0};
}

PFN_vkVoidFunction mock_queue_command(const char *name) {
    static const Hook commands[] = {
        HOOK(GetPhysicalDeviceProperties, get_properties),
        HOOK(GetPhysicalDeviceMemoryProperties, get_memory),
        HOOK(GetPhysicalDeviceQueueFamilyProperties, get_families),
        HOOK(CreateQueryPool, create_queries),
        HOOK(DestroyQueryPool, destroy_queries),
        HOOK(AllocateMemory, create_memory),
        HOOK(FreeMemory, destroy_memory),
        HOOK(CreatePipelineLayout, create_layout),
        HOOK(DestroyPipelineLayout, destroy_layout),
        HOOK(CreateBuffer, create_buffer),
        HOOK(DestroyBuffer, destroy_buffer),
        HOOK(GetBufferMemoryRequirements, get_needs),
        HOOK(BindBufferMemory, bind_memory),
        HOOK(MapMemory, map),
        HOOK(CreateCommandPool, create_pool),
        HOOK(DestroyCommandPool, destroy_pool_and_buffers),
        HOOK(AllocateCommandBuffers, allocate_buffer),
        HOOK(BeginCommandBuffer, begin),
        HOOK(EndCommandBuffer, end),
        HOOK(QueueSubmit, submit),
        HOOK(QueueWaitIdle, wait_idle),
        HOOK(CmdBindPipeline, bind),
        HOOK(CmdBindShadersEXT, bind_shaders),
        HOOK(CmdDispatch, dispatch),
        HOOK(CmdDispatchIndirect, dispatch_indirect),
        HOOK(CmdExecuteGeneratedCommandsEXT, execute_generated),
        HOOK(CmdDraw, draw),
        HOOK(CmdTraceRaysIndirect2KHR, trace),
        HOOK(CmdBeginRenderingKHR, begin_rendering),
        HOOK(CmdEndRenderingKHR, end_rendering),
        HOOK(CmdExecuteCommands, execute),
        HOOK(CmdResetQueryPool, reset_queries),
        HOOK(CmdWriteTimestamp, write_timestamp),
        HOOK(CmdCopyQueryPoolResults, copy_results),
        HOOK(CmdFillBuffer, fill),
        {"vkFreeCommandBuffers", ignore},
        {"vkCmdPipelineBarrier", ignore},
        {"vkCmdPushConstants", ignore},
        {"vkCmdPushConstants2KHR", ignore},
        {"vkCmdPushDataEXT", ignore},
        /* Two from the future. */
        {"vkCmdPushConstants9", ignore},
        {"vkCmdDispatch9", (PFN_vkVoidFunction)dispatch_once},
        {0},
    };
    return hook_named(commands, name);
}
