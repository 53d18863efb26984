// Makes each instance's grid into a sphere, and the last one's into the floor.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "scene.glsl"
layout(location = 0) out vec3 position;
layout(location = 1) out vec3 normal;
layout(location = 2) flat out int object;

vec2 grid_point(int vertex) {
    const ivec2 corners[6] =
        ivec2[](ivec2(0, 0), ivec2(1, 0), ivec2(0, 1), ivec2(0, 1), ivec2(1, 0), ivec2(1, 1));
    int cell = vertex / 6;
    return vec2(ivec2(cell % SEGMENTS, cell / SEGMENTS) + corners[vertex % 6]) /
           vec2(SEGMENTS, RINGS);
}

vec4 project(vec3 point) {
    const float near = 0.1, far = 100.0, focal = 2.9, aspect = 16.0 / 9.0;
    vec3 forward = normalize(TARGET - EYE), right = normalize(cross(forward, vec3(0.0, 1.0, 0.0)));
    vec3 view = (point - EYE) * mat3(right, cross(forward, right), forward);
    return vec4(focal * view.x / aspect, focal * view.y, (view.z - near) * far / (far - near),
                view.z);
}

void main() {
    vec2 grid = grid_point(gl_VertexIndex);
    object = gl_InstanceIndex;
    if (object == SPHERES) {
        normal = vec3(0.0, 1.0, 0.0);
        position = vec3(80.0 * grid.x - 40.0, 0.0, 5.0 - 45.0 * grid.y);
    } else {
        float around = 2.0 * PI * grid.x, down = PI * grid.y;
        normal = vec3(sin(down) * cos(around), cos(down), sin(down) * sin(around));
        position = sphere(object).xyz + sphere(object).w * normal;
    }
    gl_Position = project(position);
}
