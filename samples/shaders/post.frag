// Bloom, a vignette and tone mapping.
#version 450
layout(constant_id = 5) const int BLOOM_TAPS = 0;
layout(constant_id = 6) const bool FILMIC = false;
layout(set = 0, binding = 0) uniform sampler2D scene;
layout(location = 0) in vec2 place;
layout(location = 0) out vec4 color;

// The taps lie on a spiral that turns from pixel to pixel.
vec3 bloom() {
    vec2 reach = 14.0 / vec2(textureSize(scene, 0));
    float turn = 6.2831853 * fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403)));
    vec3 sum = vec3(0.0);
    for (int i = 0; i < BLOOM_TAPS; i++) {
        float radius = (float(i) + 0.5) / float(BLOOM_TAPS), angle = 2.3999632 * float(i) + turn;
        vec3 tap = textureLod(scene, place + reach * radius * vec2(cos(angle), sin(angle)), 0.0).rgb;
        sum += clamp(tap - 1.0, 0.0, 3.0) * (1.0 - radius);
    }
    return sum / float(BLOOM_TAPS);
}

vec3 tone_map(vec3 light) {
    if (FILMIC) return 1.0 - exp(-1.6 * light * (light + 0.02) / (light + 0.1));
    return light / (light + 1.0);
}

void main() {
    vec3 light = textureLod(scene, place, 0.0).rgb;
    if (BLOOM_TAPS > 0) light += 0.6 * bloom();
    light *= 1.0 - dot(place - 0.5, place - 0.5);
    color = vec4(pow(tone_map(light), vec3(1.0 / 2.2)), 1.0);
}
