target_sources(hone_layer PRIVATE comparison.c creation.c frame_pairs.c lots.c twins.c work_pairs.c)
