target_sources(hone_cli PRIVATE checks.c pictures.c runs.c saving.c shaders.c summary.c)
