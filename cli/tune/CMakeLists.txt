target_sources(hone_cli PRIVATE candidates.c entries.c outcome.c subjects.c)
