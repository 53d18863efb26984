target_sources(hone_layer PRIVATE adaptive.c addresses.c observing.c setup.c sightings.c step.c
                                  tables.c tuning.c)
