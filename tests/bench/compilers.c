#include "compilers.h"

#include "support/files.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define RUNNING_ON "HONE_BENCH_COMPILER"

typedef struct Compiler {
    const char *name, *driver, *kernel_driver, *chip_variable, *chip;
} Compiler;

static const Compiler compilers[] = {{"deck", "radeon", "amdgpu", "AMDGPU_GPU_ID", "vangogh"},
                                     {"nvk", "nouveau", "nouveau", "NOUVEAU_CHIPSET", "172"},
                                     {"adreno", "freedreno", "freedreno", "FD_GPU_ID", "740"},
                                     {"apple", "asahi", "asahi", NULL, NULL}};

/* Those at the start of the table that Debian's stable release can run. */
enum {
    STABLE_COMPILERS = 2
};

static char *find_root(const char *mesa) {
    const char *cache = getenv("XDG_CACHE_HOME");
    char *root = cache && *cache ? format("%s/hone/gpu-compilers-%s", cache, mesa)
                                 : format("%s/.cache/hone/gpu-compilers-%s", getenv("HOME"), mesa);
    if (access(root, F_OK) != 0)
        die("there is no %s; run tests/bench/install-compilers %s", root, mesa);
    return root;
}

/* That Mesa needs a newer C library than this machine may have, and so its own dynamic linker. */
static _Noreturn void restart_on(const Compiler *compiler, const char *root, char **argv) {
    char *linker = find_files((char *[]){format("%s/usr/lib", root), NULL}, "ld-linux*").items[0];
    char *libraries = format("%.*s", (int)(strrchr(linker, '/') - linker), linker);
    setenv(RUNNING_ON, compiler->name, 1);
    if (compiler->chip)
        setenv(compiler->chip_variable, compiler->chip, 0);
    setenv("VK_DRIVER_FILES",
           format("%s/usr/share/vulkan/icd.d/%s_icd.json", root, compiler->driver), 1);

    char *start[] = {linker,
                     "--library-path",
                     libraries,
                     "--preload",
                     format("lib%s_noop_drm_shim.so", compiler->kernel_driver),
                     realpath("/proc/self/exe", NULL)};
    size_t count = 1;
    while (argv[count])
        count++;
    char **command = allocate(COUNT_OF(start) + count, sizeof *command);
    memcpy(command, start, sizeof start);
    memcpy(command + COUNT_OF(start), argv + 1, count * sizeof *argv);
    execv(linker, command);
    die("cannot run %s: %s", linker, strerror(errno));
}

const char *run_on_compilers(char **argv, const char *chosen, bool is_stable) {
    if (getenv(RUNNING_ON))
        return getenv(RUNNING_ON);
    if (chosen && strcmp(chosen, "installed") == 0)
        return chosen;
    unsigned runs = 0, failures = 0;
    const char *root = find_root(is_stable ? "stable" : "unstable");
    const Compiler *end = compilers + (is_stable ? STABLE_COMPILERS : COUNT_OF(compilers));
    for (const Compiler *c = compilers; c < end; c++) {
        if (chosen && strcmp(chosen, c->name) != 0)
            continue;
        pid_t child = fork();
        if (child == 0)
            restart_on(c, root, argv);
        int status;
        runs++;
        failures += child < 0 || waitpid(child, &status, 0) < 0 || status != 0;
    }
    if (!runs)
        die("the GPU is deck, nvk, %sor installed, not '%s'", is_stable ? "" : "adreno, apple ",
            chosen);
    exit(failures ? EXIT_FAILURE : EXIT_SUCCESS);
}
