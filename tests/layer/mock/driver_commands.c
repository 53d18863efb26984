/* The mock driver's command buffers, and the objects that commands use. */
#include "driver.h"

#include "layer/base/commands.h"
#include "queue.h"
#include "recorded.h"
#include "support/files.h"

typedef struct Pool {
    bool allows_timestamps;
    Commands *buffers;
} Pool;

typedef struct Buffer {
    VkDeviceSize size;
    char *memory;
} Buffer;

static VkResult submit(VkQueue queue, uint32_t count, const VkSubmitInfo *batch, VkFence fence) {
    for (uint32_t i = 0; i < batch->commandBufferCount; i++)
        mock_gpu_submit((Commands *)batch->pCommandBuffers[i]);
    if (!mock_gpu.is_paused)
        mock_gpu_resume();
    return VK_SUCCESS;
}

static VkResult wait_idle(VkQueue queue) {
    mock_gpu_resume();
    return VK_SUCCESS;
}

static VkResult present(VkQueue queue, const VkPresentInfoKHR *info) {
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
    else if (point == VK_PIPELINE_BIND_POINT_GRAPHICS)
        record(commands, (Command){BIND_GRAPHICS, .object = MOCK_OBJECT(void, pipeline)});
}

static void bind_shaders(VkCommandBuffer commands, uint32_t count,
                         const VkShaderStageFlagBits *stages, const VkShaderEXT *shaders) {
    Opcode opcode = *stages == VK_SHADER_STAGE_COMPUTE_BIT ? BIND : BIND_GRAPHICS;
    record(commands, (Command){opcode, .object = MOCK_OBJECT(void, *shaders)});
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

static void dispatch_by_address(VkCommandBuffer commands, const VkDispatchIndirect2InfoKHR *info) {
    dispatch(commands, (uint32_t)info->addressRange.address, 1, 1);
}

static void draw_by_address(VkCommandBuffer commands, const void *info) {
    record(commands, (Command){.opcode = DRAW});
}

static void execute_generated(VkCommandBuffer commands, VkBool32 preprocessed,
                              const VkGeneratedCommandsInfoEXT *info) {
    dispatch_once(commands);
}

static void draw(VkCommandBuffer commands, uint32_t a, uint32_t b, uint32_t c, uint32_t d) {
    record(commands, (Command){.opcode = DRAW});
}

static void trace(VkCommandBuffer commands, VkDeviceAddress address) {
    record(commands, (Command){.opcode = TRACE});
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
OBJECT(memory, VkDeviceMemory, VkMemoryAllocateInfo, info->allocationSize,
       mock.allocated_bytes += info->allocationSize)
OBJECT(layout, VkPipelineLayout, VkPipelineLayoutCreateInfo, 1, )
OBJECT(set_layout, VkDescriptorSetLayout, VkDescriptorSetLayoutCreateInfo, 1, )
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

static VkDeviceAddress get_address(VkDevice device, const VkBufferDeviceAddressInfo *info) {
    return (uintptr_t)MOCK_OBJECT(Buffer, info->buffer)->memory;
}

static void get_properties(VkPhysicalDevice device, VkPhysicalDeviceProperties *properties) {
    *properties = (VkPhysicalDeviceProperties){.vendorID = mock.vendor_id,
                                               .deviceID = mock.device_id,
                                               .driverVersion = mock.driver_version,
                                               .deviceType = mock.device_type,
                                               .deviceName = "mock",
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
        HOOK(CreateDescriptorSetLayout, create_set_layout),
        HOOK(DestroyDescriptorSetLayout, destroy_set_layout),
        HOOK(CreateBuffer, create_buffer),
        HOOK(DestroyBuffer, destroy_buffer),
        HOOK(GetBufferMemoryRequirements, get_needs),
        HOOK(BindBufferMemory, bind_memory),
        HOOK(MapMemory, map),
        HOOK(GetBufferDeviceAddressKHR, get_address),
        HOOK(CreateCommandPool, create_pool),
        HOOK(DestroyCommandPool, destroy_pool_and_buffers),
        HOOK(AllocateCommandBuffers, allocate_buffer),
        HOOK(BeginCommandBuffer, begin),
        HOOK(EndCommandBuffer, end),
        HOOK(QueueSubmit, submit),
        HOOK(QueueWaitIdle, wait_idle),
        HOOK(QueuePresentKHR, present),
        HOOK(CmdBindPipeline, bind),
        HOOK(CmdBindShadersEXT, bind_shaders),
        HOOK(CmdDispatch, dispatch),
        HOOK(CmdDispatchIndirect, dispatch_indirect),
        HOOK(CmdExecuteGeneratedCommandsEXT, execute_generated),
        HOOK(CmdDispatchIndirect2KHR, dispatch_by_address),
        {"vkCmdDrawIndirect2KHR", (PFN_vkVoidFunction)draw_by_address},
        HOOK(CmdDraw, draw),
        HOOK(CmdTraceRaysIndirect2KHR, trace),
        HOOK(CmdBeginRenderingKHR, begin_rendering),
        HOOK(CmdEndRenderingKHR, end_rendering),
        HOOK(CmdExecuteCommands, execute),
        HOOK(CmdResetQueryPool, reset_queries),
        HOOK(CmdWriteTimestamp, write_timestamp),
        HOOK(CmdCopyQueryPoolResults, copy_results),
        HOOK(CmdFillBuffer, fill),
        {"vkDestroySampler", ignore},
        {"vkDestroySamplerYcbcrConversionKHR", ignore},
        {"vkFreeCommandBuffers", ignore},
        {"vkCmdPipelineBarrier", ignore},
        {"vkCmdPushConstants", ignore},
        /* From the future. */
        {"vkCmdBeginRendering9", ignore},
        {"vkCmdBindPipeline9", ignore},
        {0},
    };
    return hook_named(commands, name);
}
