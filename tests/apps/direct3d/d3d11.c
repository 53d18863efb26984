/* Each material, opaque and blended. */
#include "scene.h"

#include <d3d11.h>
#include <stddef.h>

static ID3D11Device *device;
static ID3D11DeviceContext *context;
static ID3D11VertexShader *vertex_shaders[MATERIALS];
static ID3D11PixelShader *pixel_shaders[MATERIALS];
static ID3D11BlendState *blending;
static ID3D11RenderTargetView *target_view;

static ID3D11Resource *create_texture(UINT size, D3D11_BIND_FLAG use,
                                      const D3D11_SUBRESOURCE_DATA *data) {
    D3D11_TEXTURE2D_DESC description = {.Width = size,
                                        .Height = size,
                                        .MipLevels = 1,
                                        .ArraySize = 1,
                                        .Format = DXGI_FORMAT_B8G8R8A8_UNORM,
                                        .SampleDesc.Count = 1,
                                        .Usage = use ? D3D11_USAGE_DEFAULT : D3D11_USAGE_STAGING,
                                        .BindFlags = use,
                                        .CPUAccessFlags = use ? 0 : D3D11_CPU_ACCESS_READ};
    ID3D11Texture2D *texture;
    CHECK(ID3D11Device_CreateTexture2D(device, &description, data, &texture));
    return (ID3D11Resource *)texture;
}

static ID3D11Buffer *create_buffer(D3D11_BIND_FLAG use, const void *data, UINT size) {
    D3D11_BUFFER_DESC description = {.ByteWidth = size, .BindFlags = use};
    ID3D11Buffer *buffer;
    CHECK(ID3D11Device_CreateBuffer(device, &description,
                                    &(D3D11_SUBRESOURCE_DATA){.pSysMem = data}, &buffer));
    return buffer;
}

static void load_shaders(void) {
    static const D3D11_INPUT_ELEMENT_DESC inputs[] = {
        {"POSITION", .Format = DXGI_FORMAT_R32G32B32_FLOAT},
        {"NORMAL", .Format = DXGI_FORMAT_R32G32B32_FLOAT,
         .AlignedByteOffset = offsetof(Vertex, normal)},
        {"TEXCOORD", .Format = DXGI_FORMAT_R32G32_FLOAT,
         .AlignedByteOffset = offsetof(Vertex, uv)}};
    Code vertex;
    for (unsigned i = 0; i < MATERIALS; i++) {
        vertex = compile_material(i, "vertex", "vs_5_0");
        CHECK(ID3D11Device_CreateVertexShader(device, vertex.bytes, vertex.size, NULL,
                                              &vertex_shaders[i]));
        Code pixel = compile_material(i, "pixel", "ps_5_0");
        CHECK(ID3D11Device_CreatePixelShader(device, pixel.bytes, pixel.size, NULL,
                                             &pixel_shaders[i]));
    }
    ID3D11InputLayout *layout;
    CHECK(ID3D11Device_CreateInputLayout(device, inputs, ARRAYSIZE(inputs), vertex.bytes,
                                         vertex.size, &layout));
    ID3D11DeviceContext_IASetInputLayout(context, layout);
}

static void load_resources(void) {
    for (unsigned i = 0; i < TEXTURES; i++) {
        uint32_t pixels[TEXTURE_SIZE][TEXTURE_SIZE];
        fill_texture(pixels, sizeof *pixels);
        ID3D11Resource *texture =
            create_texture(TEXTURE_SIZE, D3D11_BIND_SHADER_RESOURCE,
                           &(D3D11_SUBRESOURCE_DATA){pixels, sizeof *pixels, 0});
        ID3D11ShaderResourceView *view;
        CHECK(ID3D11Device_CreateShaderResourceView(device, texture, NULL, &view));
        ID3D11DeviceContext_PSSetShaderResources(context, i, 1, &view);
    }
    float numbers[NUMBERS * 4];
    fill_numbers(numbers);
    ID3D11Buffer *constants = create_buffer(D3D11_BIND_CONSTANT_BUFFER, numbers, sizeof numbers);
    ID3D11DeviceContext_VSSetConstantBuffers(context, 0, 1, &constants);
    ID3D11DeviceContext_PSSetConstantBuffers(context, 0, 1, &constants);
    ID3D11Buffer *vertices = create_buffer(D3D11_BIND_VERTEX_BUFFER, quad, sizeof quad);
    ID3D11DeviceContext_IASetVertexBuffers(context, 0, 1, &vertices, &(UINT){sizeof *quad},
                                           &(UINT){0});
    ID3D11DeviceContext_IASetPrimitiveTopology(context, D3D11_PRIMITIVE_TOPOLOGY_TRIANGLESTRIP);
    D3D11_BLEND_DESC blend = {
        .RenderTarget[0] = {TRUE, D3D11_BLEND_SRC_ALPHA, D3D11_BLEND_INV_SRC_ALPHA,
                            D3D11_BLEND_OP_ADD, D3D11_BLEND_ONE, D3D11_BLEND_ZERO,
                            D3D11_BLEND_OP_ADD, D3D11_COLOR_WRITE_ENABLE_ALL}};
    CHECK(ID3D11Device_CreateBlendState(device, &blend, &blending));
}

static void draw(void) {
    ID3D11DeviceContext_ClearRenderTargetView(context, target_view,
                                              ((float[]){0.1F, 0.1F, 0.2F, 1}));
    ID3D11DeviceContext_OMSetRenderTargets(context, 1, &target_view, NULL);
    for (unsigned tile = 0; tile < 2 * MATERIALS; tile++) {
        unsigned x = tile % COLUMNS * TILE_SIZE, y = tile / COLUMNS * TILE_SIZE;
        ID3D11DeviceContext_VSSetShader(context, vertex_shaders[tile % MATERIALS], NULL, 0);
        ID3D11DeviceContext_PSSetShader(context, pixel_shaders[tile % MATERIALS], NULL, 0);
        ID3D11DeviceContext_OMSetBlendState(context, tile < MATERIALS ? NULL : blending, NULL, ~0U);
        D3D11_VIEWPORT viewport = {(float)x, (float)y, TILE_SIZE, TILE_SIZE, 0, 1};
        ID3D11DeviceContext_RSSetViewports(context, 1, &viewport);
        ID3D11DeviceContext_Draw(context, ARRAYSIZE(quad), 0);
    }
}

static void save(ID3D11Resource *target) {
    ID3D11Resource *copy = create_texture(PICTURE_SIZE, 0, NULL);
    ID3D11DeviceContext_CopyResource(context, copy, target);
    D3D11_MAPPED_SUBRESOURCE mapped;
    CHECK(ID3D11DeviceContext_Map(context, copy, 0, D3D11_MAP_READ, 0, &mapped));
    write_picture(mapped.pData, mapped.RowPitch);
}

int main(int argc, char **argv) {
    scene_open(argc, argv);
    CHECK(D3D11CreateDevice(NULL, D3D_DRIVER_TYPE_HARDWARE, NULL, 0, NULL, 0, D3D11_SDK_VERSION,
                            &device, NULL, &context));
    ID3D11Resource *target = create_texture(PICTURE_SIZE, D3D11_BIND_RENDER_TARGET, NULL);
    CHECK(ID3D11Device_CreateRenderTargetView(device, target, NULL, &target_view));
    load_shaders();
    load_resources();
    for (int frame = 0; frame < FRAMES; frame++) {
        wait_for_background_work();
        draw();
        save(target);
    }
    return 0;
}
