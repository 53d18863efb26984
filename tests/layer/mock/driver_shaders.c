/* The mock driver's modules, pipelines, identifiers and keys. */
#include "driver.h"

#include "layer/base/chain.h"
#include "layer/base/commands.h"
#include "layer/base/hash.h"
#include "support/heap.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static Spirv copy_code(const void *code, size_t size) {
    uint32_t *words = heap_allocate_unfailing(size + sizeof *words);
    return (Spirv){memcpy(words, code, size), (size + 3) / sizeof *words};
}

static uint64_t hash_code(Spirv code) {
    return hash_bytes(code.words, code.count * sizeof *code.words, 0);
}

static bool is_refused(const Spirv *only, const void *code, size_t size) {
    return only && hash_code(*only) != hash_bytes(code, size, 0);
}

static MockModule *shared_module;

static VkResult create_module(VkDevice device, const VkShaderModuleCreateInfo *info,
                              Allocator allocator, VkShaderModule *handle) {
    VkResult result = mock_call();
    if (result != VK_SUCCESS)
        return result;
    if (is_refused(mock.only_module_code, info->pCode, info->codeSize))
        return VK_ERROR_INVALID_SHADER_NV;
    MockModule *module = mock.shares_module_handles ? shared_module : NULL;
    if (!module) {
        module = mock_create(sizeof *module);
        module->code = copy_code(info->pCode, info->codeSize);
    }
    if (mock.shares_module_handles)
        shared_module = module;
    module->creations++;
    *handle = HANDLE_OF(VkShaderModule, module);
    return VK_SUCCESS;
}

static void destroy_module(VkDevice device, VkShaderModule handle, Allocator allocator) {
    MockModule *module = MOCK_OBJECT(MockModule, handle);
    if (!module || --module->creations > 0)
        return;
    if (module == shared_module)
        shared_module = NULL;
    free(module->code.words);
    mock_destroy(module);
}

static VkResult set_name(VkDevice device, const VkDebugUtilsObjectNameInfoEXT *info) {
    MockModule *module = MOCK_OBJECT(MockModule, info->objectHandle);
    if (info->objectType == VK_OBJECT_TYPE_SHADER_MODULE)
        snprintf(module->name, sizeof module->name, "%s", info->pObjectName);
    return mock_call();
}

static void set_identifier(VkShaderModuleIdentifierEXT *identifier, uint64_t hash) {
    identifier->identifierSize = sizeof hash;
    memcpy(identifier->identifier, &hash, sizeof hash);
}

static void get_module_identifier(VkDevice device, VkShaderModule module,
                                  VkShaderModuleIdentifierEXT *identifier) {
    set_identifier(identifier, hash_code(MOCK_OBJECT(MockModule, module)->code));
}

static void get_info_identifier(VkDevice device, const VkShaderModuleCreateInfo *info,
                                VkShaderModuleIdentifierEXT *identifier) {
    set_identifier(identifier, hash_bytes(info->pCode, info->codeSize, 0));
}

static void add_stage(MockPipeline *pipeline, const VkPipelineShaderStageCreateInfo *info) {
    MockStage *stage = &pipeline->stages[pipeline->stage_count++];
    const MockModule *module = MOCK_OBJECT(MockModule, info->module);
    const VkShaderModuleCreateInfo *chained =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO);
    const VkPipelineShaderStageModuleIdentifierCreateInfoEXT *identifier = chain_find(
        info->pNext, VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_MODULE_IDENTIFIER_CREATE_INFO_EXT);
    if (module) {
        stage->module = *module;
        stage->module.code = copy_code(module->code.words, module->code.count * sizeof(uint32_t));
    } else if (chained) {
        stage->module.code = copy_code(chained->pCode, chained->codeSize);
    }
    uint64_t hash = hash_code(stage->module.code);
    if (identifier && identifier->identifierSize)
        memcpy(&hash, identifier->pIdentifier, sizeof hash);
    stage->has_value = info->pSpecializationInfo;
    if (stage->has_value)
        memcpy(&stage->value, info->pSpecializationInfo->pData, sizeof stage->value);
    pipeline->key = hash_bytes(&hash, sizeof hash, pipeline->key + stage->value);
}

