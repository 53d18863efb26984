#include "host.h"

#include "os/windows/win32.h"

#include <stdlib.h>
#include <string.h>

#define VK_NO_PROTOTYPES
#include <vulkan/vk_layer.h>

/* A handle points to a pointer, which it shares with its children. */
static void *instance_key = &instance_key, *device_key = &device_key;
static size_t received_size;

static VkResult VKAPI_CALL create_instance(const void *info, const void *allocator, void **handle) {
    (void)info, (void)allocator;
    *handle = &instance_key;
    return VK_SUCCESS;
}

static VkResult VKAPI_CALL create_device(void *gpu, const void *info, const void *allocator,
                                         void **handle) {
    (void)gpu, (void)info, (void)allocator;
    *handle = &device_key;
    return VK_SUCCESS;
}

static void VKAPI_CALL describe_device(void *gpu, VkPhysicalDeviceProperties *properties) {
    (void)gpu;
    *properties =
        (VkPhysicalDeviceProperties){.apiVersion = VK_API_VERSION_1_2, .deviceName = "stand-in"};
}

static void VKAPI_CALL list_queues(void *gpu, uint32_t *count, void *families) {
    (void)gpu, (void)families;
    *count = 0;
}

static VkResult VKAPI_CALL list_extensions(void *gpu, const char *layer, uint32_t *count,
                                           VkExtensionProperties *extensions) {
    (void)gpu, (void)layer;
    *count = 1;
    if (extensions)
        *extensions =
            (VkExtensionProperties){VK_EXT_PIPELINE_CREATION_CACHE_CONTROL_EXTENSION_NAME, 1};
    return VK_SUCCESS;
}

/* A module's handle is the size of its code. */
static VkResult VKAPI_CALL create_module(void *device, const VkShaderModuleCreateInfo *info,
                                         const void *allocator, uint64_t *handle) {
    (void)device, (void)allocator;
    *handle = info->codeSize;
    return VK_SUCCESS;
}

static void VKAPI_CALL destroy_module(void *device, uint64_t handle, const void *allocator) {
    (void)device, (void)handle, (void)allocator;
}

/* One at a time, and with nothing in any cache. */
static VkResult VKAPI_CALL create_pipeline(void *device, uint64_t cache, uint32_t count,
                                           const VkComputePipelineCreateInfo *info,
                                           const void *allocator, uint64_t *handle) {
    (void)device, (void)cache, (void)count, (void)allocator;
    *handle = !(info->flags & VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT);
    received_size = (size_t)info->stage.module;
    return *handle ? VK_SUCCESS : VK_PIPELINE_COMPILE_REQUIRED;
}

static PFN_vkVoidFunction VKAPI_CALL find_command(void *handle, const char *name) {
    (void)handle;
    const struct {
        const char *name;
        PFN_vkVoidFunction function;
    } commands[] = {{"vkCreateInstance", (PFN_vkVoidFunction)create_instance},
                    {"vkCreateDevice", (PFN_vkVoidFunction)create_device},
                    {"vkGetDeviceProcAddr", (PFN_vkVoidFunction)find_command},
                    {"vkGetPhysicalDeviceProperties", (PFN_vkVoidFunction)describe_device},
                    {"vkGetPhysicalDeviceQueueFamilyProperties", (PFN_vkVoidFunction)list_queues},
                    {"vkCreateShaderModule", (PFN_vkVoidFunction)create_module},
                    {"vkEnumerateDeviceExtensionProperties", (PFN_vkVoidFunction)list_extensions},
                    {"vkDestroyShaderModule", (PFN_vkVoidFunction)destroy_module},
                    {"vkCreateComputePipelines", (PFN_vkVoidFunction)create_pipeline}};
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++)
        if (strcmp(name, commands[i].name) == 0)
            return commands[i].function;
    return NULL;
}

static VkDevice open_device(PFN_vkGetInstanceProcAddr find) {
    PFN_vkGetInstanceProcAddr below = (PFN_vkGetInstanceProcAddr)find_command;
    VkLayerInstanceCreateInfo instance_link = {
        .sType = VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO,
        .u.pLayerInfo = &(VkLayerInstanceLink){.pfnNextGetInstanceProcAddr = below}};
    VkInstanceCreateInfo instance_info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                          .pNext = &instance_link};
    VkInstance instance = NULL;
    ((PFN_vkCreateInstance)find(NULL, "vkCreateInstance"))(&instance_info, NULL, &instance);

    VkLayerDeviceCreateInfo device_link = {
        .sType = VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO,
        .u.pLayerInfo = &(VkLayerDeviceLink){NULL, below, (PFN_vkGetDeviceProcAddr)find_command}};
    VkDeviceCreateInfo device_info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                      .pNext = &device_link};
    VkDevice device = NULL;
    ((PFN_vkCreateDevice)find(instance, "vkCreateDevice"))((VkPhysicalDevice)&instance_key,
                                                           &device_info, NULL, &device);
    return device;
}

size_t create_shader_through(const char *library, OsBytes code) {
    wchar_t *path = win32_path(library);
    HMODULE module = path ? LoadLibraryW(path) : NULL;
    free(path);
    PFN_vkVoidFunction negotiate =
        module
            ? (PFN_vkVoidFunction)GetProcAddress(module, "vkNegotiateLoaderLayerInterfaceVersion")
            : NULL;
    VkNegotiateLayerInterface layer = {.loaderLayerInterfaceVersion = 2};
    if (!negotiate || ((PFN_vkNegotiateLoaderLayerInterfaceVersion)negotiate)(&layer) != VK_SUCCESS)
        return 0;
    VkDevice device = open_device(layer.pfnGetInstanceProcAddr);
    FreeLibrary(module); /* which must leave the layer where it is */
    VkShaderModuleCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                     .codeSize = code.size,
                                     .pCode = (const uint32_t *)code.data};
    VkShaderModule shader;
    ((PFN_vkCreateShaderModule)layer.pfnGetDeviceProcAddr(device, "vkCreateShaderModule"))(
        device, &info, NULL, &shader);
    VkComputePipelineCreateInfo pipeline_info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .module = shader,
                  .pName = "main"}};
    VkPipeline pipeline;
    ((PFN_vkCreateComputePipelines)layer.pfnGetDeviceProcAddr(device, "vkCreateComputePipelines"))(
        device, VK_NULL_HANDLE, 1, &pipeline_info, NULL, &pipeline);
    return received_size;
}
