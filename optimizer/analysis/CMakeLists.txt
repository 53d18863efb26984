target_sources(hone PRIVATE decisive.c effects.c float_shaping.c flows.c locals.c origins.c
  pointers.c push_constants.c uniformity.c)
