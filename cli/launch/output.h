/* What a run produced: the files that --compare names, or else its standard output. */
#ifndef HONE_CLI_LAUNCH_OUTPUT_H
#define HONE_CLI_LAUNCH_OUTPUT_H

#include "toolkit/arguments.h"

typedef struct Output {
    const char *hashes;
    const char *stale;   /* the files that the run left as they were; or NULL */
    const char *failure; /* about a file that cannot be read; or NULL */
} Output;

/* Call it before the run. Its result is for read_output, and lasts as long as the process. */
const uint64_t *stamp_output(const Arguments *arguments);

Output read_output(const Arguments *arguments, const uint64_t *stamps);

#endif
