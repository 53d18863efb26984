#include "contest.h"

#include "toolkit/support.h"

#include <png.h>

void save_picture(const Work *work, const Rules *rules) {
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = work->width,
                       .height = work->height,
                       .format = PNG_FORMAT_RGBA};
    if (rules->picture && work->width &&
        !png_image_write_to_file(&image, rules->picture, false, work->output->words, 0, NULL))
        fail(STATUS_FAILED, "cannot write %s: %s", rules->picture, image.message);
}
