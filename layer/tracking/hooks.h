/* Each adds the hooks of the file that it is named for. */
#ifndef HONE_LAYER_TRACKING_HOOKS_H
#define HONE_LAYER_TRACKING_HOOKS_H

#include "layer/tracking/tracker.h"

void hook_actions(Device *device, const Tracker *tracker);
void hook_bindings(Device *device, const Tracker *tracker);
void hook_command_buffers(Device *device, Tracker *tracker);

void command_buffers_free(Tracker *tracker);

#endif
