#include "scene.h"

#include <stdio.h>
#include <stdlib.h>

const Vertex quad[4] = {{{-1, -1, 0.2F}, {-0.6F, 0, -0.8F}, {0, 1}},
                        {{-1, 1, 0.4F}, {0, 0.6F, -0.8F}, {0, 0}},
                        {{1, -1, 0.6F}, {0, -0.6F, -0.8F}, {1, 1}},
                        {{1, 1, 0.8F}, {0.6F, 0, -0.8F}, {1, 0}}};

static char source[1 << 14];
static size_t source_size;
static const char *picture_path;

void check(HRESULT result, const char *call) {
    if (SUCCEEDED(result))
        return;
    fprintf(stderr, "%s failed: 0x%lx\n", call, result);
    exit(EXIT_FAILURE);
}

void scene_open(int argc, char **argv) {
    FILE *file = argc == 3 ? fopen(argv[1], "rb") : NULL;
    check(file ? S_OK : E_INVALIDARG, "opening the first of two arguments");
    source_size = fread(source, 1, sizeof source, file);
    fclose(file);
    picture_path = argv[2];
    remove(picture_path); /* pictures are added to it one by one */
}

Code compile_material(unsigned material, const char *entry_point, const char *profile) {
    char number[16], model[] = {profile[sizeof "vs_" - 1], '\0'};
    snprintf(number, sizeof number, "%u", material);
    D3D_SHADER_MACRO macros[] = {{"MATERIAL", number}, {"MODEL", model}, {0}};
    ID3DBlob *code, *errors = NULL;
    HRESULT result = D3DCompile(source, source_size, "material.hlsl", macros, NULL, entry_point,
                                profile, 0, 0, &code, &errors);
    check(result, errors ? ID3D10Blob_GetBufferPointer(errors) : "D3DCompile");
    return (Code){ID3D10Blob_GetBufferPointer(code), ID3D10Blob_GetBufferSize(code)};
}

void fill_numbers(float numbers[NUMBERS * 4]) {
    for (int i = 0; i < NUMBERS * 4; i++)
        numbers[i] = (float)(i * 37 % 64) / 64;
}

void fill_texture(void *pixels, size_t pitch) {
    static uint32_t state = 1;
    for (size_t y = 0; y < TEXTURE_SIZE; y++)
        for (size_t x = 0; x < TEXTURE_SIZE; x++)
            ((uint32_t *)((char *)pixels + y * pitch))[x] = state = state * 1664525 + 1013904223;
}

static uint64_t processor_ms(void) {
    FILETIME unused, user;
    GetProcessTimes(GetCurrentProcess(), &unused, &unused, &unused, &user);
    return ((uint64_t)user.dwHighDateTime << 32 | user.dwLowDateTime) / 10000;
}

void wait_for_background_work(void) {
    uint64_t before;
    do {
        before = processor_ms();
        Sleep(700);
    } while (processor_ms() != before);
}

void write_picture(const void *pixels, size_t pitch) {
    FILE *file = fopen(picture_path, "ab");
    for (size_t y = 0; file && y < PICTURE_SIZE; y++)
        fwrite((const char *)pixels + y * pitch, sizeof(uint32_t), PICTURE_SIZE, file);
    check(file && fclose(file) == 0 ? S_OK : E_FAIL, "writing the picture");
}
