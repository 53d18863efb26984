target_sources(hone_layer PRIVATE
  frames.c gpu_time.c json.c picture.c pipeline_record.c profile.c records.c turns_record.c)
