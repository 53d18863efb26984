#include "layer/base/instance.h"

static Instance first_instances[REGISTRY_BLOCK_SIZE];
Registry instance_registry = {.items = (char *)first_instances, .item_size = sizeof(Instance)};
