/* Answers to requests: from memory, else from the store, else from the optimizer. */
#ifndef HONE_LAYER_REWRITE_REWRITES_H
#define HONE_LAYER_REWRITE_REWRITES_H

#include "layer/rewrite/request.h"

/* Each returns a reference, to a shader without words if there is no rewrite. NULL means that there
 * is no answer, for lack of memory or of the code. */

/* `kind` starts the line in the log. */
Shader *rewrite_acquire(Device *device, const Request *request, const char *kind);

/* The whole rewrite, or else the in-place one if that is all that the whole is worth. */
Shader *rewrite_worthwhile(Device *device, const Request *request);

Shader *rewrite_in_place(Device *device, Source *source, Code code);

#endif
