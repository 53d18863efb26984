/* Compares the frames that the layer has saved in two runs. */
#ifndef HONE_CLI_TUNE_PICTURES_H
#define HONE_CLI_TUNE_PICTURES_H

#include <stddef.h>

typedef struct FrameCheck {
    size_t count;   /* of the frames that could be compared */
    double largest; /* move of any channel in them, of 255 */
} FrameCheck;

size_t count_pictures(const char *folder);

/* Compares the frames that both folders have. If there is a `witness`, a third folder from a run
 * like the first, only those count in which it agrees with the first within `tolerance`. */
FrameCheck compare_pictures(const char *folder, const char *other, const char *witness,
                            double tolerance);

#endif
