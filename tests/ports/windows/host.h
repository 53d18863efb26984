/* Stands in for the loader above the layer, and for the driver below it. */
#ifndef HONE_TESTS_PORTS_WINDOWS_HOST_H
#define HONE_TESTS_PORTS_WINDOWS_HOST_H

#include "os/files.h"

/* Makes a device, a module and a pipeline through the layer, unloads that, and destroys nothing.
 * Returns the size of the code that the driver got, or 0 if a step failed. */
size_t create_shader_through(const char *library, OsBytes code);

#endif
