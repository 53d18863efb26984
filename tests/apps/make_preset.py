#!/usr/bin/env python3
"""Writes a picture and a RetroArch preset of six passes into a folder.

It stands in for crt-royale, which no package holds, and is built the same way: every pass includes
one library of filters, calls a few of them, and starts with a long list of derived settings.
"""

import struct
import sys
from pathlib import Path

WIDTH, HEIGHT = 64, 48
RADII = range(1, 13)
PASS_RADII = (1, 4, 4, 8, 8, 2)

HEAD = """#version 450
layout(set = 0, binding = 0, std140) uniform UBO { mat4 MVP; vec4 SourceSize; float sharpness; } global;
#pragma parameter sharpness "Sharpness" 0.6 0.1 1.0 0.1
#include "filters.inc"

#pragma stage vertex
layout(location = 0) in vec4 Position;
layout(location = 1) in vec2 TexCoord;
layout(location = 0) out vec2 uv;
void main() { gl_Position = global.MVP * Position; uv = TexCoord; }

#pragma stage fragment
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
layout(set = 0, binding = 2) uniform sampler2D Source;
"""

HELPERS = """
float square(float x) { return x * x; }
float bell(float x, float sigma) { return exp(-square(x) / (2.0 * square(sigma))); }
vec3 decode(vec3 c) { return pow(max(c, 0.0), vec3(2.2)); }
vec3 encode(vec3 c) { return pow(max(c, 0.0), vec3(1.0 / 2.2)); }
vec3 tap(sampler2D source, vec2 uv) { return decode(texture(source, uv).rgb); }
float area(float sigma) {
    float t = 1.0 / (1.0 + 0.47 * sigma);
    return sigma > 3.0 ? 1.0 : 1.0 - t * (0.35 + t * (0.75 * t - 0.1)) * bell(sigma, 0.7);
}
"""


def blur(radius: int) -> str:
    taps = "".join(
        f"    weight = bell({i}.0, sigma{radius}); total += weight;\n"
        f"    sum += weight * tap(source, uv + {i}.0 * texel);\n"
        for i in range(-radius, radius + 1)
    )
    return (
        f"float sigma{radius} = {radius}.0 * area({radius}.0 * global.sharpness) / 2.0;\n"
        f"vec3 blur{radius}(sampler2D source, vec2 uv, vec2 texel) {{\n"
        f"    vec3 sum = vec3(0.0);\n    float weight, total = 0.0;\n{taps}"
        "    return sum / total;\n}\n"
    )


def library() -> str:
    choices = "".join(f"    if (radius == {r}) return blur{r}(source, uv, texel);\n" for r in RADII)
    return (
        HELPERS
        + "".join(map(blur, RADII))
        + f"vec3 blur(int radius, sampler2D source, vec2 uv, vec2 texel) {{\n{choices}"
        "    return tap(source, uv);\n}\n"
    )


def shader(index: int) -> str:
    direction = f"vec2({index % 2}, {1 - index % 2})"
    return HEAD + (
        "void main() {\n"
        f"    vec3 light = blur({PASS_RADII[index]}, Source, uv, {direction} * global.SourceSize.zw);\n"
        "    float beam = bell(fract(uv.y * 48.0) - 0.5, global.sharpness);\n"
        "    colour = vec4(encode(mix(tap(Source, uv), light, 0.4) * beam * 1.1), 1.0);\n}\n"
    )


def picture() -> bytes:
    header = struct.pack("<2xB9xHHBB", 2, WIDTH, HEIGHT, 24, 0)  # an uncompressed TGA
    pixels = ((x * 4, y * 5, (x ^ y) * 4) for y in range(HEIGHT) for x in range(WIDTH))
    return header + b"".join(map(bytes, pixels))


def main() -> None:
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "picture.tga").write_bytes(picture())
    (folder / "filters.inc").write_text(library())
    preset = f"shaders = {len(PASS_RADII)}\n"
    for index in range(len(PASS_RADII)):
        (folder / f"pass{index}.slang").write_text(shader(index))
        preset += f"shader{index} = pass{index}.slang\n"
    (folder / "glow.slangp").write_text(preset)


if __name__ == "__main__":
    main()
