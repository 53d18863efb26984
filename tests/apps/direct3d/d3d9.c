/* Each material in three render states, and as many set-ups of the fixed-function pipeline. */
#include "scene.h"

#include <d3d9.h>

static IDirect3DDevice9 *device;
static IDirect3DVertexShader9 *vertex_shaders[MATERIALS];
static IDirect3DPixelShader9 *pixel_shaders[MATERIALS];

static void create_device(void) {
    D3DPRESENT_PARAMETERS parameters = {.BackBufferWidth = PICTURE_SIZE,
                                        .BackBufferHeight = PICTURE_SIZE,
                                        .BackBufferFormat = D3DFMT_A8R8G8B8,
                                        .SwapEffect = D3DSWAPEFFECT_DISCARD,
                                        .hDeviceWindow = CreateWindowA("static", "", WS_POPUP, 0, 0,
                                                                       PICTURE_SIZE, PICTURE_SIZE,
                                                                       NULL, NULL, NULL, NULL),
                                        .Windowed = TRUE};
    IDirect3D9 *direct3d = Direct3DCreate9(D3D_SDK_VERSION);
    CHECK(IDirect3D9_CreateDevice(direct3d, 0, D3DDEVTYPE_HAL, NULL,
                                  D3DCREATE_HARDWARE_VERTEXPROCESSING, &parameters, &device));
}

static void load(void) {
    for (unsigned i = 0; i < MATERIALS; i++) {
        Code vertex = compile_material(i, "vertex", "vs_3_0");
        CHECK(IDirect3DDevice9_CreateVertexShader(device, vertex.bytes, &vertex_shaders[i]));
        Code pixel = compile_material(i, "pixel", "ps_3_0");
        CHECK(IDirect3DDevice9_CreatePixelShader(device, pixel.bytes, &pixel_shaders[i]));
    }
    for (unsigned i = 0; i < TEXTURES; i++) {
        IDirect3DTexture9 *texture;
        D3DLOCKED_RECT mapped;
        CHECK(IDirect3DDevice9_CreateTexture(device, TEXTURE_SIZE, TEXTURE_SIZE, 1, 0,
                                             D3DFMT_A8R8G8B8, D3DPOOL_MANAGED, &texture, NULL));
        CHECK(IDirect3DTexture9_LockRect(texture, 0, &mapped, NULL, 0));
        fill_texture(mapped.pBits, mapped.Pitch);
        IDirect3DTexture9_UnlockRect(texture, 0);
        IDirect3DDevice9_SetTexture(device, i, (IDirect3DBaseTexture9 *)texture);
        IDirect3DDevice9_SetSamplerState(device, i, D3DSAMP_MAGFILTER, D3DTEXF_LINEAR);
        IDirect3DDevice9_SetTextureStageState(device, i, D3DTSS_TEXCOORDINDEX, 0);
        D3DLIGHT9 light = {.Type = i % 2 ? D3DLIGHT_POINT : D3DLIGHT_DIRECTIONAL,
                           .Diffuse = {0.5F, 0.4F, 0.3F, 1},
                           .Specular = {1, 1, 1, 1},
                           .Position = {0, 1, -1},
                           .Direction = {0, 0, 1},
                           .Range = 9,
                           .Attenuation1 = 1};
        IDirect3DDevice9_SetLight(device, i, &light);
    }
    float numbers[NUMBERS * 4];
    fill_numbers(numbers);
    IDirect3DDevice9_SetVertexShaderConstantF(device, 0, numbers, NUMBERS);
    IDirect3DDevice9_SetPixelShaderConstantF(device, 0, numbers, NUMBERS);
    D3DMATERIAL9 surface = {.Diffuse = {1, 1, 1, 1}, .Specular = {0.3F, 0.3F, 0.3F, 0}, .Power = 9};
    IDirect3DDevice9_SetMaterial(device, &surface);
    IDirect3DDevice9_SetFVF(device, D3DFVF_XYZ | D3DFVF_NORMAL | D3DFVF_TEX1);
}

