/* cmocka, and the headers that it needs. */
#ifndef TESTS_SUPPORT_UNIT_H
#define TESTS_SUPPORT_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
/* It needs the headers above. */
#include <cmocka.h>

#define TEST(name) static void name(void **state __attribute__((unused)))

/* Says why, then skips the test. */
#define SKIP_UNLESS(condition, why)                                                                \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            print_message("skipped: %s\n", why);                                                   \
            skip();                                                                                \
            return;                                                                                \
        }                                                                                          \
    } while (0)

#endif
