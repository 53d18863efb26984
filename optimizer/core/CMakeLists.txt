target_sources(hone PRIVATE annotations.c calls.c cfg.c checks.c constants.c declarations.c edit.c
  facts.c floats.c memory.c module.c operands.c pass_list.c reader.c renumbering.c rows.c table.c types.c writer.c)
