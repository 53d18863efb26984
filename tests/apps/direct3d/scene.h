/* What the Direct3D 9 and 11 programs share. Each is run as PROGRAM MATERIAL.HLSL PICTURE, and
 * draws a grid of tiles that all need pipelines of their own. */
#ifndef TESTS_APPS_DIRECT3D_SCENE_H
#define TESTS_APPS_DIRECT3D_SCENE_H

#define COBJMACROS
#include <d3dcompiler.h>
#include <stdint.h>

enum {
    MATERIALS = 16,
    FRAMES = 2, /* one before the background work that drawing starts, and one after */
    COLUMNS = 8,
    TILE_SIZE = 32,
    PICTURE_SIZE = COLUMNS * TILE_SIZE,
    TEXTURE_SIZE = 16,
    TEXTURES = 4,
    NUMBERS = 16 /* vectors of four */
};

typedef struct Vertex {
    float place[3], normal[3], uv[2];
} Vertex;

typedef struct Code {
    const void *bytes;
    size_t size;
} Code;

extern const Vertex quad[4];

#define CHECK(call) check(call, #call)
void check(HRESULT result, const char *call);

/* Reads the arguments. */
void scene_open(int argc, char **argv);

Code compile_material(unsigned material, const char *entry_point, const char *profile);
void fill_numbers(float numbers[NUMBERS * 4]);
void fill_texture(void *pixels, size_t pitch);

/* DXVK draws at once with linked libraries, and compiles better pipelines in the background. */
void wait_for_background_work(void);

/* Adds a frame to the file. */
void write_picture(const void *pixels, size_t pitch);

#endif
