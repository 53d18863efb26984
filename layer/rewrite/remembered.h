/* What the store keeps for later launches. Its keys take in the build of Hone and the settings, so
 * that nothing in it goes out of date. */
#ifndef HONE_LAYER_REWRITE_REMEMBERED_H
#define HONE_LAYER_REWRITE_REMEMBERED_H

#include "layer/rewrite/sources.h"

/* The store that the settings choose; or NULL, with the reason in the log. */
Store *remembered_open(const Instance *instance);

/* A source's interface, file name, size and floats. False, with `source` as it was, if the store
 * does not have them. */
bool recall_source(const Device *device, Source *source);
void remember_source(const Device *device, const Source *source);

/* As shader_optimize answered under this key; or NULL. Of `output`, only the reason is filled in.
 */
Shader *recall_rewrite(const Device *device, const Source *source, Digest key, HoneOutput *output);
void remember_rewrite(const Device *device, Digest key, const Shader *shader, const char *reason);

/* Which source the driver knows by a module identifier. */
bool recall_identifier(const Device *device, const uint8_t *identifier, size_t size,
                       Digest *source);
void remember_identifier(const Device *device, const uint8_t *identifier, size_t size,
                         Digest source);

#endif
