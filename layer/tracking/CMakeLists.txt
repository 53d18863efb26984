target_sources(hone_layer PRIVATE actions.c bindings.c command_buffers.c queries.c timeline.c
               tracking.c)
