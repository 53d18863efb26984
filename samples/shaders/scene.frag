// A forward pass in the style of an engine: a microfacet model, and features that the pipeline
// chooses through specialization constants.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "scene.glsl"
layout(constant_id = 0) const int LIGHT_COUNT = 1;
layout(constant_id = 1) const bool SHADOWS = false;
layout(constant_id = 2) const bool OCCLUSION = false;
layout(constant_id = 3) const bool FOG = false;
layout(constant_id = 4) const bool CLEAR_COAT = false;
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) flat in int object;
layout(location = 0) out vec4 color;

struct Light { vec3 position, color; };
struct Material { vec3 albedo; float roughness, metallic; vec3 emission; };
struct Surface { vec3 position, normal, view; Material material; };

const Light lights[4] = Light[](Light(vec3(-4.0, 6.0, 4.0), vec3(150.0, 132.0, 110.0)),
                                Light(vec3(5.0, 3.0, 1.0), vec3(14.0, 26.0, 52.0)),
                                Light(vec3(1.0, 3.5, -5.0), vec3(52.0, 22.0, 10.0)),
                                Light(vec3(0.0, 8.0, 0.0), vec3(20.0)));

Material material_of(int index, vec3 point) {
    if (index == SPHERES) {
        float tile = smoothstep(-0.04, 0.04, sin(PI * point.x) * sin(PI * point.z));
        return Material(vec3(mix(0.16, 0.34, tile)), 0.6, 0.0, vec3(0.0));
    }
    if (index == 0) return Material(vec3(1.0, 0.71, 0.29), 0.42, 0.8, vec3(0.0));
    if (index == 3) return Material(vec3(0.1), 0.5, 0.0, vec3(0.7, 2.4, 4.0));
    vec3 hue = 0.42 + 0.4 * cos(float(index) * 1.1 + vec3(0.0, 2.1, 4.2));
    return Material(hue, 0.12 + 0.07 * float(index), 0.0, vec3(0.0));
}

vec3 specular(Surface surface, vec3 to_light, float roughness, vec3 reflectance) {
    vec3 halfway = normalize(to_light + surface.view);
    float alpha = roughness * roughness, facing = max(dot(surface.normal, halfway), 0.0);
    float spread = facing * facing * (alpha * alpha - 1.0) + 1.0;
    float lit = max(dot(surface.normal, to_light), 0.001);
    float seen = max(dot(surface.normal, surface.view), 0.001);
    float visibility = 0.5 / mix(2.0 * lit * seen, lit + seen, alpha);
    float grazing = pow(clamp(1.0 - dot(halfway, surface.view), 0.0, 1.0), 5.0);
    return alpha * alpha / (PI * spread * spread) * visibility * mix(reflectance, vec3(1.0), grazing);
}

float shadow(vec3 point, vec3 to_light) {
    float light = 1.0;
    for (int i = 0; i < SPHERES; i++) {
        vec4 blocker = sphere(i);
        float along = dot(blocker.xyz - point, to_light);
        if (i == object || along <= 0.0) continue;
        float miss = distance(point + along * to_light, blocker.xyz) - blocker.w;
        light *= smoothstep(-0.08, 0.08, miss / along);
    }
    return light;
}

float openness(Surface surface) {
    float open = 1.0;
    for (int i = 0; i < SPHERES; i++) {
        vec3 offset = sphere(i).xyz - surface.position;
        float size = sphere(i).w * sphere(i).w / dot(offset, offset);
        if (i != object) open *= 1.0 - min(size, 1.0) * max(dot(surface.normal, normalize(offset)), 0.0);
    }
    return open;
}

vec3 shade(Surface surface, Light light) {
    Material material = surface.material;
    vec3 offset = light.position - surface.position, to_light = normalize(offset);
    float strength = dot(surface.normal, to_light) / dot(offset, offset);
    if (strength <= 0.0) return vec3(0.0);
    if (SHADOWS) strength *= shadow(surface.position, to_light);
    vec3 reflectance = mix(vec3(0.04), material.albedo, material.metallic);
    vec3 response = material.albedo * (1.0 - material.metallic) / PI +
                    specular(surface, to_light, material.roughness, reflectance);
    if (CLEAR_COAT) response += specular(surface, to_light, 0.08, vec3(0.04));
    return response * light.color * strength;
}

void main() {
    Surface surface = Surface(position, normalize(normal), normalize(EYE - position),
                              material_of(object, position));
    vec3 sum = surface.material.albedo * vec3(0.05, 0.06, 0.09) * (1.2 + surface.normal.y);
    if (OCCLUSION) sum *= openness(surface);
    for (int i = 0; i < LIGHT_COUNT; i++) sum += shade(surface, lights[i]);
    sum += surface.material.emission;
    if (FOG) sum = mix(sum, vec3(0.02, 0.03, 0.05), smoothstep(7.0, 20.0, distance(EYE, position)));
    color = vec4(sum, 1.0);
}
