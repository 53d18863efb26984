/* How long Hone takes to refuse a module past a limit, with little memory to spare. */
#include "shapes.h"

#include "support/files.h"
#include "support/isolate.h"
#include "support/options.h"

#include <hone.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#define SPARE_MEMORY (32 << 20)

static Spirv too_many_words(void) {
    Spirv start = build_shape(shape_named("blocks"), 1);
    Spirv module = {allocate(HONE_MAX_WORDS + 1, sizeof(uint32_t)), HONE_MAX_WORDS + 1};
    memcpy(module.words, start.words, start.count * sizeof(uint32_t));
    spirv_free(&start);
    return module;
}

static Spirv too_high_a_bound(void) {
    Spirv module = build_shape(shape_named("blocks"), 1);
    module.words[BOUND_WORD] = UINT32_MAX;
    return module;
}

static Spirv one_level_too_deep(void) {
    return build_shape(shape_named("nested-ifs"), HONE_MAX_NESTING + 1);
}

static Spirv far_too_deep(void) {
    return build_shape(shape_named("nested-loops"), 10 * HONE_MAX_NESTING);
}

static const struct {
    const char *name;
    Spirv (*build)(void);
} cases[] = {{"size", too_many_words},
             {"id bound", too_high_a_bound},
             {"nesting", one_level_too_deep},
             {"ten times the nesting", far_too_deep}};

/* Returns the limit that was in force. */
static struct rlimit cap_memory(void) {
    char *sizes = read_file("/proc/self/statm", NULL);
    struct rlimit before;
    getrlimit(RLIMIT_AS, &before);
    rlim_t in_use = strtoul(sizes, NULL, 10) * (rlim_t)getpagesize();
    free(sizes);
    if (setrlimit(RLIMIT_AS, &(struct rlimit){in_use + SPARE_MEMORY, before.rlim_max}) != 0)
        die("cannot limit the address space");
    return before;
}

int main(int argc, char **argv) {
    parse_command_line(
        argc, argv,
        &(Usage){.synopsis =
                     "\nTimes the refusal of a module past each limit, with little memory."});
    if (IS_SANITIZED) {
        puts("skipped: a sanitizer holds on to freed memory, which would count against the cap");
        return EXIT_SKIPPED;
    }
    unsigned failures = 0;
    printf("%-22s %9s %9s %9s\n", "limit", "input MB", "CPU ms", "peak MB");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Spirv module = cases[i].build();
        HoneOutput output;
        struct rlimit uncapped = cap_memory();
        double start = cpu_seconds();
        HoneResult result = hone_optimize(module.words, module.count, NULL, &output);
        double seconds = cpu_seconds() - start;
        setrlimit(RLIMIT_AS, &uncapped);
        failures += result != HONE_ERROR_LIMIT;
        printf("%-22s %9.2f %9.3f %9.2f  %s%s\n", cases[i].name, (double)module.count * 4e-6,
               seconds * 1e3, (double)output.peak_memory * 1e-6,
               result == HONE_ERROR_LIMIT ? "" : "FAILED: ", output.reason);
        hone_output_free(&output);
        spirv_free(&module);
    }
    return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
