target_sources(hone_layer PRIVATE command_buffers.c dispatches.c drawing.c json.c lookup.c
               pipeline_record.c profile.c queries.c timeline.c tracker.c)
