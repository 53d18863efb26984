/* A driver that compiles nothing and remembers what it was given. Its handles are pointers to
 * the structs below. It has identifiers, binaries and the other extensions that lavapipe lacks. */
#ifndef TESTS_LAYER_MOCK_DRIVER_H
#define TESTS_LAYER_MOCK_DRIVER_H

#include "layer/base/vulkan.h"
#include "support/spirv.h"

#include <stdatomic.h>

typedef struct MockModule {
    Spirv code;
    char name[32];
    unsigned creations;
} MockModule;

typedef struct MockStage {
    MockModule module; /* a copy; empty for an identifier */
    bool has_value;
    uint32_t value; /* the first word of the specialization data */
} MockStage;

/* A shader object too. */
typedef struct MockPipeline {
    uint64_t key;
    VkPipelineCreateFlags flags;
    VkPipeline base;
    int32_t base_index;
    uint32_t call_size;
    VkPipelineCache cache;
    uint32_t stage_count;
    MockStage stages[3];
    VkPipeline libraries[4];
} MockPipeline;

#define MOCK_OBJECT(Type, handle) ((Type *)(uintptr_t)(handle))

enum {
    MOCK_CACHE_SIZE = 16
};

typedef struct Mock {
    /* How it behaves. */
    uint32_t vendor_id, device_id, driver_version;
    VkPhysicalDeviceType device_type;
    bool lacks_cache_control;
    bool offers_replicate, offers_addresses;
    bool refuses_replicate;
    bool shares_module_handles;      /* answers every creation with the first module's handle */
    const Spirv *only_module_code;   /* refuses any other */
    const Spirv *only_pipeline_code; /* refuses any other */
    const char *missing_command;
    unsigned failing_call; /* counted from 1 */
    VkResult failure;
    void (*while_compiling)(void);

    /* What it has seen. */
    atomic_uint calls; /* that can fail */
    atomic_int live_objects;
    atomic_bool has_properties2, has_replicate, has_cache_control;
    atomic_uint graphs;
    _Atomic uint64_t allocated_bytes;
    atomic_uint compilations, misses;
    _Atomic uint64_t cached_keys[MOCK_CACHE_SIZE]; /* of the latest compilations */
} Mock;

extern Mock mock;

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL mock_instance_proc_address(VkInstance instance,
                                                                    const char *name);
VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL mock_device_proc_address(VkDevice device,
                                                                  const char *name);

void mock_empty_cache(void);

/* Shared by the driver's own files. */
#define HANDLE_OF(Type, object) ((Type)(uintptr_t)(object))
typedef const VkAllocationCallbacks *Allocator;
VkResult mock_call(void);
void *mock_create(size_t size);
void mock_destroy(void *object);
PFN_vkVoidFunction mock_queue_command(const char *name);
PFN_vkVoidFunction mock_shader_command(const char *name);

#endif
