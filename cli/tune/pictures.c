#include "cli/tune/pictures.h"

#include "os/process.h"
#include "toolkit/support.h"
#include "tuning/record.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan_core.h>

enum {
    MAX_CHANNELS = 4,
    LARGEST_MOVE = 255,
    EXPONENT_BITS = 5 /* of every small float */
};

/* A pixel is one little-endian number, with its channels from the lowest bits up. */
typedef struct Layout {
    VkFormat first, last;
    unsigned bits[MAX_CHANNELS];
    bool is_float;
} Layout;

static const Layout layouts[] = {
    {VK_FORMAT_R4G4B4A4_UNORM_PACK16, VK_FORMAT_B4G4R4A4_UNORM_PACK16, {4, 4, 4, 4}, false},
    {VK_FORMAT_R5G6B5_UNORM_PACK16, VK_FORMAT_B5G6R5_UNORM_PACK16, {5, 6, 5}, false},
    {VK_FORMAT_R5G5B5A1_UNORM_PACK16, VK_FORMAT_B5G5R5A1_UNORM_PACK16, {1, 5, 5, 5}, false},
    {VK_FORMAT_A1R5G5B5_UNORM_PACK16, VK_FORMAT_A1R5G5B5_UNORM_PACK16, {5, 5, 5, 1}, false},
    {VK_FORMAT_R8G8B8_UNORM, VK_FORMAT_B8G8R8_SRGB, {8, 8, 8}, false},
    {VK_FORMAT_R8G8B8A8_UNORM, VK_FORMAT_A8B8G8R8_SRGB_PACK32, {8, 8, 8, 8}, false},
    {VK_FORMAT_A2R10G10B10_UNORM_PACK32, VK_FORMAT_A2B10G10R10_SINT_PACK32, {10, 10, 10, 2}, false},
    {VK_FORMAT_R16G16B16A16_UNORM, VK_FORMAT_R16G16B16A16_UNORM, {16, 16, 16, 16}, false},
    {VK_FORMAT_R16G16B16A16_SFLOAT, VK_FORMAT_R16G16B16A16_SFLOAT, {16, 16, 16, 16}, true},
    {VK_FORMAT_B10G11R11_UFLOAT_PACK32, VK_FORMAT_B10G11R11_UFLOAT_PACK32, {11, 11, 10}, true}};

typedef struct Pixels {
    OsBytes bytes;
    PictureFormat format;
    const Layout *layout; /* NULL if the picture is missing, or of another format */
    size_t pixel_size;
} Pixels;

static Pixels read_pixels(const char *folder, const char *name) {
    Pixels pixels = {0};
    if (!os_read_file(text("%s/%s", folder, name), (size_t)1 << 30, &pixels.bytes) ||
        pixels.bytes.size < sizeof pixels.format)
        return pixels;
    size_t size = pixels.bytes.size - sizeof pixels.format;
    memcpy(&pixels.format, pixels.bytes.data + size, sizeof pixels.format);
    for (const Layout *it = layouts; it < layouts + COUNT_OF(layouts); it++) {
        size_t pixel_size = (it->bits[0] + it->bits[1] + it->bits[2] + it->bits[3]) / 8;
        bool is_whole = (uint64_t)pixels.format.width * pixels.format.height <= size / pixel_size;
        if (pixels.format.format >= it->first && pixels.format.format <= it->last && is_whole) {
            pixels.layout = it;
            pixels.pixel_size = pixel_size;
        }
    }
    return pixels;
}

/* Only one of 16 bits has a sign. Infinities and NaNs come out as large numbers. */
static double small_float(unsigned value, unsigned bits) {
    bool has_sign = bits == 16;
    unsigned fraction_bits = bits - EXPONENT_BITS - has_sign;
    double fraction = ldexp(value & ((1u << fraction_bits) - 1), -(int)fraction_bits);
    int exponent = (int)(value >> fraction_bits & ((1u << EXPONENT_BITS) - 1));
    double size = exponent ? ldexp(1 + fraction, exponent - 15) : ldexp(fraction, -14);
    return has_sign && value >> 15 ? -size : size;
}

/* White is 1. */
static double channel_of(uint64_t pixel, unsigned bits, bool is_float) {
    unsigned most = (1u << bits) - 1, value = (unsigned)pixel & most;
    return is_float ? small_float(value, bits) : (double)value / most;
}

/* Above white, a move is taken in proportion. */
static double move_between(const Layout *layout, uint64_t a, uint64_t b) {
    double largest = 0;
    for (unsigned i = 0; i < MAX_CHANNELS && layout->bits[i] && a != b; i++) {
        double one = channel_of(a, layout->bits[i], layout->is_float);
        double other = channel_of(b, layout->bits[i], layout->is_float);
        largest = fmax(largest, LARGEST_MOVE * fabs(one - other) / fmax(1, fabs(one)));
        a >>= layout->bits[i];
        b >>= layout->bits[i];
    }
    return largest;
}

/* Negative if they cannot be compared. It is rounded, so that whole steps come out whole. */
static double largest_move(const Pixels *a, const char *folder, const char *name) {
    Pixels b = read_pixels(folder, name);
    bool is_alike = a->layout && b.layout && memcmp(&a->format, &b.format, sizeof b.format) == 0;
    double largest = is_alike ? 0 : -1;
    for (size_t i = 0; is_alike && i < (size_t)b.format.width * b.format.height; i++) {
        uint64_t one = 0, other = 0;
        memcpy(&one, a->bytes.data + i * b.pixel_size, b.pixel_size);
        memcpy(&other, b.bytes.data + i * b.pixel_size, b.pixel_size);
        largest = fmax(largest, move_between(b.layout, one, other));
    }
    free(b.bytes.data);
    return round(largest * 1e6) / 1e6;
}

typedef struct Folders {
    const char *first, *other, *witness;
    double tolerance;
    FrameCheck check;
} Folders;

static void compare_frame(const char *name, int error, void *context) {
    Folders *folders = context;
    if (error || !ends_with(name, PICTURE_EXTENSION))
        return;
    Pixels first = read_pixels(folders->first, name);
    double own_move = folders->witness ? largest_move(&first, folders->witness, name) : 0;
    bool repeats = own_move >= 0 && own_move <= folders->tolerance;
    double move = repeats ? largest_move(&first, folders->other, name) : -1;
    if (move >= 0) {
        folders->check.count++;
        folders->check.largest = fmax(folders->check.largest, move);
    }
    free(first.bytes.data);
}

FrameCheck compare_pictures(const char *folder, const char *other, const char *witness,
                            double tolerance) {
    Folders folders = {folder, other, witness, .tolerance = tolerance};
    os_visit_files(folder, compare_frame, &folders);
    return folders.check;
}

static void count_picture(const char *name, int error, void *count) {
    *(size_t *)count += !error && ends_with(name, PICTURE_EXTENSION);
}

size_t count_pictures(const char *folder) {
    size_t count = 0;
    os_visit_files(folder, count_picture, &count);
    return count;
}
