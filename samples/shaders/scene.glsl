// What the scene holds: a ring of spheres around a large one, on a floor.
const float PI = 3.14159265;
const int SPHERES = 7, RINGS = 24, SEGMENTS = 48;
const vec3 EYE = vec3(0.0, 2.6, 6.8), TARGET = vec3(0.0, 0.55, 0.0);

// The centre and the radius.
vec4 sphere(int index) {
    if (index == 0) return vec4(0.0, 1.0, 0.0, 1.0);
    float angle = 2.0 * PI * float(index) / float(SPHERES - 1) + 0.2;
    return vec4(2.5 * cos(angle), 0.55, 2.2 * sin(angle), 0.55);
}
