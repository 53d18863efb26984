target_sources(hone_layer PRIVATE confinement.c reports.c study.c tuning.c)
