/* Drives a fuzz target where libFuzzer is not built in: runs each input, then seeded mutations. */
#include "fuzz.h"

#include "support/files.h"
#include "support/isolate.h"
#include "support/options.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ROOM_TO_GROW 256
#define MAX_MUTATIONS 3

typedef struct Replay {
    Paths paths;
    unsigned seed, failures;
} Replay;

static unsigned random_state;

static size_t below(size_t limit) {
    return (size_t)rand_r(&random_state) % limit;
}

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size) {
    if (size == 0)
        return 0;
    size_t at = below(size), from = below(size), length = 1 + below(16);
    switch (below(5)) {
    case 0:
        length = length < size - at ? length : size - at;
        memmove(data + at, data + at + length, size - at - length);
        return size - length;
    case 1:
        if (from + length > size || size + length > max_size)
            return at;
        memmove(data + at + length, data + at, size - at);
        memmove(data + at, data + from, length);
        return size + length;
    case 2:
        data[at] = data[from];
        return size;
    default:
        data[at] ^= 1u << below(8);
        return size;
    }
}

/* The first jobs are the files as they are. The block has exactly the input's size. */
static uint8_t *input_for(const Replay *replay, size_t job, size_t *size) {
    uint8_t *file = read_file(replay->paths.items[job % replay->paths.count], size);
    size_t max_size = *size + ROOM_TO_GROW;
    uint8_t *work = memcpy(allocate(max_size, 1), file, *size);
    random_state = (replay->seed * 1000003u + (unsigned)job) * 2654435761u;
    for (size_t n = job < replay->paths.count ? 0 : 1 + below(MAX_MUTATIONS); n > 0; n--)
        *size = LLVMFuzzerCustomMutator ? LLVMFuzzerCustomMutator(work, *size, max_size,
                                                                  (unsigned)rand_r(&random_state))
                                        : LLVMFuzzerMutate(work, *size, max_size);
    uint8_t *input = memcpy(allocate(*size, 1), work, *size);
    free(work);
    free(file);
    return input;
}

static void run(void *context, size_t job) {
    size_t size;
    uint8_t *input = input_for(context, job, &size);
    LLVMFuzzerTestOneInput(input, size);
    free(input);
}

static void crashed(void *context, size_t job, const char *cause) {
    Replay *replay = context;
    size_t size;
    uint8_t *input = input_for(replay, job, &size);
    char *path = format("crash-%u-%zu", replay->seed, job);
    write_file(path, input, size);
    printf("FAILED: %s on %s, made from %s\n", cause, path,
           replay->paths.items[job % replay->paths.count]);
    replay->failures++;
    free(path);
    free(input);
}

int main(int argc, char **argv) {
    Replay replay = {0};
    unsigned runs = 0;
    const Flag flags[] = {{"runs", "N", "mutations to try after the files (0)", .number = &runs},
                          {"seed", "N", "of the mutations (0)", .number = &replay.seed}};
    const Usage usage = {"FILE|FOLDER...\nRuns a fuzz target on files, and on mutations of them.",
                         flags, COUNT_OF(flags), true, NULL};
    replay.paths = find_files(parse_command_line(argc, argv, &usage), "*");
    if (replay.paths.count == 0)
        die("found no input");
    run_isolated(&(Jobs){.count = replay.paths.count + runs,
                         .timeout_seconds = 60,
                         .context = &replay,
                         .run = run,
                         .crashed = crashed});
    printf("%zu files and %u mutations, %u failed\n", replay.paths.count, runs, replay.failures);
    paths_free(&replay.paths);
    return replay.failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