static void set_state(D3DRENDERSTATETYPE state, DWORD value) {
    IDirect3DDevice9_SetRenderState(device, state, value);
}

static void set_fixed_function(unsigned material) {
    static const D3DTEXTUREOP operations[TEXTURES] = {D3DTOP_MODULATE, D3DTOP_ADDSIGNED,
                                                      D3DTOP_MODULATE2X, D3DTOP_BLENDTEXTUREALPHA};
    for (unsigned i = 0; i < TEXTURES; i++) {
        IDirect3DDevice9_SetTextureStageState(device, i, D3DTSS_COLOROP,
                                              i <= material % 4 ? operations[i] : D3DTOP_DISABLE);
        IDirect3DDevice9_LightEnable(device, i, i <= material / 4);
    }
    set_state(D3DRS_SPECULARENABLE, material & 4);
    set_state(D3DRS_FOGTABLEMODE, material & 8 ? D3DFOG_EXP : D3DFOG_LINEAR);
}

static void draw(void) {
    D3DVIEWPORT9 whole = {0, 0, PICTURE_SIZE, PICTURE_SIZE, 0, 1};
    IDirect3DDevice9_SetViewport(device, &whole);
    IDirect3DDevice9_Clear(device, 0, NULL, D3DCLEAR_TARGET, 0xFF202040, 1, 0);
    IDirect3DDevice9_BeginScene(device);
    for (unsigned tile = 0; tile < 4 * MATERIALS; tile++) {
        unsigned material = tile % MATERIALS, state = tile / MATERIALS;
        BOOL is_fixed = state == 3;
        IDirect3DDevice9_SetVertexShader(device, is_fixed ? NULL : vertex_shaders[material]);
        IDirect3DDevice9_SetPixelShader(device, is_fixed ? NULL : pixel_shaders[material]);
        if (is_fixed)
            set_fixed_function(material);
        set_state(D3DRS_FOGENABLE, is_fixed && material & 2);
        set_state(D3DRS_ALPHATESTENABLE, state == 1);
        set_state(D3DRS_ALPHAFUNC, D3DCMP_GREATER);
        set_state(D3DRS_ALPHAREF, 100);
        set_state(D3DRS_ALPHABLENDENABLE, state == 2);
        set_state(D3DRS_DESTBLEND, D3DBLEND_INVSRCALPHA);
        D3DVIEWPORT9 viewport = {
            tile % COLUMNS * TILE_SIZE, tile / COLUMNS * TILE_SIZE, TILE_SIZE, TILE_SIZE, 0, 1};
        IDirect3DDevice9_SetViewport(device, &viewport);
        CHECK(IDirect3DDevice9_DrawPrimitiveUP(device, D3DPT_TRIANGLESTRIP, 2, quad, sizeof *quad));
    }
    IDirect3DDevice9_EndScene(device);
}

static void save(void) {
    IDirect3DSurface9 *target, *copy;
    D3DLOCKED_RECT mapped;
    CHECK(IDirect3DDevice9_GetRenderTarget(device, 0, &target));
    CHECK(IDirect3DDevice9_CreateOffscreenPlainSurface(
        device, PICTURE_SIZE, PICTURE_SIZE, D3DFMT_A8R8G8B8, D3DPOOL_SYSTEMMEM, &copy, NULL));
    CHECK(IDirect3DDevice9_GetRenderTargetData(device, target, copy));
    CHECK(IDirect3DSurface9_LockRect(copy, &mapped, NULL, D3DLOCK_READONLY));
    write_picture(mapped.pBits, mapped.Pitch);
}

int main(int argc, char **argv) {
    scene_open(argc, argv);
    create_device();
    load();
    for (int frame = 0; frame < FRAMES; frame++) {
        wait_for_background_work();
        draw();
        save();
    }
    return 0;
}
