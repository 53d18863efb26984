target_sources(hone_layer PRIVATE reports.c study.c tuning.c)
