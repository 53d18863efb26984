target_sources(hone_layer PRIVATE gpu_time.c json.c pipeline_record.c profile.c records.c)
