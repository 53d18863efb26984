/* Asks the real loader to create a shader, to see whether the layer gets it. */
#ifndef HONE_CLI_LAUNCH_PROBE_H
#define HONE_CLI_LAUNCH_PROBE_H

#include <stdbool.h>

typedef struct Probe {
    const char *failure;                 /* the step that failed, or NULL */
    const char *loader_version, *device; /* NULL if the probe did not get that far */
    const char *layer_description;       /* NULL if the loader does not list the layer */
    bool layer_ran;
} Probe;

/* Uses the environment as it is, but leaves the settings that write files pointing elsewhere. */
Probe probe_loader(void);

#endif
