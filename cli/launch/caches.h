/* Keeps the programs that the command runs away from the user's shader caches. */
#ifndef HONE_CLI_LAUNCH_CACHES_H
#define HONE_CLI_LAUNCH_CACHES_H

void redirect_driver_caches(const char *folder);

/* DXVK's and vkd3d-proton's. A run with other settings can invalidate them, and a full one can
 * keep shaders from reaching the layer. */
void redirect_translator_caches(const char *folder);

#endif
