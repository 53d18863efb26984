/* Switches the layer on and gives it settings, for this process and those that it starts. */
#ifndef HONE_TOOLKIT_ENVIRONMENT_H
#define HONE_TOOLKIT_ENVIRONMENT_H

#include "settings/settings.h"
#include "toolkit/arguments.h"

/* Lets the loader find the layer that came with this command, and switches it on. */
void enable_layer(void);

/* Overrides every other source of a setting. NULL takes the override back. */
void export_setting(SettingId id, const char *value);

/* The settings among the arguments, which last as long as the process. Exits on a wrong one. */
const Settings *given_settings(const Arguments *arguments);
void export_given_settings(const Arguments *arguments);

/* What the layer will get from the environment and the file. Lasts as long as the process. */
const Settings *settings_in_force(void);

#endif
