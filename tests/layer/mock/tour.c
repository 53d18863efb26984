#include "tour.h"

static void judge(const App *app, MockPipeline *pipeline, uint32_t value, Tour *tour) {
    if (!pipeline)
        tour->failed++;
    else if (is_baked(pipeline->stages, value))
        tour->baked++;
    else if (is_left_to_driver(pipeline->stages, value))
        tour->left_to_driver++;
    else
        tour->wrong++;
    destroy_pipeline(app, pipeline);
}

Tour take_tour(const App *app, Spirv code, uint32_t value) {
    Tour tour = {0};
    VkShaderModule module = create_module(app, code);
    if (!module)
        return (Tour){.failed = 1};
    VkDebugUtilsObjectNameInfoEXT name = {.objectType = VK_OBJECT_TYPE_SHADER_MODULE,
                                          .objectHandle = HANDLE_BITS(module),
                                          .pObjectName = "tour"};
    CALL(app, SetDebugUtilsObjectNameEXT, &name);

    Stage stage;
    VkComputePipelineCreateInfo info = compute_info(&stage, module, code, value);
    VkPipelineCreateInfoKHR wrapper = {VK_STRUCTURE_TYPE_PIPELINE_CREATE_INFO_KHR, &info};
    CALL(app, GetPipelineKeyKHR, &wrapper, &(VkPipelineBinaryKeyKHR){0});
    judge(app, create_compute(app, info), value, &tour);
    judge(app, create_deferred(app, module, value), value, &tour);
    CALL(app, DestroyShaderModule, module, NULL);

    info = compute_info(&stage, VK_NULL_HANDLE, code, value);
    CALL(app, GetShaderModuleCreateInfoIdentifierEXT, &stage.chained_code,
         &(VkShaderModuleIdentifierEXT){0});
    judge(app, create_compute(app, info), value, &tour);
    /* A shader object gets a rewrite that gains nothing only if the settings ask for it. */
    Tour object = {0};
    judge(app, create_shader_object(app, code, value), value, &object);
    tour.failed += object.failed;
    tour.wrong += object.wrong;
    return tour;
}

void expect_perfect_tour(void) {
    App app = app_open((AppConfig){0});
    assert_int_equal(take_tour(&app, sample_code(0), 42).baked, TOUR_PIPELINES);
    app_close(&app);
}