static void destroy_pipeline(VkDevice device, VkPipeline handle, Allocator allocator) {
    MockPipeline *pipeline = MOCK_OBJECT(MockPipeline, handle);
    for (uint32_t i = 0; pipeline && i < pipeline->stage_count; i++)
        free(pipeline->stages[i].module.code.words);
    mock_destroy(pipeline);
}

/* What all kinds of create info come down to. */
typedef struct Request {
    const void *chain;
    VkPipelineCreateFlags flags;
    uint32_t stage_count;
    const VkPipelineShaderStageCreateInfo *stages;
    VkPipeline base;
    int32_t base_index;
    bool is_object;
} Request;

#define REQUEST_WITH_STAGE_ARRAY(Type)                                                             \
    {                                                                                              \
        const Type *info = (const Type *)infos + index;                                            \
        return (Request){info->pNext,                                                              \
                         info->flags,                                                              \
                         info->stageCount,                                                         \
                         info->pStages,                                                            \
                         info->basePipelineHandle,                                                 \
                         info->basePipelineIndex,                                                  \
                         false};                                                                   \
    }

static Request request_at(const void *infos, uint32_t index) {
    switch (((const VkBaseInStructure *)infos)->sType) {
    case VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO:
        REQUEST_WITH_STAGE_ARRAY(VkGraphicsPipelineCreateInfo)
    case VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR:
        REQUEST_WITH_STAGE_ARRAY(VkRayTracingPipelineCreateInfoKHR)
    case VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_NV:
        REQUEST_WITH_STAGE_ARRAY(VkRayTracingPipelineCreateInfoNV)
    default: {
        const VkComputePipelineCreateInfo *info =
            (const VkComputePipelineCreateInfo *)infos + index;
        return (Request){info->pNext,
                         info->flags,
                         1,
                         &info->stage,
                         info->basePipelineHandle,
                         info->basePipelineIndex,
                         false};
    }
    }
}

static MockPipeline *build(Request request) {
    MockPipeline *pipeline = mock_create(sizeof *pipeline);
    const VkPipelineCreateFlags2CreateInfoKHR *flags2 =
        chain_find(request.chain, VK_STRUCTURE_TYPE_PIPELINE_CREATE_FLAGS_2_CREATE_INFO_KHR);
    pipeline->flags = flags2 ? (VkPipelineCreateFlags)flags2->flags : request.flags;
    pipeline->key =
        2 * request.is_object + (pipeline->flags & VK_PIPELINE_CREATE_DISABLE_OPTIMIZATION_BIT);
    pipeline->base = request.base;
    pipeline->base_index = request.base_index;
    const VkPipelineLibraryCreateInfoKHR *link =
        chain_find(request.chain, VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR);
    for (uint32_t i = 0; link && link->pLibraries && i < link->libraryCount; i++)
        pipeline->libraries[i] = link->pLibraries[i];
    bool ignores_stages = chain_find(request.chain, VK_STRUCTURE_TYPE_PIPELINE_BINARY_INFO_KHR) ||
                          request.stage_count > sizeof pipeline->stages / sizeof *pipeline->stages;
    for (uint32_t i = 0; !ignores_stages && i < request.stage_count; i++)
        add_stage(pipeline, &request.stages[i]);
    return pipeline;
}

void mock_empty_cache(void) {
    for (size_t i = 0; i < MOCK_CACHE_SIZE; i++)
        mock.cached_keys[i] = 0;
}

static bool is_cached(uint64_t key) {
    for (size_t i = 0; i < MOCK_CACHE_SIZE; i++)
        if (mock.cached_keys[i] == key)
            return true;
    return false;
}

