/* Chooses guards from the values that a shader was seen to read. */
#ifndef HONE_TUNING_CHOICE_H
#define HONE_TUNING_CHOICE_H

#include "tuning/guards.h"
#include "tuning/observation.h"

/* From malloc. NULL if no word that matters was steady. */
Guards *choose_guards(const Observation *observation);

#endif
