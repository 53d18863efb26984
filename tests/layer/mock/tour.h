/* One trip along every route, for tests that make the surroundings hostile. */
#ifndef TESTS_LAYER_MOCK_TOUR_H
#define TESTS_LAYER_MOCK_TOUR_H

#include "app.h"

enum {
    TOUR_PIPELINES = 3
};

/* How the pipelines came out. It asserts nothing, so any thread may take a tour. */
typedef struct Tour {
    unsigned baked, left_to_driver, wrong, failed;
} Tour;

Tour take_tour(const App *app, Spirv code, uint32_t value);

/* Opens an application, asserts that a tour bakes everything, and closes it. */
void expect_perfect_tour(void);

#endif
