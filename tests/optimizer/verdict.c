#include "verdict.h"

#include <stdarg.h>
#include <stdio.h>

Verdict report(Verdict verdict, const Case *test, unsigned line, const char *pattern, ...) {
    static const char *const names[VERDICT_COUNT] = {"ok", "FAILED", "skipped"};
    printf("%s:%u: %s %s: ", test->path, line, names[verdict], test->name);
    va_list arguments;
    va_start(arguments, pattern);
    vprintf(pattern, arguments);
    va_end(arguments);
    putchar('\n');
    return verdict;
}

void print_verdicts(const size_t counts[VERDICT_COUNT]) {
    printf("%zu passed, %zu failed, %zu skipped\n", counts[PASSED], counts[FAILED],
           counts[SKIPPED]);
}
