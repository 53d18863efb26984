/* All that it takes to create a compute pipeline again, after the application has destroyed its
 * module and its layout. */
#ifndef HONE_LAYER_ADAPTIVE_RECIPE_H
#define HONE_LAYER_ADAPTIVE_RECIPE_H

#include "layer/adaptive/steady.h"
#include "layer/device.h"
#include "layer/scratch.h"

/* The layer's twin of a layout with compute push constants. Putting off the destruction of the
 * application's own would mean calling its allocator at a time that Vulkan forbids. */
typedef struct Layout {
    Device *device;
    VkPipelineLayout twin;
    atomic_uint references;
} Layout;

extern const Feature layout_feature;

typedef struct Recipe {
    Shader *shader;
    Layout *layout;
    VkComputePipelineCreateInfo info; /* without a module; points into `scratch` */
    Scratch scratch;
} Recipe;

/* False, with nothing to free, for a pipeline that is to have no variants. */
bool recipe_init(Device *device, Recipe *recipe, const PipelineRecord *record);
void recipe_free(Recipe *recipe);

uint64_t recipe_decisive_words(const Device *device, const Recipe *recipe);

/* Returns as shader_optimize does. */
Shader *recipe_bake(const Device *device, const Recipe *recipe, const PushWords *values,
                    HoneOutput *output);

/* The pipeline with other code; or VK_NULL_HANDLE. Destroy it with no allocation callbacks. */
VkPipeline recipe_build(Device *device, const Recipe *recipe, const Shader *shader);

#endif
