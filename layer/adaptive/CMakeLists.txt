target_sources(hone_layer PRIVATE adaptive.c recipe.c steady.c trial.c twins.c variants.c worker.c)
