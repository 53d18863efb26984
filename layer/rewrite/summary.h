/* The log's line of totals. */
#ifndef HONE_LAYER_REWRITE_SUMMARY_H
#define HONE_LAYER_REWRITE_SUMMARY_H

#include "layer/rewrite/rewriter.h"

/* Code that comes again, after its module is gone or on two threads at once, counts once. */
void summary_count_shader(Device *device, const Shader *shader);

void summary_count_pipelines(Device *device, Forwarding forwarding, uint32_t count);

const char *forwarding_name(Forwarding forwarding);

/* Logs once; or, with the hooks below, whenever the totals have changed. */
void summary_log(Device *device);

/* For a process that will not say when it ends: they log the totals as work is submitted. */
extern const Hook running_summary_hooks[];

#endif
