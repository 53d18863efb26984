// A convolution whose sizes, strides and padding are in a uniform buffer. Each round tests its
// bounds and works out two whole addresses. Compile with -DIDEAL for the form to reach.
#version 450
layout(local_size_x = 8, local_size_y = 8) in;
layout(set = 0, binding = 0) readonly buffer In { uint src[1024]; };
layout(set = 0, binding = 1) buffer Out { float dst[1024]; };
layout(set = 0, binding = 2) uniform Sizes {
    ivec2 size, taps, stride, padding;
    int channels, filters;
};

// Small whole numbers keep the sum exact.
float product(int pixel, int weight) { return float(src[pixel] & 255u) * float(src[weight] >> 28); }

float convolve(int filter_index, ivec2 place) {
    float sum = 0.0;
#ifdef IDEAL
    ivec2 corner = place * stride - padding;
    ivec2 first = max(-corner, 0), end = min(taps, size - corner);
    for (int c = 0; c < channels; c++) {
        for (int j = first.y; j < end.y; j++) {
            int pixels = (c * size.y + corner.y + j) * size.x + corner.x;
            int weights = ((filter_index * channels + c) * taps.y + j) * taps.x;
            for (int i = first.x; i < end.x; i++) sum += product(pixels + i, weights + i);
        }
    }
#else
    for (int c = 0; c < channels; c++) {
        for (int j = 0; j < taps.y; j++) {
            int y = place.y * stride.y - padding.y + j;
            if (y < 0 || y >= size.y) continue;
            for (int i = 0; i < taps.x; i++) {
                int x = place.x * stride.x - padding.x + i;
                if (x < 0 || x >= size.x) continue;
                sum += product((c * size.y + y) * size.x + x,
                               ((filter_index * channels + c) * taps.y + j) * taps.x + i);
            }
        }
    }
#endif
    return sum;
}

void main() {
    for (int f = 0; f < filters; f++)
        dst[f * 64 + int(gl_LocalInvocationIndex)] = convolve(f, ivec2(gl_LocalInvocationID));
}
