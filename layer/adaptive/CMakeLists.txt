target_sources(hone_layer PRIVATE adaptive.c binding.c recipe.c steady.c trial.c twins.c
               worker.c)
