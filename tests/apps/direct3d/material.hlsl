// A forward-lit material for shader models 3 and 5. The bits of MATERIAL choose its features.
#define NORMAL_MAP (MATERIAL & 1)
#define SHADOW (MATERIAL & 2)
#define REFLECTION (MATERIAL & 4)
#define LIGHTS (1 + MATERIAL / 4)

#if MODEL == 3
#define TEXTURE(name, slot) sampler2D name : register(s##slot)
#define SAMPLE(name, at) tex2D(name, at)
#define POSITION_OUT POSITION
#define TARGET COLOR
#else
SamplerState filtered : register(s0);
#define TEXTURE(name, slot) Texture2D name : register(t##slot)
#define SAMPLE(name, at) name.Sample(filtered, at)
#define POSITION_OUT SV_Position
#define TARGET SV_Target
#endif

TEXTURE(albedo_map, 0);
TEXTURE(normal_map, 1);
TEXTURE(shadow_map, 2);
TEXTURE(sky_map, 3);

// Every material reads a leading part of one block of numbers.
float4 numbers[16] : register(c0);

struct Surface {
    float3 place : TEXCOORD0;
    float3 normal : TEXCOORD1;
    float2 uv : TEXCOORD2;
};

Surface vertex(float3 place : POSITION, float3 normal : NORMAL, float2 uv : TEXCOORD0,
               out float4 position : POSITION_OUT) {
    Surface surface;
    float3 sway = 0;
    [unroll] for (int bone = 0; bone < LIGHTS; bone++)
        sway += numbers[bone].xyz * dot(numbers[bone + 4], float4(place, 1));
    surface.place = place + 0.02 * sway;
    surface.normal = normalize(normal + 0.1 * sway);
    surface.uv = uv * (1 + numbers[8].xy) + MATERIAL / 16.0;
    position = float4(surface.place, 1);
    return surface;
}

float shadow_row(float2 uv) {
    float2 texel = float2(1.0 / 64, 0);
    float3 depths = float3(SAMPLE(shadow_map, uv - texel).r, SAMPLE(shadow_map, uv).r,
                           SAMPLE(shadow_map, uv + texel).r);
    return dot(step(0.3, depths), float3(0.25, 0.5, 0.25));
}

float visibility(float2 uv) {
    float2 texel = float2(0, 1.0 / 64);
    return (shadow_row(uv - texel) + 2 * shadow_row(uv) + shadow_row(uv + texel)) / 4;
}

float3 shade(float4 lamp, float4 tint, float3 place, float3 normal, float3 albedo) {
    float3 toward = lamp.xyz * 2 - float3(1, 1, 2) - place;
    float3 direction = normalize(toward), halfway = normalize(direction - float3(0, 0, 1));
    float diffuse = saturate(dot(normal, direction));
    float specular = pow(saturate(dot(normal, halfway)), 8 + 32 * lamp.w);
    return (albedo * diffuse + specular) * tint.rgb * 2 / (1 + tint.w * dot(toward, toward));
}

float4 pixel(Surface surface) : TARGET {
    float4 albedo = SAMPLE(albedo_map, surface.uv);
    float3 normal = surface.normal, colour = 0.1 * albedo.rgb;
#if NORMAL_MAP
    normal += SAMPLE(normal_map, surface.uv * 2).xyz - 0.5;
#endif
    normal = normalize(normal);
    [unroll] for (int i = 0; i < LIGHTS; i++)
        colour += shade(numbers[2 * i], numbers[2 * i + 1], surface.place, normal, albedo.rgb);
#if SHADOW
    colour *= visibility(surface.uv * 0.5);
#endif
#if REFLECTION
    colour = lerp(colour, SAMPLE(sky_map, reflect(float3(0, 0, 1), normal).xy).rgb, 0.25);
#endif
    return float4(sqrt(colour / (1 + colour)), albedo.a);
}
