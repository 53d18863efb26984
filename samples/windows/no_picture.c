#include "samples/contest.h"

#include "toolkit/support.h"

void save_picture(const Work *work, const Rules *rules) {
    if (rules->picture && work->width)
        fail(STATUS_FAILED, "cannot write %s: this build has no libpng", rules->picture);
}