static VkResult compile(Request request, VkPipelineCache cache, VkPipeline *handle) {
    MockPipeline *pipeline = build(request);
    pipeline->cache = cache;
    bool hits = is_cached(pipeline->key);
    VkResult result = VK_PIPELINE_COMPILE_REQUIRED;
    if (hits || !(pipeline->flags & VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT)) {
        if (mock.while_compiling)
            mock.while_compiling();
        Spirv code = pipeline->stages[0].module.code;
        result = mock_call();
        if (is_refused(mock.only_pipeline_code, code.words, code.count * sizeof *code.words))
            result = VK_ERROR_UNKNOWN;
    }
    mock.misses += result == VK_PIPELINE_COMPILE_REQUIRED;
    if (result != VK_SUCCESS) {
        destroy_pipeline(NULL, HANDLE_OF(VkPipeline, pipeline), NULL);
        return result;
    }
    const VkPipelineCreationFeedbackCreateInfo *feedback =
        chain_find(request.chain, VK_STRUCTURE_TYPE_PIPELINE_CREATION_FEEDBACK_CREATE_INFO);
    if (feedback)
        feedback->pPipelineCreationFeedback->flags =
            VK_PIPELINE_CREATION_FEEDBACK_VALID_BIT |
            (hits ? VK_PIPELINE_CREATION_FEEDBACK_APPLICATION_PIPELINE_CACHE_HIT_BIT : 0);
    if (!hits)
        mock.cached_keys[mock.compilations++ % MOCK_CACHE_SIZE] = pipeline->key;
    *handle = HANDLE_OF(VkPipeline, pipeline);
    return VK_SUCCESS;
}

static VkResult create_pipelines(VkDevice device, VkPipelineCache cache, uint32_t count,
                                 const void *infos, Allocator allocator, VkPipeline *handles) {
    VkResult overall = VK_SUCCESS;
    memset(handles, 0, count * sizeof *handles);
    for (uint32_t i = 0; i < count; i++) {
        Request request = request_at(infos, i);
        VkResult result = compile(request, cache, &handles[i]);
        if (result == VK_SUCCESS) {
            MOCK_OBJECT(MockPipeline, handles[i])->call_size = count;
            continue;
        }
        overall = result;
        if (request.flags & VK_PIPELINE_CREATE_EARLY_RETURN_ON_FAILURE_BIT)
            break;
    }
    return overall;
}

#define CREATE_PIPELINES(name, Info)                                                               \
    static VkResult name(VkDevice device, VkPipelineCache cache, uint32_t count,                   \
                         const Info *infos, Allocator allocator, VkPipeline *handles) {            \
        return create_pipelines(device, cache, count, infos, allocator, handles);                  \
    }
CREATE_PIPELINES(create_compute, VkComputePipelineCreateInfo)
CREATE_PIPELINES(create_graphics, VkGraphicsPipelineCreateInfo)
CREATE_PIPELINES(create_ray_tracing_nv, VkRayTracingPipelineCreateInfoNV)

/* It reads its parameters only when it is joined. */
typedef struct Operation {
    uint32_t count;
    const void *infos;
    VkPipeline *handles;
    VkResult result;
} Operation;

static VkResult create_operation(VkDevice device, Allocator allocator,
                                 VkDeferredOperationKHR *handle) {
    *handle = HANDLE_OF(VkDeferredOperationKHR, mock_create(sizeof(Operation)));
    return VK_SUCCESS;
}

static void destroy_operation(VkDevice device, VkDeferredOperationKHR handle, Allocator allocator) {
    mock_destroy(MOCK_OBJECT(Operation, handle));
}

static VkResult create_ray_tracing(VkDevice device, VkDeferredOperationKHR handle,
                                   VkPipelineCache cache, uint32_t count,
                                   const VkRayTracingPipelineCreateInfoKHR *infos,
                                   Allocator allocator, VkPipeline *handles) {
    if (!handle)
        return create_pipelines(device, cache, count, infos, allocator, handles);
    *MOCK_OBJECT(Operation, handle) = (Operation){count, infos, handles, VK_NOT_READY};
    return VK_OPERATION_DEFERRED_KHR;
}

static VkResult join_operation(VkDevice device, VkDeferredOperationKHR handle) {
    Operation *operation = MOCK_OBJECT(Operation, handle);
    operation->result = create_pipelines(device, VK_NULL_HANDLE, operation->count, operation->infos,
                                         NULL, operation->handles);
    return VK_SUCCESS;
}

static VkResult operation_result(VkDevice device, VkDeferredOperationKHR handle) {
    return MOCK_OBJECT(Operation, handle)->result;
}

