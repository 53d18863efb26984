/* What `hone tune` prints. */
#ifndef HONE_CLI_TUNE_SUMMARY_H
#define HONE_CLI_TUNE_SUMMARY_H

#include "cli/tune/shaders.h"

/* Of a dispatch, or of a render pass that has the shader. The second is 0 unless the difference is
 * more than noise. */
double untuned_ns_of(const TunedShader *shader);
double tuned_ns_of(const TunedShader *shader);

void print_summary(const Shaders *shaders, size_t run_count);

#endif
