#include "cli/launch/output.h"

#include "cli/launch/launch.h"
#include "os/threads.h"

#include <errno.h>
#include <stdlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum {
    FILE_CLOCK_TICK_MS = 20
};

static bool is_compared(const Given *option) {
    return same_text(option->name, "compare");
}

const uint64_t *stamp_output(const Arguments *arguments) {
    uint64_t *stamps = keep(calloc(arguments->option_count + 1, sizeof *stamps));
    for (size_t i = 0; i < arguments->option_count; i++)
        if (is_compared(&arguments->options[i]) && os_is_regular_file(arguments->options[i].value))
            stamps[i] = os_file_stamp(arguments->options[i].value);
    if (option_value(arguments, "compare"))
        os_sleep_ms(FILE_CLOCK_TICK_MS); /* so that the next write gives another stamp */
    return stamps;
}

static bool add_to_hash(const char *data, size_t size, void *state) {
    exit_if_interrupted();
    XXH3_64bits_update(state, data, size);
    return true;
}

static const char *hash_of_file(const char *path, Output *output) {
    XXH3_state_t state;
    XXH3_INITSTATE(&state);
    XXH3_64bits_reset(&state);
    if (os_read_pieces(path, add_to_hash, &state))
        return text("%016llx", (unsigned long long)XXH3_64bits_digest(&state));
    output->failure = text("cannot compare %s: %s", path, os_error_text(errno));
    return "unreadable";
}

Output read_output(const Arguments *arguments, const uint64_t *stamps) {
    Output output = {0};
    for (size_t i = 0; i < arguments->option_count; i++) {
        const char *path = arguments->options[i].value;
        if (!is_compared(&arguments->options[i]))
            continue;
        bool is_stale = stamps[i] && stamps[i] == os_file_stamp(path);
        if (is_stale)
            output.stale = joined(output.stale, ", ", path);
        output.hashes =
            joined(output.hashes, ",", is_stale ? "stale" : hash_of_file(path, &output));
    }
    if (!output.hashes)
        output.hashes = hash_of_file(scratch_path(OUTPUT_FILE), &output);
    return output;
}
