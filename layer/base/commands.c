#include "layer/base/commands.h"

#include <stdlib.h>
#include <string.h>

/* Sorted by name, so an extension's alias follows the core command. */
static const struct Name {
    const char *text;
    size_t offset;
} names[] = {
#include "command_names.inc"
};

static int compare_name(const void *text, const void *name) {
    return strcmp(text, ((const struct Name *)name)->text);
}

static const struct Name *find_name(const char *text) {
    return bsearch(text, names, sizeof names / sizeof *names, sizeof *names, compare_name);
}

static void set(DeviceCommands *commands, const struct Name *name, PFN_vkVoidFunction function) {
    if (function)
        memcpy((char *)commands + name->offset, &function, sizeof function);
}

void commands_load(DeviceCommands *commands, VkDevice device, PFN_vkGetDeviceProcAddr find) {
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        set(commands, &names[i], find(device, names[i].text));
    commands->GetDeviceProcAddr = find;
}

PFN_vkVoidFunction commands_get(const DeviceCommands *commands, const char *name) {
    const struct Name *found = find_name(name);
    PFN_vkVoidFunction function = NULL;
    if (found)
        memcpy(&function, (const char *)commands + found->offset, sizeof function);
    return function;
}

void commands_hook(DeviceCommands *commands, const Hook *hooks) {
    for (const Hook *hook = hooks; hook->name; hook++)
        if (commands_get(commands, hook->name))
            set(commands, find_name(hook->name), hook->function);
}

PFN_vkVoidFunction hook_named(const Hook *hooks, const char *name) {
    for (const Hook *hook = hooks; hook->name; hook++)
        if (strcmp(hook->name, name) == 0)
            return hook->function;
    return NULL;
}
