/* The layer's part in `hone tune`: it times each shader, has each report its values if asked to,
 * and keeps what it has found in a file that tuning/findings.h describes. */
#ifndef HONE_LAYER_TUNING_STUDY_H
#define HONE_LAYER_TUNING_STUDY_H

#include "layer/base/device.h"

extern const Feature study_feature;

#endif
