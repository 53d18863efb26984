/* An application and a loader in one, with the layer below it and the mock driver below that. */
#ifndef TESTS_LAYER_MOCK_APP_H
#define TESTS_LAYER_MOCK_APP_H

#include "../sandbox.h"
#include "driver.h"

#define MOCKED(name) cmocka_unit_test_setup_teardown(name, app_setup, app_teardown)

/* The sandbox, a fresh driver, and a log of everything. */
int app_setup(void **state);
/* Fails if the driver still has an object. */
int app_teardown(void **state);

/* Names passes that change the sample, so that its rewrite reaches the driver on any route. */
void ask_for_rewrites(void);

typedef struct AppConfig {
    const void *instance_chain;
    const void *device_chain;
    const char *extension; /* of the device */
    uint32_t queue_count;  /* in the first family */
    const VkAllocationCallbacks *instance_allocator, *device_allocator;
    PFN_vkGetDeviceProcAddr below;                    /* a layer between Hone and the driver */
    PFN_vkNegotiateLoaderLayerInterfaceVersion layer; /* by default, the one linked in */
} AppConfig;

typedef struct App {
    PFN_vkGetInstanceProcAddr instance_proc_address;
    PFN_vkGetDeviceProcAddr device_proc_address;
    VkInstance instance;
    VkPhysicalDevice physical_device;
    VkDevice device;
} App;

/* CALL(app, CreateShaderModule, &info, NULL, &module) */
#define CALL(app, name, ...)                                                                       \
    ((PFN_vk##name)(app)->device_proc_address((app)->device, "vk" #name))((app)->device,           \
                                                                          __VA_ARGS__)

VkResult app_try_open(App *app, AppConfig config);
App app_open(AppConfig config);
void app_close(App *app);

enum {
    DEFAULT_VALUE = 7
};

/* A module that stores specialization constant 0, `salt` and a splat, with code for the layer to
 * remove. Its entry point "main" exists for many stages. It lasts until the next test. */
Spirv sample_code(uint32_t salt);

/* Changes the salt in a copy of the sample. */
void set_salt(Spirv code, uint32_t salt);

/* GLSL, whose name says its stage. It lasts until the next test too. */
Spirv glsl_code(const char *name, const char *source);

/* A compute shader that copies an array, and whose rewrite therefore runs faster. */
Spirv faster_code(void);

VkShaderModuleCreateInfo module_info(Spirv code);
VkShaderModule create_module(const App *app, Spirv code);

/* Must stay at one address. */
typedef struct Stage {
    VkPipelineShaderStageCreateInfo info;
    VkSpecializationInfo specialization;
    VkSpecializationMapEntry entry;
    uint32_t value;
    VkShaderModuleCreateInfo chained_code;
} Stage;

/* Gives constant 0 a value. Chains `code` if there is no module. */
VkPipelineShaderStageCreateInfo stage_init(Stage *stage, VkShaderStageFlagBits bit,
                                           VkShaderModule module, Spirv code, uint32_t value);

VkComputePipelineCreateInfo compute_info(Stage *stage, VkShaderModule module, Spirv code,
                                         uint32_t value);

/* These return NULL if the call fails. */
MockPipeline *create_compute(const App *app, VkComputePipelineCreateInfo info);
MockPipeline *create_shader_object(const App *app, Spirv code, uint32_t value);
MockPipeline *create_deferred(const App *app, VkShaderModule module, uint32_t value);

void destroy_pipeline(const App *app, MockPipeline *pipeline);

/* The stage has the value in its code, and nothing left to choose. */
bool is_baked(const MockStage *stage, uint32_t value);
/* The driver has the value, and the constant to put it in. */
bool is_left_to_driver(const MockStage *stage, uint32_t value);

/* Each checks a pipeline's first stage, then destroys it. */
void expect_baked(const App *app, MockPipeline *pipeline, uint32_t value);
void expect_left_to_driver(const App *app, MockPipeline *pipeline, uint32_t value);
void expect_code(const App *app, MockPipeline *pipeline, Spirv code);

#endif
