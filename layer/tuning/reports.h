/* What shaders need in order to report their values: device features, and memory. */
#ifndef HONE_LAYER_TUNING_REPORTS_H
#define HONE_LAYER_TUNING_REPORTS_H

#include "layer/base/device.h"
#include "layer/base/scratch.h"

/* Buffer addresses depend on Vulkan 1.1. */
void reports_amend_instance(const Instance *instance, VkInstanceCreateInfo *info, Scratch *scratch);

/* Adds what the device offers of those features. False if nothing is wanted, or can be had. */
bool reports_amend_device(const Device *device, VkDeviceCreateInfo *info, Scratch *scratch);

/* The stages that can report on a device made from `info`. Says why the others cannot. */
VkShaderStageFlags reporting_stages(const VkDeviceCreateInfo *info, const char **obstacle);

typedef struct Report {
    const uint32_t *words; /* HONE_REPORT_WORDS of them; NULL if there is no report */
    uint64_t address;
} Report;

/* All zeros is empty. The caller does the locking. */
typedef struct Reports {
    struct ReportSlab *newest;
    unsigned used; /* in that */
} Reports;

/* Gives none unless code with its address is kept in the process; see confinement.h. */
Report reports_take(const Device *device, Reports *reports);
void reports_free(const Device *device, Reports *reports);

#endif
