/* The profile's `turns` records: one for each of the twins' comparisons, kept up to date in place.
 */
#ifndef HONE_LAYER_PROFILE_TURNS_RECORD_H
#define HONE_LAYER_PROFILE_TURNS_RECORD_H

#include "layer/base/device.h"
#include "layer/base/handle_map.h"

/* All zeros is empty. The twins' lock protects it. */
typedef struct TurnsRecords {
    HandleMap by_id;
} TurnsRecords;

/* Writes those that have changed. */
void turns_records_write(Device *device, TurnsRecords *records);
void turns_records_free(TurnsRecords *records);

#endif
