/* Each adds the hooks of the file that it is named for. */
#ifndef HONE_LAYER_TRACKING_HOOKS_H
#define HONE_LAYER_TRACKING_HOOKS_H

#include "layer/tracking/tracker.h"

void hook_actions(Device *device);
void hook_bindings(Device *device);
void hook_command_buffers(Device *device);

void command_buffers_init(Tracker *tracker);
void command_buffers_free(Tracker *tracker);

#endif