static VkResult create_shaders(VkDevice device, uint32_t count, const VkShaderCreateInfoEXT *infos,
                               Allocator allocator, VkShaderEXT *handles) {
    VkResult result = VK_SUCCESS;
    for (uint32_t i = 0; i < count; i++) {
        VkShaderModuleCreateInfo code = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                         .codeSize = infos[i].codeSize,
                                         .pCode = infos[i].pCode};
        VkPipelineShaderStageCreateInfo stage = {
            .pNext = &code, .pSpecializationInfo = infos[i].pSpecializationInfo};
        VkPipeline pipeline = VK_NULL_HANDLE;
        if (result == VK_SUCCESS)
            result = compile((Request){.stage_count = 1, .stages = &stage, .is_object = true}, 0,
                             &pipeline);
        if (pipeline)
            MOCK_OBJECT(MockPipeline, pipeline)->call_size = count;
        handles[i] = HANDLE_OF(VkShaderEXT, pipeline);
    }
    return result;
}

static void destroy_shader(VkDevice device, VkShaderEXT handle, Allocator allocator) {
    destroy_pipeline(device, HANDLE_OF(VkPipeline, handle), allocator);
}

static uint64_t key_of(const void *info) {
    MockPipeline *pipeline = build(request_at(info, 0));
    uint64_t key = pipeline->key;
    destroy_pipeline(NULL, HANDLE_OF(VkPipeline, pipeline), NULL);
    return key;
}

static VkResult get_key(VkDevice device, const VkPipelineCreateInfoKHR *info,
                        VkPipelineBinaryKeyKHR *key) {
    uint64_t bits = info ? key_of(info->pNext) : 1;
    key->keySize = sizeof bits;
    memcpy(key->key, &bits, sizeof bits);
    return mock_call();
}

static VkResult create_binaries(VkDevice device, const VkPipelineBinaryCreateInfoKHR *info,
                                Allocator allocator, VkPipelineBinaryHandlesInfoKHR *binaries) {
    binaries->pipelineBinaryCount = is_cached(key_of(info->pPipelineCreateInfo->pNext));
    return mock_call();
}

static void get_indirect_memory(VkDevice device, const VkComputePipelineCreateInfo *info,
                                VkMemoryRequirements2 *requirements) {
    requirements->memoryRequirements.size = key_of(info);
}

static VkResult create_execution_graphs(VkDevice device, VkPipelineCache cache, uint32_t count,
                                        const VkExecutionGraphPipelineCreateInfoAMDX *infos,
                                        Allocator allocator, VkPipeline *handles) {
    mock.graphs += count;
    return VK_SUCCESS;
}

static VkResult create_data_graphs(VkDevice device, VkDeferredOperationKHR operation,
                                   VkPipelineCache cache, uint32_t count,
                                   const VkDataGraphPipelineCreateInfoARM *infos,
                                   Allocator allocator, VkPipeline *handles) {
    mock.graphs += count;
    return VK_SUCCESS;
}

PFN_vkVoidFunction mock_shader_command(const char *name) {
    static const Hook commands[] = {
        HOOK(CreateShaderModule, create_module),
        HOOK(DestroyShaderModule, destroy_module),
        HOOK(SetDebugUtilsObjectNameEXT, set_name),
        HOOK(GetShaderModuleIdentifierEXT, get_module_identifier),
        HOOK(GetShaderModuleCreateInfoIdentifierEXT, get_info_identifier),
        HOOK(CreateComputePipelines, create_compute),
        HOOK(CreateGraphicsPipelines, create_graphics),
        HOOK(CreateRayTracingPipelinesKHR, create_ray_tracing),
        HOOK(CreateRayTracingPipelinesNV, create_ray_tracing_nv),
        HOOK(DestroyPipeline, destroy_pipeline),
        HOOK(CreateDeferredOperationKHR, create_operation),
        HOOK(DestroyDeferredOperationKHR, destroy_operation),
        HOOK(DeferredOperationJoinKHR, join_operation),
        HOOK(GetDeferredOperationResultKHR, operation_result),
        HOOK(CreateShadersEXT, create_shaders),
        HOOK(DestroyShaderEXT, destroy_shader),
        HOOK(GetPipelineKeyKHR, get_key),
        HOOK(CreatePipelineBinariesKHR, create_binaries),
        HOOK(GetPipelineIndirectMemoryRequirementsNV, get_indirect_memory),
        HOOK(CreateExecutionGraphPipelinesAMDX, create_execution_graphs),
        HOOK(CreateDataGraphPipelinesARM, create_data_graphs),
        {0},
    };
    return hook_named(commands, name);
}
