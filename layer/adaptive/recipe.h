/* All that it takes to create a compute pipeline again, after the application has destroyed its
 * module and its layout. */
#ifndef HONE_LAYER_ADAPTIVE_RECIPE_H
#define HONE_LAYER_ADAPTIVE_RECIPE_H

#include "layer/adaptive/steady.h"
#include "layer/adaptive/twins.h"
#include "layer/base/scratch.h"
#include "layer/rewrite/shader.h"

typedef struct Recipe {
    Shader *shader;
    Twin *layout;
    const char *entry_point;
    bool is_shader_object;
    union { /* without code; they point into `scratch` */
        VkComputePipelineCreateInfo pipeline;
        VkShaderCreateInfoEXT object;
    };
    Scratch scratch;
} Recipe;

/* False, with nothing to free, for a pipeline that is to have no variants. */
bool recipe_init(Device *device, Recipe *recipe, const PipelineRecord *record);
void recipe_free(Recipe *recipe);

/* The words that are worth baking, and that the level allows to be. */
uint64_t recipe_candidate_words(const Device *device, const Recipe *recipe);

/* Returns as shader_optimize does; or NULL if the level forbids these values. */
Shader *recipe_bake(const Device *device, const Recipe *recipe, const PushWords *values,
                    HoneOutput *output);

/* The handle of the pipeline or shader object with other code; or 0. */
uint64_t recipe_build(Device *device, const Recipe *recipe, const Shader *shader);
void recipe_destroy_built(const Device *device, const Recipe *recipe, uint64_t handle);

#endif
